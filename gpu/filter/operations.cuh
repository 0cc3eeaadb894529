// Insert, lookup and erase of one item, beside any number of threads doing the same operation.
//
// An insert into two full buckets first searches, changing nothing, for a path of fingerprints that
// ends at an empty slot. It reserves that slot, and moves the reservation back along the path. A
// fingerprint leaves its slot only when its mover holds a reservation in its other bucket, so it is
// never dropped or doubled, wherever the insert stops. No thread waits for another. A lookup
// beside an insert could miss a fingerprint that is being moved, so the two must not overlap.
#pragma once

#include "segment.cuh"

namespace wck::filter {

// A search tries MAX_PROBES buckets in all, and BREADTH from one bucket before it walks on.
#ifdef WCK_SMALL_TILES
constexpr unsigned MAX_PROBES = 24, BREADTH = 3, MAX_PATH = 3;
#else
constexpr unsigned MAX_PROBES = 512, BREADTH = 8, MAX_PATH = 32;
#endif

// `hole` is reserved at the end of the path. False if another thread has changed the path.
template <class S>
__device__ inline bool shift_along(const S &segment, const uint32_t *path, unsigned length,
                                   uint32_t hole, uint32_t fingerprint) {
  const Table &table = segment.table;
  for (uint32_t to = hole / table.bucket_bits; length > 0; length--) {
    const uint32_t slot = path[length - 1], from = slot / table.bucket_bits;
    const uint32_t moved = segment.peek(slot);
    if (moved == EMPTY || moved == table.reserved || table.other_bucket(from, moved) != to ||
        !segment.take(slot, moved))
      break;
    segment.fill(hole, moved);
    hole = slot;
    to = from;
  }
  segment.fill(hole, length == 0 ? fingerprint : EMPTY);
  return length == 0;
}

// True if both buckets hold nothing but copies of the item, so that no search can help.
template <class S> __device__ inline bool is_saturated(const S &segment, Item item) {
  const Table &table = segment.table;
  const uint32_t other = table.other_bucket(item.bucket, item.fingerprint);
#pragma unroll 1
  for (uint32_t bit = 0; bit < table.bucket_bits; bit += table.bits)
    if (segment.peek(item.bucket * table.bucket_bits + bit) != item.fingerprint ||
        segment.peek(other * table.bucket_bits + bit) != item.fingerprint)
      return false;
  return true;
}

template <class S> __device__ inline bool insert_by_moving(const S &segment, Item item) {
  const Table &table = segment.table;
  if (is_saturated(segment, item))
    return false;
  const unsigned breadth = min(table.slots, BREADTH);
  uint32_t path[MAX_PATH], bucket = item.bucket, random = item.fingerprint + threadIdx.x;
  unsigned depth = 0, tried = 0, index = 0;
#pragma unroll 1
  for (unsigned probe = 0; probe < MAX_PROBES; probe++) {
    if (tried == 0) {
      random = random * 0x2c9277b5u + 0xac564b05u;
      index = __umulhi(random, table.slots);
    } else if (++index == table.slots)
      index = 0;
    path[depth] = bucket * table.bucket_bits + index * table.bits;
    // If the slot is empty or reserved by now, `next` means nothing, and shift_along will notice.
    const uint32_t next = table.other_bucket(bucket, segment.peek(path[depth]));
    const uint32_t hole = segment.claim(next, table.reserved);
    if (hole == NO_SLOT && ++tried < breadth)
      continue;
    tried = 0;
    bucket = next;
    if (hole == NO_SLOT && ++depth < MAX_PATH)
      continue;
    if (hole != NO_SLOT && shift_along(segment, path, depth + 1, hole, item.fingerprint))
      return true;
    // Start again from the item's other bucket, where a slot may also have come free.
    bucket = item.bucket = table.other_bucket(item.bucket, item.fingerprint);
    depth = 0;
    if (segment.claim(bucket, item.fingerprint) != NO_SLOT)
      return true;
  }
  return false;
}

template <Op OP, class S> __device__ inline bool apply_in_bucket(const S &segment, Item item) {
  if constexpr (OP == Op::CONTAINS)
    return segment.holds(item.bucket, item.fingerprint);
  else if constexpr (OP == Op::INSERT)
    return segment.claim(item.bucket, item.fingerprint) != NO_SLOT;
  else
    return segment.replace(item.bucket, item.fingerprint, EMPTY) != NO_SLOT;
}

template <Op OP, class S> __device__ inline bool apply(const S &segment, Item item) {
  if (apply_in_bucket<OP>(segment, item))
    return true;
  item.bucket = segment.table.other_bucket(item.bucket, item.fingerprint);
  if (apply_in_bucket<OP>(segment, item))
    return true;
  if constexpr (OP == Op::INSERT)
    return insert_by_moving(segment, item);
  else
    return false;
}

struct Batch {
  const uint64_t *keys;
  size_t n;
  uint8_t *results;
  cudaStream_t stream;

  // At most `most` keys, from `first` on.
  Batch part(size_t first, size_t most) const {
    return {keys + first, n - first < most ? n - first : most, results + first, stream};
  }
};

} // namespace wck::filter
