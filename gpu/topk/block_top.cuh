// The top k of fewer than 2^32 keys, by radix selection in one block of any number of warps. All
// the block's threads call each function, and all get its result.
#pragma once

#include "../common/block_radix_sort.cuh"
#include "../common/block_select.cuh"
#include "../common/list.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned CUT_BITS = 6;
#else
constexpr unsigned CUT_BITS = 8;
#endif
constexpr unsigned CUT_BINS = 1u << CUT_BITS;

// A source of keys, as SharedKeys is.
template <class K> struct GlobalKeys {
  const K *bits;
  size_t n;
  Codec<K> codec;

  template <class Visit> __device__ void for_each(Visit visit) const {
    const unsigned threads = blockDim.x;
    for (size_t first = threadIdx.x; first < n; first += LOADS_IN_FLIGHT * threads) {
      const unsigned left = unsigned(n - first);
      Word<K> loaded[LOADS_IN_FLIGHT];
#pragma unroll
      for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
        loaded[i] = i * threads < left ? (bits + first)[i * threads] : 0;
#pragma unroll
      for (unsigned i = 0; i < LOADS_IN_FLIGHT; i++)
        if (i * threads < left)
          visit(Word<K>(codec.key(K(loaded[i]))), unsigned(first) + i * threads);
    }
  }
};

// The keys of `range` take the places from `before` up to `through` in the sorted order.
template <class W, class C> struct Cut {
  KeyRange<W> range;
  C before, through;

  // True if at most `limit` keys lie up to its end, or else any of its keys are as good as others.
  __device__ bool is_within(size_t limit) const {
    return through <= limit || range.least == range.most;
  }

  // Narrows it to the bin that holds the k-th key, given the counts of its CUT_BINS bins. Holds one
  // barrier, before which it has read the counts; two calls need another between them.
  __device__ void narrow(const C *counts, C k) {
    constexpr unsigned OWN = CUT_BINS / WARP;
    __shared__ Cut chosen;
    if (warp_id() == 0) {
      C own[OWN], sum = 0;
#pragma unroll
      for (unsigned i = 0; i < OWN; i++)
        sum += own[i] = counts[lane_id() * OWN + i];
      const C end = before + warp_inclusive_scan<Sum<C>>(sum);
      C start = end - sum, size = own[0];
      if (start < k && k <= end) {
        unsigned bin = lane_id() * OWN;
#pragma unroll
        for (unsigned i = 1; i < OWN; i++)
          if (start + size < k)
            start += size, size = own[i], bin++;
        chosen = {Bins<W, CUT_BITS>(range).keys_of(bin), start, start + size};
      }
    }
    __syncthreads();
    *this = chosen;
  }
};

// The block's histogram in shared memory.
struct CutCounts {
  __device__ static unsigned *bins() {
    __shared__ unsigned counts[CUT_BINS];
    return counts;
  }
  __device__ static void clear() {
    for (unsigned bin = threadIdx.x; bin < CUT_BINS; bin += blockDim.x)
      bins()[bin] = 0;
  }
  // Needs a barrier after clear(), and ends in one.
  template <class W, class Keys> __device__ static void add(const Keys &keys, KeyRange<W> range) {
    const Bins<W, CUT_BITS> cut(range);
    keys.for_each([&](W key, unsigned) {
      if (range.holds(key))
        atomicAdd(&bins()[cut.of(key)], 1u);
    });
    __syncthreads();
  }
};

// A cut that holds the k-th of the n keys, and is within `limit`. Two calls need a barrier between
// them.
template <class K, class Keys>
__device__ inline Cut<Word<K>, unsigned> find_cut(const Keys &keys, unsigned n, unsigned k,
                                                  unsigned limit) {
  CutCounts::clear();
  Cut<Word<K>, unsigned> cut = {range_of<Word<K>>(keys), 0, n};
  for (bool first = true; !cut.is_within(limit); first = false) {
    if (!first) {
      CutCounts::clear();
      __syncthreads();
    }
    CutCounts::add(keys, cut.range);
    cut.narrow(CutCounts::bins(), k);
  }
  return cut;
}

// Where the first k keys go: those before a cut fill the first slots, and its own the rest.
__device__ inline unsigned *pick_cursors() {
  __shared__ unsigned cursors[2];
  if (threadIdx.x < 2)
    cursors[threadIdx.x] = 0;
  return cursors;
}

// Calls store(slot, key, place) for the first k keys, which fill the slots in no order. A warp's
// keys get neighbouring slots, which suits stores to global memory.
template <class K, class Store>
__device__ inline void pick_top(const GlobalKeys<K> &keys, unsigned k, Store store) {
  unsigned *const cursors = pick_cursors();
  const auto cut = find_cut<K>(keys, unsigned(keys.n), k, k);
  Word<K> last = cut.range.most; // that may still get a slot
  keys.for_each([&](Word<K> key, unsigned place) {
    if (key > last)
      return;
    const unsigned slot = key < cut.range.least ? atomicAdd(&cursors[0], 1u)
                                                : cut.before + atomicAdd(&cursors[1], 1u);
    if (slot < k)
      store(slot, key, place);
    else if (cut.range.least > 0)
      last = cut.range.least - 1;
  });
}

// Lists the places of the first k keys. Counting them first takes fewer instructions than an atomic
// for each.
template <class K>
__device__ inline void pick_places(const SharedKeys<Word<K>> &keys, unsigned k, uint32_t *places) {
  unsigned *const cursors = pick_cursors();
  const auto cut = find_cut<K>(keys, keys.n, k, k);
  unsigned ahead = 0, reaching = 0;
  keys.for_each([&](Word<K> key, unsigned) {
    ahead += key < cut.range.least;
    reaching += key <= cut.range.most;
  });
  const auto reserve = [](unsigned *cursor, unsigned count) {
    const unsigned through = warp_inclusive_scan<Sum<unsigned>>(count);
    const unsigned first = lane_id() == WARP - 1 ? atomicAdd(cursor, through) : 0;
    return __shfl_sync(ALL_LANES, first, WARP - 1) + through - count;
  };
  unsigned next_ahead = reserve(&cursors[0], ahead);
  unsigned next_within = cut.before + reserve(&cursors[1], reaching - ahead);
  if (reaching > 0)
    keys.for_each([&](Word<K> key, unsigned place) {
      const bool is_ahead = key < cut.range.least;
      const bool is_within = !is_ahead && key <= cut.range.most && next_within < k;
      if (is_ahead || is_within)
        places[is_ahead ? next_ahead : next_within] = place;
      next_ahead += is_ahead;
      next_within += is_within;
    });
}

// What a block's shared memory has room for.
struct TopLayout {
  unsigned room;   // keys of candidates: 0, or at least k
  bool has_places; // and their places in the source
  bool sorts;      // needs a room
};

// Finishes one row: selects the top k of its candidates, sorts them if asked, and writes them.
template <class K> struct BlockTop {
  using W = Word<K>;

  unsigned k;
  TopLayout layout;
  BlockSort<W, true> sort; // its data are the top k, and its spare the candidates

  __host__ __device__ BlockTop(SharedMemory &memory, unsigned wanted, unsigned threads,
                               TopLayout sizes)
      : k(wanted), layout(sizes) {
    const unsigned sorted = layout.sorts ? k : 0;
    sort.data = {memory.take<W>(sorted), memory.take<uint32_t>(layout.room > 0 ? k : 0)};
    sort.spare = {memory.take<W>(layout.room),
                  memory.take<uint32_t>(layout.has_places ? layout.room : sorted)};
    sort.counts = memory.take<uint32_t>(sort.count_words(sorted, threads));
  }

  static size_t bytes(size_t k, unsigned threads, TopLayout layout) {
    SharedMemory memory;
    BlockTop(memory, unsigned(k), threads, layout);
    return memory.bytes();
  }

  // If `listed` is not 0, so many candidates are in shared memory, and the block has passed a
  // barrier since. Otherwise all n elements of `source` are candidates.
  __device__ void run(unsigned listed, List<K> source, unsigned n, Codec<K> codec, List<K> out) {
    const GlobalKeys<K> all = {source.bits, n, codec};
    const bool has_places = listed > 0;
    if (listed == 0 && n <= layout.room) {
      all.for_each([&](W key, unsigned place) { sort.spare.keys[place] = key; });
      __syncthreads();
      listed = n;
    }
    const auto deliver = [&](unsigned slot, W key, unsigned place) {
      if (layout.sorts)
        sort.data.keys[slot] = key, sort.data.places[slot] = place;
      else
        out.set(slot, codec.bits(K(key)), source.indices[place]);
    };
    if (listed > 0) {
      pick_places<K>({sort.spare.keys, listed}, k, sort.data.places);
      __syncthreads();
      for (unsigned slot = threadIdx.x; slot < k; slot += blockDim.x) {
        const unsigned place = sort.data.places[slot];
        deliver(slot, sort.spare.keys[place], has_places ? sort.spare.places[place] : place);
      }
    } else
      pick_top(all, k, deliver);
    if (!layout.sorts)
      return;
    sort.run(k);
    for (unsigned i = threadIdx.x; i < k; i += blockDim.x)
      out.set(i, codec.bits(K(sort.data.keys[i])), source.indices[sort.data.places[i]]);
  }
};

} // namespace wck
