// Searching and changing the buckets of one segment, in global or in shared memory.
//
// Every change is an atomic on one word. A load is only a hint of where to try one, so no fence is
// needed. A slot is named by the offset of its lowest bit in the segment.
#pragma once

#include "table.cuh"

#include <type_traits>

namespace wck::filter {

constexpr uint32_t NO_SLOT = ~0u;
constexpr unsigned VECTOR_WORDS = VECTOR_BYTES / sizeof(uint32_t);

// Calls `use` with the VECTORS that suits the table's buckets, as a std::integral_constant.
template <class Use> cudaError_t with_vectors(const Table &table, Use use) {
  constexpr unsigned VECTOR_BITS = VECTOR_BYTES * 8;
  if (table.bucket_bits % (2 * VECTOR_BITS) == 0)
    return use(std::integral_constant<unsigned, 2>());
  if (table.bucket_bits % VECTOR_BITS == 0)
    return use(std::integral_constant<unsigned, 1>());
  return use(std::integral_constant<unsigned, 0>());
}

// Buckets are read VECTORS vectors at a time, which must divide them, or by words if that is 0.
// PAST_L1 is for global memory that other blocks are changing.
template <unsigned VECTORS, bool PAST_L1> struct Segment {
  const Table &table;
  uint32_t *words;

  __device__ bool holds(uint32_t bucket, uint32_t fingerprint) const {
    const uint32_t pattern = fingerprint * table.lows;
    const uint32_t first = bucket * table.bucket_bits, end = first + table.bucket_bits;
    uint32_t hits = 0;
    if constexpr (VECTORS == 0) {
      for (uint32_t word = first / WORD_BITS; word * WORD_BITS < end; word++)
        hits |= zero_slots((load(words + word) ^ pattern) | outside(word, first, end));
    } else {
      uint32_t bit = first;
#pragma unroll 1
      do {
        uint32_t seen[PIECE_WORDS];
        load_piece(seen, bit / WORD_BITS);
#pragma unroll
        for (unsigned i = 0; i < PIECE_WORDS; i++)
          hits |= zero_slots(seen[i] ^ pattern);
      } while ((bit += PIECE_WORDS * WORD_BITS) < end);
    }
    return hits != 0;
  }

  // Changes one slot of the bucket from `from` to `to`, and returns it. NO_SLOT means that each
  // slot held something else at some time during the call.
  __device__ uint32_t replace(uint32_t bucket, uint32_t from, uint32_t to) const {
    const uint32_t first = bucket * table.bucket_bits, end = first + table.bucket_bits;
    uint32_t slot = NO_SLOT;
    if constexpr (VECTORS == 0) {
      for (uint32_t word = first / WORD_BITS; slot == NO_SLOT && word * WORD_BITS < end; word++)
        slot = replace_in_word(word, load(words + word), outside(word, first, end), from, to);
    } else {
      uint32_t bit = first;
#pragma unroll 1
      do
        slot = replace_in_piece(bit / WORD_BITS, from, to);
      while (slot == NO_SLOT && (bit += PIECE_WORDS * WORD_BITS) < end);
    }
    return slot;
  }

  // Puts the value in an empty slot of the bucket, and returns that slot.
  __device__ uint32_t claim(uint32_t bucket, uint32_t value) const {
    return replace(bucket, EMPTY, value);
  }

  __device__ uint32_t peek(uint32_t slot) const {
    return load(words + slot / WORD_BITS) >> slot % WORD_BITS & table.reserved;
  }

  // Reserves the slot if it holds the fingerprint, which the caller must then put elsewhere.
  __device__ bool take(uint32_t slot, uint32_t fingerprint) const {
    const uint32_t word = slot / WORD_BITS;
    return replace_in_word(word, load(words + word), outside(word, slot, slot + table.bits),
                           fingerprint, table.reserved) != NO_SLOT;
  }

  // Ends the caller's reservation of the slot.
  __device__ void fill(uint32_t slot, uint32_t value) const {
    atomicAnd(words + slot / WORD_BITS, ~((value ^ table.reserved) << slot % WORD_BITS));
  }

private:
  static constexpr unsigned PIECE_WORDS = (VECTORS ? VECTORS : 1) * VECTOR_WORDS;

  template <class T> __device__ static T load(const T *from) {
    if constexpr (PAST_L1)
      return __ldcg(from);
    else
      return *from;
  }

  // Not 0 if a slot is. The lowest bit set is the highest bit of the first such slot.
  __device__ uint32_t zero_slots(uint32_t word) const {
    return (word - table.lows) & ~word & table.highs;
  }

  // The bits of a word that are not in [first, end), which must overlap it.
  __device__ static uint32_t outside(uint32_t word, uint32_t first, uint32_t end) {
    const uint32_t start = word * WORD_BITS;
    return (first > start ? ~(~0u << (first - start)) : 0) |
           (end < start + WORD_BITS ? ~0u << (end - start) : 0);
  }

  // Odd lanes read a piece's two vectors in the other order, which halves the bank conflicts.
  __device__ static unsigned swizzle() { return VECTORS == 2 ? threadIdx.x % 2 * VECTOR_WORDS : 0; }

  // seen[i] is the word at first + (i ^ swizzle()).
  __device__ void load_piece(uint32_t (&seen)[PIECE_WORDS], uint32_t first) const {
#pragma unroll
    for (unsigned i = 0; i < PIECE_WORDS; i += VECTOR_WORDS) {
      const uint4 vector = load(reinterpret_cast<const uint4 *>(words + first + (i ^ swizzle())));
      seen[i] = vector.x, seen[i + 1] = vector.y, seen[i + 2] = vector.z, seen[i + 3] = vector.w;
    }
  }

  // seen[FIRST + index % COUNT], by a tree of selections that keeps the array in registers.
  template <unsigned FIRST, unsigned COUNT>
  __device__ static uint32_t pick(const uint32_t (&seen)[PIECE_WORDS], unsigned index) {
    if constexpr (COUNT == 1)
      return seen[FIRST];
    else {
      const uint32_t low = pick<FIRST, COUNT / 2>(seen, index);
      const uint32_t high = pick<FIRST + COUNT / 2, COUNT / 2>(seen, index);
      return index & COUNT / 2 ? high : low;
    }
  }

  __device__ uint32_t replace_in_piece(uint32_t first, uint32_t from, uint32_t to) const {
    uint32_t seen[PIECE_WORDS], candidates = 0, slot = NO_SLOT;
    load_piece(seen, first);
#pragma unroll
    for (unsigned i = 0; i < PIECE_WORDS; i++)
      if (zero_slots(seen[i] ^ from * table.lows))
        candidates |= 1u << i;
    // Threads that meet in a bucket start at different words.
    const unsigned start = threadIdx.x / 2 % PIECE_WORDS;
    candidates = (candidates | candidates << PIECE_WORDS) >> start & ((1u << PIECE_WORDS) - 1);
    for (; slot == NO_SLOT && candidates; candidates &= candidates - 1) {
      const unsigned i = (start + unsigned(__ffs(int(candidates))) - 1) % PIECE_WORDS;
      slot = replace_in_word(first + (i ^ swizzle()), pick<0, PIECE_WORDS>(seen, i), 0, from, to);
    }
    return slot;
  }

  __device__ uint32_t replace_in_word(uint32_t word, uint32_t seen, uint32_t ignored, uint32_t from,
                                      uint32_t to) const {
    while (const uint32_t hits = zero_slots((seen ^ from * table.lows) | ignored)) {
      const uint32_t shift = uint32_t(__ffs(int(hits))) - table.bits;
      const uint32_t before = atomicCAS(words + word, seen, seen ^ (from ^ to) << shift);
      if (before == seen)
        return word * WORD_BITS + shift;
      seen = before;
    }
    return NO_SLOT;
  }
};

} // namespace wck::filter
