// Faults in a cuckoo filter. It is the classic one: a word for each slot, and one thread that makes
// a batch's changes in turn. It has the documented hash, with one segment, so it can show its
// table.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  POWERS_OF_TWO, // correct: rounds the bucket count up for an XOR, and takes only some geometries
  DROPS_VICTIM,
  KEEPS_VICTIM_TWICE,
  NEVER_EVICTS,
  ZERO_FINGERPRINT,
  XOR_ALTERNATE,
  SHARED_BITS,
  IGNORES_LOW_BIT,
  ERASES_IN_BOTH,
  ERASES_ALL_IN_BUCKET,
  SKIPS_PRESENT,
  SKIPS_COLLIDING,
  LAST_KEY_RESERVED,
  NOT_CLEARED,
  UNGUARDED_SLOTS,
  DENIED_SAYS_STORED
};

constexpr unsigned MAX_KICKS = 48;

struct Item {
  u32 bucket, fingerprint;
};

template <Fault F> struct Filter {
  u32 *table;
  u64 *owners; // the key that each slot was last filled for
  u32 buckets, slots, bits;

  __device__ Item hash(u64 key) const {
    u64 x = key + 0x9e3779b97f4a7c15;
    x = (x ^ x >> 32) * 0xff51afd7ed558ccd;
    x = (x ^ x >> 32) * 0xc4ceb9fe1a85ec53;
    x ^= x >> 32;
    const u32 high = u32(x >> 32), source = F == SHARED_BITS ? high : u32(x);
    const u32 fingerprint = 1 + __umulhi(source, (~0u >> (32 - bits)) - 1);
    return {__umulhi(high, buckets), F == ZERO_FINGERPRINT ? source >> (32 - bits) : fingerprint};
  }

  __device__ Item flip(Item item) const {
    const u32 x = item.fingerprint * 0x9e3779b1u;
    const u32 offset = __umulhi((x ^ x >> 15) * 0x85ebca6bu, buckets);
    const bool by_xor = F == XOR_ALTERNATE || F == POWERS_OF_TWO;
    return {(by_xor ? item.bucket ^ offset : offset + buckets - item.bucket) % buckets,
            item.fingerprint};
  }

  __device__ u32 *find(u32 bucket, u32 value, u32 ignored_bits = 0) const {
    for (u32 *slot = table + bucket * slots; slot < table + (bucket + 1) * slots; slot++)
      if (const u32 held = *slot; held == value || (held && (held ^ value) <= ignored_bits))
        return slot;
    return nullptr;
  }

  __device__ u32 *find_in_both(Item item, u32 value, u32 ignored_bits = 0) const {
    u32 *slot = find(item.bucket, value, ignored_bits);
    return slot ? slot : find(flip(item).bucket, value, ignored_bits);
  }

  __device__ bool contains(u64 key) const {
    const Item item = hash(key);
    const u32 *slot = find_in_both(item, item.fingerprint, F == IGNORES_LOW_BIT);
    return slot && !(F == LAST_KEY_RESERVED && key == ~u64(0));
  }

  // Swaps the item with a slot of its bucket. The same call undoes that.
  __device__ void kick(Item &item, u64 key, unsigned turn) const {
    u32 &slot =
        table[item.bucket * slots + __umulhi(u32(key + turn) * (turn * 2 + 0x9e3779b1u), slots)];
    const u32 victim = slot;
    slot = item.fingerprint;
    item.fingerprint = victim;
  }

  __device__ bool insert_by_kicking(Item item, u64 key) const {
    for (unsigned turn = 0; turn < MAX_KICKS; turn++) {
      kick(item, key, turn);
      item = flip(item);
      if (u32 *slot = find(item.bucket, 0)) {
        *slot = item.fingerprint;
        if (u32 *spare = F == KEEPS_VICTIM_TWICE ? find(item.bucket, 0) : nullptr)
          *spare = item.fingerprint;
        return true;
      }
    }
    for (unsigned turn = MAX_KICKS; F != DROPS_VICTIM && turn-- > 0;) {
      item = flip(item);
      kick(item, key, turn);
    }
    return false;
  }

  __device__ bool insert(u64 key) const {
    const Item item = hash(key);
    if (F == SKIPS_PRESENT || F == SKIPS_COLLIDING)
      if (const u32 *present = find_in_both(item, item.fingerprint))
        if (F == SKIPS_PRESENT || owners[present - table] != key)
          return true;
    u32 *slot = find_in_both(item, 0);
    if (!slot) // kicks would leave `owners` behind
      return F != NEVER_EVICTS && F != SKIPS_COLLIDING && insert_by_kicking(item, key);
    *slot = item.fingerprint;
    owners[slot - table] = key;
    return true;
  }

  __device__ bool erase(u64 key) const {
    const Item item = hash(key), other = flip(item);
    u32 *slot = find_in_both(item, item.fingerprint);
    if (!slot)
      return false;
    *slot = 0;
    if (F == ERASES_IN_BOTH && (slot = find(other.bucket, item.fingerprint)))
      *slot = 0;
    while (F == ERASES_ALL_IN_BUCKET && (slot = find(item.bucket, item.fingerprint)))
      *slot = 0;
    return true;
  }
};

enum Op { INSERT, CONTAINS, ERASE };

template <Fault F>
__global__ void apply(Filter<F> filter, Op op, const u64 *keys, size_t n, uint8_t *out) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x)
    out[i] = op == INSERT ? filter.insert(keys[i])
                          : (op == ERASE ? filter.erase(keys[i]) : filter.contains(keys[i]));
}

__global__ void show(const u32 *table, u64 buckets, u64 *shape, u32 *to, size_t count) {
  if (threadIdx.x == 0)
    shape[0] = 1, shape[1] = buckets;
  for (size_t i = threadIdx.x; i < count; i += blockDim.x)
    to[i] = table[i];
}

template <Fault F>
cudaError_t create(void **handle, size_t buckets, unsigned slots, unsigned bits,
                   cudaStream_t stream) {
  if (F == POWERS_OF_TWO && (slots & (slots - 1)))
    return cudaErrorNotSupported;
  while (F == POWERS_OF_TWO && (buckets & (buckets - 1)))
    buckets++;
  const size_t count = buckets * slots;
  u64 *owners = nullptr;
  TRY(cudaMalloc(&owners, count * (sizeof(u64) + sizeof(u32))));
  u32 *table = reinterpret_cast<u32 *>(owners + count);
  *handle = new Filter<F>{table, owners, u32(buckets), slots, bits};
  return F == NOT_CLEARED ? cudaSuccess : cudaMemsetAsync(table, 0, count * sizeof(u32), stream);
}

// An insert takes memory that it could do without, so that it can be denied.
template <Fault F>
cudaError_t run(void *handle, Op op, const u64 *keys, size_t n, uint8_t *out, cudaStream_t stream) {
  if (op == INSERT && (F == NONE || F == DENIED_SAYS_STORED)) {
    void *memory = nullptr;
    if (const cudaError_t error = cudaMalloc(&memory, 16); error != cudaSuccess) {
      cudaGetLastError();
      return F == NONE ? error : cudaMemsetAsync(out, 1, n, stream);
    }
    TRY(cudaFree(memory));
  }
  const bool parallel = op == CONTAINS || (op == INSERT && F == UNGUARDED_SLOTS);
  apply<<<1, parallel ? WARP : 1, 0, stream>>>(*static_cast<Filter<F> *>(handle), op, keys, n, out);
  return cudaGetLastError();
}

template <Fault F>
cudaError_t inspect(void *handle, u64 *shape, u32 *to, size_t room, cudaStream_t stream) {
  const Filter<F> &filter = *static_cast<Filter<F> *>(handle);
  const size_t count = size_t(filter.buckets) * filter.slots;
  show<<<1, WARP, 0, stream>>>(filter.table, filter.buckets, shape, to,
                               room < count ? room : count);
  return cudaGetLastError();
}

template <Fault F> cudaError_t destroy(void *handle) {
  const Filter<F> *filter = static_cast<Filter<F> *>(handle);
  const cudaError_t error = cudaFree(filter->owners);
  delete filter;
  return error;
}

} // namespace

// One thread would take too long over more.
extern "C" const char wck_traits[] = "max-n=20000";

#define BATCH(name, variant, F, op)                                                                \
  extern "C" cudaError_t wck_filter_##name##_##variant(void *filter, const u64 *keys, size_t n,    \
                                                       uint8_t *out, cudaStream_t stream) {        \
    return run<F>(filter, op, keys, n, out, stream);                                               \
  }
#define GROWING(variant, F)                                                                        \
  extern "C" cudaError_t wck_filter_create_##variant(                                              \
      void **filter, size_t buckets, unsigned slots, unsigned bits, cudaStream_t stream) {         \
    return create<F>(filter, buckets, slots, bits, stream);                                        \
  }                                                                                                \
  extern "C" cudaError_t wck_filter_destroy_##variant(void *filter) { return destroy<F>(filter); } \
  BATCH(insert, variant, F, INSERT) BATCH(contains, variant, F, CONTAINS)
#define FILTER(variant, F) GROWING(variant, F) BATCH(erase, variant, F, ERASE)
#define SHOWN(variant, F)                                                                          \
  extern "C" cudaError_t wck_filter_inspect_##variant(void *filter, u64 *shape, u32 *to,           \
                                                      size_t room, cudaStream_t stream) {          \
    return inspect<F>(filter, shape, to, room, stream);                                            \
  }

FILTER(twin, NONE)
SHOWN(twin, NONE)
TRAITS(filter_twin, "survives-oom")
GROWING(twin_narrow, POWERS_OF_TWO)
TRAITS(filter_twin_narrow, "min-n=3 max-n=700")

FILTER(drops_victim, DROPS_VICTIM)
FILTER(drops_victim_declared, DROPS_VICTIM)
TRAITS(filter_drops_victim_declared, "lossy-overflow")
FILTER(never_evicts, NEVER_EVICTS)
FILTER(never_evicts_declared, NEVER_EVICTS)
TRAITS(filter_never_evicts_declared, "max-load=40")

FILTER(zero_fingerprint, ZERO_FINGERPRINT)
FILTER(xor_alternate, XOR_ALTERNATE)
FILTER(shared_bits, SHARED_BITS)
TRAITS(filter_shared_bits, "max-load=0")
FILTER(last_key_reserved, LAST_KEY_RESERVED)
FILTER(last_key_reserved_declared, LAST_KEY_RESERVED)
TRAITS(filter_last_key_reserved_declared, "reserved-key=18446744073709551615")

FILTER(erases_in_both, ERASES_IN_BOTH)
FILTER(erases_all_in_bucket, ERASES_ALL_IN_BUCKET)
FILTER(skips_present, SKIPS_PRESENT)
FILTER(skips_colliding, SKIPS_COLLIDING)
TRAITS(filter_skips_colliding, "max-load=0")
FILTER(keeps_victim_twice, KEEPS_VICTIM_TWICE)

// These two keep the black-box clauses, so only the exact oracles see them.
GROWING(shows_victim_twice, KEEPS_VICTIM_TWICE)
SHOWN(shows_victim_twice, KEEPS_VICTIM_TWICE)
TRAITS(filter_shows_victim_twice, "max-load=0")
FILTER(ignores_low_bit, IGNORES_LOW_BIT)
SHOWN(ignores_low_bit, IGNORES_LOW_BIT)

FILTER(not_cleared, NOT_CLEARED)
FILTER(unguarded_slots, UNGUARDED_SLOTS)
FILTER(denied_says_stored, DENIED_SAYS_STORED)
TRAITS(filter_denied_says_stored, "survives-oom")
