// Faults in multiselect and top-k. One warp lists candidates, sorts them and reads the answers
// off, which is slow, so the file keeps its inputs short.
#include "../../gpu/common/block_sort.cuh"
#include "plain.cuh"

#include <type_traits>

extern "C" const char wck_traits[] = "max-n=4400";

namespace {

enum Fault {
  NONE,
  LATE_TIES, // correct: among ties, the later element comes first
  NEGATIVE_NAN_LAST,
  MINUS_ZERO_LOST,
  NAN_PAYLOAD_LOST,
  SUBNORMAL_FLUSHED,
  INFINITY_AS_PADDING,
  CLUSTER_OVERFLOWS,
  INDEX_BY_SEARCH,
  REPEAT_SKIPPED,
  NO_RECOVERY,
  ABOVE_WINDOW_DROPPED,
  EARLY_EXIT_KEEPS_COUNT,
  EMPTY_GRID,
  FIRST_ALWAYS_WRITTEN,
  UNCHECKED,
  ASCENDING,
  LONG_OFF_BY_ONE,
  LONG_ASCENDING,
  FAULTS
};

constexpr unsigned SAMPLES = 64, BUCKET_ROOM = 200, LONG_FROM = 4200;

template <class T> using Bits = std::conditional_t<sizeof(T) == 4, u32, u64>;

// The largest value has the least key, and values that tie have the same.
template <Fault F, class T> __device__ u64 key_of(T value) {
  constexpr u64 SIGN = u64(1) << 63;
  if constexpr (std::is_floating_point<T>::value) {
    const u64 bits = u64(wck::bit_cast<Bits<T>>(value)) << (64 - 8 * sizeof(T));
    if (isnan(double(value)))
      return F == NEGATIVE_NAN_LAST && (bits & SIGN) ? ~u64(0) : 0;
    if (value == 0 || (F == SUBNORMAL_FLUSHED && fabs(value) < 0x1p-126))
      return SIGN;
    return bits & SIGN ? bits : SIGN - bits;
  } else {
    return ~(u64(value) << (64 - 8 * sizeof(T))) ^ (std::is_signed<T>::value ? SIGN : 0);
  }
}

template <Fault F, class T> __device__ T result_of(T value) {
  if constexpr (F == NAN_PAYLOAD_LOST)
    return isnan(double(value)) ? NAN : value;
  return F == MINUS_ZERO_LOST && value == 0 ? 0 : value;
}

template <class T> struct Job {
  const T *in;
  unsigned n;
  u64 *keys;
  unsigned *indices;
};

// Zero between calls, which saves clearing it.
__device__ unsigned counts[FAULTS];

// Lists the elements whose keys lie in [least, most], and returns how many are listed.
template <Fault F, class T>
__device__ unsigned list(const Job<T> &job, u64 least, u64 most, unsigned room, unsigned *count) {
  unsigned listed = *count;
  for (unsigned first = 0; first < job.n; first += WARP) {
    const unsigned i = min(first + threadIdx.x, job.n - 1);
    const unsigned index = F == LATE_TIES ? job.n - 1 - i : i;
    const u64 key = key_of<F>(job.in[index]);
    const bool wanted = first + threadIdx.x < job.n && key >= least && key <= most;
    const unsigned lanes = __ballot_sync(ALL_LANES, wanted);
    const unsigned slot = listed + unsigned(__popc(lanes & ((1u << threadIdx.x) - 1)));
    if (wanted && slot < room) {
      job.keys[slot] = key;
      job.indices[slot] = index;
    }
    listed += unsigned(__popc(lanes));
  }
  __syncthreads();
  if (threadIdx.x == 0)
    *count = listed;
  __syncthreads();
  return min(listed, room);
}

__device__ void clear(unsigned *count) {
  __syncthreads();
  if (threadIdx.x == 0)
    *count = 0;
  __syncthreads();
}

template <Fault F, class T> __global__ void sort_all(Job<T> job) {
  __shared__ unsigned count;
  clear(&count);
  wck::block_sort(job.keys, list<F>(job, 0, ~u64(0), job.n, &count), job.indices);
}

template <Fault F, class T> __global__ void choose(Job<T> job, const u64 *ranks, size_t k, T *out) {
  const size_t i = global_thread();
  if (i >= k)
    return;
  u64 rank = ranks[i];
  if (F == REPEAT_SKIPPED && i > 0 && rank == ranks[i - 1] && rank < job.n)
    rank++;
  if (F == LONG_OFF_BY_ONE && job.n >= LONG_FROM && rank > 1)
    rank--;
  out[i] = rank - 1 < job.n ? result_of<F>(job.in[job.indices[rank - 1]]) : 0;
}

size_t job_bytes(size_t n) { return (n + 1) * (sizeof(u64) + sizeof(unsigned)); }

template <class T> Job<T> job_in(void *tmp, const T *in, size_t n) {
  u64 *keys = static_cast<u64 *>(tmp);
  return {in, unsigned(n), keys, reinterpret_cast<unsigned *>(keys + n + 1)};
}

template <Fault F, class T>
cudaError_t multiselect(void *tmp, size_t *tmp_bytes, const T *in, size_t n, const u64 *ranks,
                        size_t k, T *out, cudaStream_t stream) {
  const size_t needed = job_bytes(n) + k * sizeof(u64);
  for (size_t i = 0; i < k; i++)
    if (ranks[i] > n || (F != UNCHECKED && ranks[i] == 0))
      return cudaErrorInvalidValue;
  if (tmp == nullptr)
    *tmp_bytes = needed;
  if (*tmp_bytes < needed)
    return cudaErrorInvalidValue;
  if (tmp == nullptr || (k == 0 && F != EMPTY_GRID))
    return cudaSuccess;
  u64 *asked = static_cast<u64 *>(tmp);
  const Job<T> job = job_in(asked + k, in, n);
  TRY(cudaMemcpyAsync(asked, ranks, k * sizeof(u64), cudaMemcpyHostToDevice, stream));
  sort_all<F><<<1, WARP, 0, stream>>>(job);
  choose<F><<<unsigned(tiles_of(k, WARP)), WARP, 0, stream>>>(job, asked, k, out);
  return cudaGetLastError();
}

// The keys that top-k lists. The first elements serve as a sample, with a margin so wide that only
// an ordered input defeats it.
template <Fault F, class T> __device__ ulonglong2 window(const Job<T> &job, unsigned k) {
  __shared__ u64 sample[SAMPLES];
  const unsigned position = 2 * k * SAMPLES / job.n + SAMPLES / 8;
  if (job.n < SAMPLES || position >= SAMPLES)
    return {0, ~u64(0)};
  for (unsigned i = threadIdx.x; i < SAMPLES; i += WARP)
    sample[i] = key_of<F>(job.in[i]);
  wck::block_sort(sample, SAMPLES);
  const u64 reach = sample[SAMPLES - 1] - sample[0];
  const bool cut = F == ABOVE_WINDOW_DROPPED && sample[0] > reach;
  // Comparing only the high bits also lists the rest of the bound's bucket.
  return {cut ? sample[0] - reach : 0,
          F == CLUSTER_OVERFLOWS ? sample[position] | ~u64(0) >> 16 : sample[position]};
}

template <Fault F, class T> __global__ void top(Job<T> job, unsigned k, T *values, u64 *indices) {
  unsigned *count = &counts[F];
  const ulonglong2 keys = window<F>(job, k);
  const unsigned room = F == CLUSTER_OVERFLOWS ? job.n / 2 + 2 * k + BUCKET_ROOM : job.n;
  unsigned listed = list<F>(job, keys.x, keys.y, min(room, job.n), count);
  if (listed < k && F != NO_RECOVERY) {
    clear(count);
    listed = list<F>(job, 0, ~u64(0), job.n, count);
  }
  if (F == INFINITY_AS_PADDING && listed % 2 == 1) { // the sort is thought to need whole pairs
    if (threadIdx.x == 0) {
      job.keys[listed] = job.keys[0];
      job.indices[listed] = job.indices[0];
      job.keys[0] = key_of<F>(T(-INFINITY));
      job.indices[0] = job.n;
    }
    listed++;
  }
  wck::block_sort(job.keys, listed, job.indices);
  const bool ascending = F == ASCENDING || (F == LONG_ASCENDING && job.n >= LONG_FROM);
  for (unsigned i = threadIdx.x; i < max(k, unsigned(F == FIRST_ALWAYS_WRITTEN)); i += WARP) {
    const unsigned skipped = F == LONG_OFF_BY_ONE && job.n >= LONG_FROM;
    unsigned index = job.indices[min(ascending ? k - 1 - i : i + skipped, listed - 1)];
    for (unsigned other = 0; F == INDEX_BY_SEARCH && other < index; other++)
      if (job.in[other] == job.in[index])
        index = other;
    values[i] = index < job.n ? job.in[index] : -INFINITY;
    indices[i] = index;
  }
  if (F == EARLY_EXIT_KEEPS_COUNT && job.n > 1 && job.keys[0] == job.keys[listed - 1])
    return;
  clear(count);
}

template <Fault F, class T>
cudaError_t topk(void *tmp, size_t *tmp_bytes, const T *in, size_t n, size_t k, T *values,
                 u64 *indices, cudaStream_t stream) {
  if (tmp == nullptr)
    *tmp_bytes = job_bytes(n);
  if (*tmp_bytes < job_bytes(n) || (k > n && F != UNCHECKED))
    return cudaErrorInvalidValue;
  if (tmp == nullptr || n == 0 || (k == 0 && F != FIRST_ALWAYS_WRITTEN))
    return cudaSuccess;
  top<F><<<1, WARP, 0, stream>>>(job_in(tmp, in, n), unsigned(k < n ? k : n), values, indices);
  return cudaGetLastError();
}

} // namespace

#define MULTISELECT(T, variant, fault)                                                             \
  extern "C" cudaError_t wck_multiselect_##T##_##variant(void *tmp, size_t *tmp_bytes,             \
                                                         const T *in, size_t n, const u64 *ranks,  \
                                                         size_t k, T *out, cudaStream_t stream) {  \
    return multiselect<fault>(tmp, tmp_bytes, in, n, ranks, k, out, stream);                       \
  }
#define TOPK(T, variant, fault)                                                                    \
  extern "C" cudaError_t wck_topk_##T##_##variant(void *tmp, size_t *tmp_bytes, const T *in,       \
                                                  size_t n, size_t k, T *values, u64 *indices,     \
                                                  cudaStream_t stream) {                           \
    return topk<fault>(tmp, tmp_bytes, in, n, k, values, indices, stream);                         \
  }

MULTISELECT(f32, negative_nan_last, NEGATIVE_NAN_LAST)
MULTISELECT(f32, negative_nan_last_declared, NEGATIVE_NAN_LAST)
TRAITS(multiselect_f32_negative_nan_last_declared, "no-nan")
MULTISELECT(f64, minus_zero_lost, MINUS_ZERO_LOST)
MULTISELECT(f32, nan_payload_lost, NAN_PAYLOAD_LOST)
MULTISELECT(f32, subnormal_flushed, SUBNORMAL_FLUSHED)
MULTISELECT(i32, repeat_skipped, REPEAT_SKIPPED)
MULTISELECT(i32, empty_grid, EMPTY_GRID)
MULTISELECT(i32, rank_zero_accepted, UNCHECKED)
TRAITS(multiselect_i32_rank_zero_accepted, "validates")
MULTISELECT(i32, long_off_by_one, LONG_OFF_BY_ONE)
MULTISELECT(f32, twin_sort, NONE)
MULTISELECT(f64, twin_late_ties, LATE_TIES)
MULTISELECT(i32, twin_sort, NONE)
TRAITS(multiselect_i32_twin_sort, "validates")

TOPK(f32, negative_nan_last, NEGATIVE_NAN_LAST)
TOPK(f32, infinity_as_padding, INFINITY_AS_PADDING)
TOPK(f32, cluster_overflows, CLUSTER_OVERFLOWS)
TOPK(f32, index_by_search, INDEX_BY_SEARCH)
TOPK(f32, no_recovery, NO_RECOVERY)
TOPK(f32, above_window_dropped, ABOVE_WINDOW_DROPPED)
TOPK(f32, early_exit_keeps_count, EARLY_EXIT_KEEPS_COUNT)
TOPK(f32, first_always_written, FIRST_ALWAYS_WRITTEN)
TOPK(f32, large_k_accepted, UNCHECKED)
TRAITS(topk_f32_large_k_accepted, "validates")
TOPK(f32, ascending, ASCENDING)
TOPK(f32, ascending_declared, ASCENDING)
TRAITS(topk_f32_ascending_declared, "unordered")
TOPK(f32, long_ascending, LONG_ASCENDING)
TOPK(f32, long_off_by_one, LONG_OFF_BY_ONE)
TOPK(f32, twin_sampled, NONE)
TRAITS(topk_f32_twin_sampled, "validates")
TOPK(f32, twin_late_ties, LATE_TIES)
