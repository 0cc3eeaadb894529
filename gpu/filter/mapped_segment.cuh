// A segment in shared memory with a map of its free slots, one bit for each, for inserting. Finding
// room then takes one word instead of a search of the bucket, and so does comparing two buckets.
//
// A slot whose bit is set is empty, and whoever clears the bit owns the slot.
#pragma once

#include "segment.cuh"

namespace wck::filter {

// A key takes its second bucket only once the first is this full. Evening out the last slots saves
// most searches for a path, while most lookups still end at the first bucket.
constexpr unsigned CROWDED_QUARTERS = 3;

__host__ __device__ constexpr unsigned map_bytes(unsigned segment_bytes, unsigned bits) {
  return divide_up(segment_bytes / bits, 4u) * 4;
}

struct MappedSegment : Segment<0, false> {
  uint32_t *map;

  // The map goes behind the segment. The whole block calls this, and needs no barrier around it.
  template <unsigned THREADS>
  __device__ static MappedSegment build(const Table &table, uint4 *memory) {
    uint32_t *words = reinterpret_cast<uint32_t *>(memory), *map = words + table.segment_words;
    const unsigned per_word = WORD_BITS / table.bits;
    for (unsigned i = threadIdx.x; i * WORD_BITS < table.segment_words * per_word; i += THREADS)
      map[i] = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < table.segment_words / VECTOR_WORDS; i += THREADS) {
      const uint4 vector = memory[i];
      uint32_t free = 0;
#pragma unroll 1
      for (unsigned j = 0; j < per_word; j++) {
        const uint32_t slot = table.reserved << j * table.bits;
        free |= (uint32_t(!(vector.x & slot)) | uint32_t(!(vector.y & slot)) << per_word |
                 uint32_t(!(vector.z & slot)) << 2 * per_word |
                 uint32_t(!(vector.w & slot)) << 3 * per_word)
                << j;
      }
      const unsigned first = i * VECTOR_WORDS * per_word;
      atomicOr(map + first / WORD_BITS, free << first % WORD_BITS);
    }
    __syncthreads();
    return {{table, words}, map};
  }

  __device__ uint32_t better_bucket(Item item) const {
    const unsigned room = unsigned(__popc(free_slots(item.bucket)));
    if (room * 4 > table.slots * (4 - CROWDED_QUARTERS))
      return item.bucket;
    const uint32_t other = table.other_bucket(item.bucket, item.fingerprint);
    return unsigned(__popc(free_slots(other))) > room ? other : item.bucket;
  }

  __device__ uint32_t claim(uint32_t bucket, uint32_t value) const {
    // Threads that meet in a bucket start at different slots.
    const uint32_t preferred = ~0u << lane_id() * table.slots / WARP;
    for (uint32_t free = free_slots(bucket); free;) {
      const unsigned i = unsigned(__ffs(int(free & preferred ? free & preferred : free))) - 1;
      const uint32_t index = bucket * table.slots + i, bit = 1u << index % WORD_BITS;
      if (atomicAnd(map + index / WORD_BITS, ~bit) & bit) {
        const uint32_t slot = index * table.bits;
        atomicOr(words + slot / WORD_BITS, value << slot % WORD_BITS);
        return slot;
      }
      free &= ~(1u << i);
    }
    return NO_SLOT;
  }

  __device__ void fill(uint32_t slot, uint32_t value) const {
    Segment::fill(slot, value);
    if (value != EMPTY)
      return;
    __threadfence_block(); // the slot is empty before its next owner can learn of it
    const uint32_t index = slot / table.bits;
    atomicOr(map + index / WORD_BITS, 1u << index % WORD_BITS);
  }

private:
  __device__ uint32_t free_slots(uint32_t bucket) const {
    const uint32_t first = bucket * table.slots, shift = first % WORD_BITS;
    const uint32_t *word = map + first / WORD_BITS;
    const uint32_t next = shift + table.slots > WORD_BITS ? word[1] : 0;
    return __funnelshift_r(word[0], next, shift) & ~0u >> (WORD_BITS - table.slots);
  }
};

} // namespace wck::filter
