// The top k of fewer than 2^32 keys, by radix selection in one block of any number of warps. All
// the block's threads call each function, and all get its result.
#pragma once

#include "../common/block_radix_sort.cuh"
#include "../common/block_select.cuh"
#include "filter.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned CUT_BITS = 6;
#else
constexpr unsigned CUT_BITS = 8;
#endif
constexpr unsigned CUT_BINS = 1u << CUT_BITS;

// The keys of `range` take the places from `before` up to `through` in the sorted order.
template <class W, class C> struct Cut {
  KeyRange<W> range;
  C before, through;

  // True if at most `limit` keys lie up to its end, or else any of its keys are as good as others.
  __device__ bool is_within(size_t limit) const {
    return through <= limit || range.least == range.most;
  }

  // Narrows it to the bin that holds the k-th key, given the counts of its CUT_BINS bins, which it
  // clears unless they are constant. Holds one barrier, before which it is done with the counts;
  // two calls need another between them.
  template <class Counter> __device__ void narrow(Counter *counts, C k) {
    constexpr unsigned OWN = CUT_BINS / WARP;
    __shared__ Cut chosen;
    if (warp_id() == 0) {
      C own[OWN], sum = 0;
#pragma unroll
      for (unsigned i = 0; i < OWN; i++) {
        sum += own[i] = counts[lane_id() * OWN + i];
        if constexpr (!std::is_const<Counter>::value)
          counts[lane_id() * OWN + i] = 0;
      }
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
    alignas(VECTOR_BYTES) __shared__ unsigned counts[CUT_BINS];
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

// A cut that holds the k-th of the n keys, and is within `limit`, or else has at most `room` keys.
// For keys that may lie close together, it pays to find their range first. Holds a barrier, and two
// calls need one between them.
template <class K, class Keys>
__device__ inline Cut<Word<K>, unsigned> find_cut(const Keys &keys, unsigned n, unsigned k,
                                                  unsigned limit, bool are_close,
                                                  unsigned room = 0) {
  CutCounts::clear();
  Cut<Word<K>, unsigned> cut = {{0, LAST_KEY<K>}, 0, n};
  if (are_close)
    cut.range = range_of<Word<K>>(keys);
  else
    __syncthreads();
  while (!cut.is_within(limit) && cut.through - cut.before > room) {
    CutCounts::add(keys, cut.range);
    cut.narrow(CutCounts::bins(), k);
  }
  return cut;
}

// Some slots of a list, for a Filter. store(slot, bits, place) fills one.
template <class Store> struct Slots {
  Store store;
  unsigned first;
  bool fit;

  __device__ explicit operator bool() const { return fit; }
  template <class K> __device__ void set(unsigned i, K bits, size_t place) const {
    store(first + i, bits, unsigned(place));
  }
};

// Lists the places of the first k keys. Counting them first takes fewer instructions than an atomic
// for each.
template <class K>
__device__ inline void pick_places(const SharedKeys<Word<K>> &keys, unsigned k, bool are_close,
                                   uint32_t *places) {
  // The keys before the cut fill the first slots, and its own the rest.
  __shared__ unsigned cursors[2];
  if (threadIdx.x < 2)
    cursors[threadIdx.x] = 0;
  const auto cut = find_cut<K>(keys, keys.n, k, k, are_close);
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

// What a block's shared memory has room for. If the source may have more keys than that, there must
// be some places. A sort needs k of both.
struct TopLayout {
  unsigned room;   // keys of candidates
  unsigned places; // in the source, of so many of them
  bool sorts;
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
    sort.data = {memory.take<W>(sorted), memory.take<uint32_t>(lesser(k, layout.room))};
    sort.spare = {memory.take<W>(layout.room), memory.take<uint32_t>(layout.places)};
    sort.counts = memory.take<uint32_t>(sort.count_words(sorted, threads));
  }

  static size_t bytes(size_t k, unsigned threads, TopLayout layout) {
    SharedMemory memory;
    BlockTop(memory, unsigned(k), threads, layout);
    return memory.bytes();
  }

  __device__ void add_candidate(unsigned slot, W key, unsigned place) const {
    sort.spare.keys[slot] = key;
    sort.spare.places[slot] = place;
  }

  // If `listed` is not 0, so many candidates are in shared memory, and the block has passed a
  // barrier since. Otherwise all n elements of `source` are candidates.
  __device__ void run(unsigned listed, List<K> source, unsigned n, Codec<K> codec, List<K> out) {
    const Input<K> row = {source.bits, n, codec};
    const GlobalKeys<K> all(row);
    const auto deliver = [&](unsigned slot, W key, unsigned place) {
      if (layout.sorts)
        sort.data.keys[slot] = key, sort.data.places[slot] = place;
      else
        out.set(slot, codec.bits(K(key)), source.indices[place]);
    };
    const bool has_places = listed > 0 || n > layout.room;
    const bool are_survivors = source.indices.data != nullptr;
    unsigned done = 0;
    if (!has_places) {
      all.copy_to(sort.spare.keys);
      __syncthreads();
      listed = n;
    } else if (listed == 0)
      listed = thin_out(row, are_survivors || sizeof(K) > 4, &done, deliver);
    if (listed > 0) {
      uint32_t *const picked = sort.data.places + (layout.sorts ? done : 0);
      pick_places<K>({sort.spare.keys, listed}, k - done,
                     has_places || are_survivors || sizeof(K) > 2, picked);
      __syncthreads();
      for (unsigned i = threadIdx.x; i < k - done; i += blockDim.x) {
        const unsigned place = picked[i];
        deliver(done + i, sort.spare.keys[place],
                has_places ? sort.spare.places[place] : all.place_of_copy(place));
      }
    }
    if (!layout.sorts)
      return;
    sort.run(k);
    for (unsigned i = threadIdx.x; i < k; i += blockDim.x)
      out.set(i, codec.bits(K(sort.data.keys[i])), source.indices[sort.data.places[i]]);
  }

private:
  // For more keys than there is room for. It narrows a cut until that has room, and one more read
  // delivers the `done` keys before the cut and lists its own. Returns how many those are, or 0 if
  // it could deliver them as well.
  template <class Deliver>
  __device__ unsigned thin_out(Input<K> row, bool are_close, unsigned *done,
                               Deliver deliver) const {
    __shared__ unsigned cursors[2];
    if (threadIdx.x < 2)
      cursors[threadIdx.x] = 0;
    const auto cut =
        find_cut<K>(GlobalKeys<K>(row), unsigned(row.n), k, k, are_close, layout.places);
    const bool is_exact = cut.is_within(k);
    const unsigned wanted = is_exact ? k - cut.before : cut.through - cut.before;
    const auto before = [&](unsigned slot, K bits, unsigned place) {
      deliver(slot, row.codec.key(bits), place);
    };
    const auto within = [&](unsigned slot, K bits, unsigned place) {
      if (!is_exact)
        add_candidate(slot, row.codec.key(bits), place);
      else if (slot < wanted)
        before(cut.before + slot, bits, place);
    };
    const auto reserve = [](unsigned *cursor, unsigned end, auto store) {
      return [=](unsigned count) {
        const unsigned first = add_for_warp(cursor, count);
        return Slots<decltype(store)>{store, first, first < end};
      };
    };
    Filter<K, unsigned>(row, warp_id(), blockDim.x / WARP)
        .separate({K(cut.range.least), K(cut.range.most)}, reserve(&cursors[0], cut.before, before),
                  reserve(&cursors[1], wanted, within));
    __syncthreads();
    *done = cut.before;
    return is_exact ? 0 : wanted;
  }
};

} // namespace wck
