// The table's layout, and where a key belongs in it. docs/filter.md defines the hash.
//
// The table is a row of equal segments, each small enough for one block's shared memory. Both
// buckets of a key lie in one segment, whose fingerprints are packed without gaps. So the fullest
// segment overflows first, and large buckets stop a little short of an endless table's load.
#pragma once

#include "../common/launch.cuh"

namespace wck::filter {

#ifdef WCK_SMALL_TILES
constexpr unsigned MAX_SEGMENT_BYTES = 2 << 10, MAX_SEGMENT_BUCKETS = 128, EACH_THREADS = 32;
#else
constexpr unsigned MAX_SEGMENT_BYTES = 128 << 10, MAX_SEGMENT_BUCKETS = 1 << 16, EACH_THREADS = 256;
#endif
constexpr size_t MAX_BUCKETS = size_t(1) << 31;
constexpr unsigned MAX_SLOTS = 32, WORD_BITS = 32;
constexpr uint32_t EMPTY = 0;

enum class Op { INSERT, CONTAINS, ERASE };

// A key, as far as its segment needs to know it.
struct Item {
  uint32_t bucket, fingerprint;
};

struct Place {
  uint32_t segment;
  Item item;
};

template <class T> __host__ __device__ constexpr T divide_up(T count, T unit) {
  return count / unit + (count % unit != 0);
}

__device__ inline uint64_t scramble(uint64_t x) {
  x = (x ^ x >> 32) * 0xff51afd7ed558ccdull;
  x = (x ^ x >> 32) * 0xc4ceb9fe1a85ec53ull;
  return x ^ x >> 32;
}

struct Table {
  uint32_t *words;
  uint32_t segments, buckets; // buckets in each segment
  uint32_t slots, bits, bucket_bits, segment_words;
  uint32_t reserved;    // a slot of all ones: its owner is about to fill it
  uint32_t lows, highs; // the lowest and the highest bit of each slot in a word

  __host__ __device__ size_t all_buckets() const { return size_t(segments) * buckets; }
  __host__ __device__ size_t all_slots() const { return all_buckets() * slots; }
  size_t bytes() const { return size_t(segments) * segment_words * sizeof(uint32_t); }

  __device__ uint32_t *segment(uint32_t index) const {
    return words + size_t(index) * segment_words;
  }

  __device__ Place place(uint64_t key) const {
    const uint64_t hash = scramble(key + 0x9e3779b97f4a7c15ull);
    const uint64_t scaled = (hash >> 32) * segments + __umulhi(uint32_t(hash), segments);
    return {uint32_t(scaled >> 32),
            {__umulhi(uint32_t(scaled), buckets), 1 + __umulhi(uint32_t(hash), reserved - 1)}};
  }

  // A reflection, so it is its own inverse for any bucket count.
  __device__ uint32_t other_bucket(uint32_t bucket, uint32_t fingerprint) const {
    const uint32_t spread = fingerprint * 0x9e3779b1u;
    const uint32_t sum = __umulhi((spread ^ spread >> 15) * 0x85ebca6bu, buckets);
    return sum >= bucket ? sum - bucket : sum + buckets - bucket;
  }

  // Slots are numbered through the whole table. Not while it changes.
  __device__ uint32_t fingerprint_at(size_t slot) const {
    const uint32_t per_segment = buckets * slots, bit = uint32_t(slot % per_segment) * bits;
    return segment(uint32_t(slot / per_segment))[bit / WORD_BITS] >> bit % WORD_BITS & reserved;
  }
};

inline cudaError_t check_geometry(size_t buckets, unsigned slots, unsigned bits) {
  if (buckets < 1 || slots < 1 || slots > MAX_SLOTS || (bits != 8 && bits != 16 && bits != 32))
    return cudaErrorInvalidValue;
  return buckets > MAX_BUCKETS ? cudaErrorNotSupported : cudaSuccess;
}

// Rounds the bucket count up to equal segments. `words` is left to the caller.
inline Table lay_out(size_t buckets, unsigned slots, unsigned bits) {
  Table table = {};
  table.slots = slots;
  table.bits = bits;
  table.bucket_bits = slots * bits;
  const size_t most = min(MAX_SEGMENT_BYTES * 8 / table.bucket_bits, MAX_SEGMENT_BUCKETS);
  table.segments = uint32_t(divide_up(buckets, most));
  table.buckets = uint32_t(divide_up<size_t>(buckets, table.segments));
  table.segment_words =
      divide_up(table.buckets * table.bucket_bits, LINE_BYTES * 8) * (LINE_BYTES * 8 / WORD_BITS);
  table.reserved = ~0u >> (WORD_BITS - bits);
  table.lows = ~0u / table.reserved;
  table.highs = table.lows << (bits - 1);
  return table;
}

__device__ inline size_t each_index() { return size_t(blockIdx.x) * EACH_THREADS + threadIdx.x; }

// Launches a thread for each of `count` things, and a few more.
template <class... Parameters, class... Arguments>
cudaError_t launch_each(void (*kernel)(Parameters...), size_t count, cudaStream_t stream,
                        Arguments... arguments) {
  if (count == 0)
    return cudaSuccess;
  return launch(kernel, {pieces(count, EACH_THREADS), EACH_THREADS}, stream, arguments...);
}

} // namespace wck::filter
