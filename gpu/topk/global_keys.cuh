// Fewer than 2^32 elements in global memory, as a source of keys for one block, as SharedKeys is.
#pragma once

#include "../common/shared_keys.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned VECTORS_IN_FLIGHT = 2;
#else
constexpr unsigned VECTORS_IN_FLIGHT = 4;
#endif

template <class K> class GlobalKeys {
  static constexpr unsigned N = VECTOR_BYTES / sizeof(K);
  using Keys = Pack<Word<K>, N>;

public:
  __device__ explicit GlobalKeys(Input<K> input)
      : row(input), n(unsigned(row.n)), head(unaligned_head<VECTOR_BYTES>(row.bits, n)) {}

  template <class Visit> __device__ void for_each(Visit visit) const {
    read(visit, [&](const Keys &keys, unsigned vector) {
#pragma unroll
      for (unsigned i = 0; i < N; i++)
        visit(keys.item[i], head + vector * N + i);
    });
  }

  // The copy starts with the first whole vector, and has the keys before that at its end.
  __device__ void copy_to(Word<K> *copy) const {
    read([&](Word<K> key, unsigned place) { copy[place - head + (place < head ? n : 0)] = key; },
         [&](const Keys &keys, unsigned vector) { reinterpret_cast<Keys *>(copy)[vector] = keys; });
  }
  __device__ unsigned place_of_copy(unsigned i) const { return i + head - (i + head < n ? 0 : n); }

private:
  // The elements before the first whole vector and after the last go to the first threads.
  template <class VisitLoose, class VisitVector>
  __device__ void read(VisitLoose visit_loose, VisitVector visit_vector) const {
    constexpr unsigned LOADS = VECTORS_IN_FLIGHT / (sizeof(K) == 2 ? 2 : 1);
    const unsigned threads = blockDim.x, vectors = (n - head) / N;
    const bool has_loose = threadIdx.x < n - vectors * N;
    const unsigned loose = threadIdx.x + (threadIdx.x < head ? 0 : vectors * N);
    const K loose_bits = has_loose ? row.bits[loose] : 0;
    const uint4 *const aligned = reinterpret_cast<const uint4 *>(row.bits + head);
    for (unsigned first = threadIdx.x; first < vectors; first += LOADS * threads) {
      uint4 loaded[LOADS];
#pragma unroll
      for (unsigned i = 0; i < LOADS; i++)
        loaded[i] = aligned[min(first + i * threads, vectors - 1)];
#pragma unroll
      for (unsigned i = 0; i < LOADS; i++)
        if (first + i * threads < vectors)
          visit_vector(keys_of(bit_cast<Pack<K>>(loaded[i])), first + i * threads);
    }
    if (has_loose)
      visit_loose(Word<K>(row.codec.key(loose_bits)), loose);
  }

  __device__ Keys keys_of(Pack<K> elements) const {
    Keys keys;
#pragma unroll
    for (unsigned i = 0; i < N; i++)
      keys.item[i] = row.codec.key(elements.item[i]);
    return keys;
  }

  const Input<K> row;
  const unsigned n, head;
};

} // namespace wck
