// The survivors of top-k: a list of keys and indices, in no order, that includes the first k.
//
// The sampled filter usually makes it. If that keeps fewer than k or more than there is room for,
// two exact filters make it again from the k-th key: one keeps all before it, one adds its ties.
#pragma once

#include "../common/order_key.cuh"
#include "../common/sweep.cuh"

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr unsigned FILTER_THREADS = 32, FILTER_RESIDENT = 1;
#else
constexpr unsigned FILTER_THREADS = 256, FILTER_RESIDENT = 4;
#endif

template <class K> struct Pairs {
  K *keys;
  uint64_t *indices;
};

// Starts as zeros.
template <class K> struct Progress {
  Count sampled, exact; // survivors of either kind of filter, counted even if there was no room
  uint64_t last_tie;    // the sampled filter may drop ties with its bound past this index
  K bound;              // the last key that the sampled filter keeps
  K kth;                // the bits of the k-th element, for the exact filters
};

template <class K> struct Survivors {
  Pairs<K> pairs;
  size_t k, room;
  Progress<K> *progress;

  // These two hold from the end of the sampled filter on.
  __device__ bool sample_served() const {
    return progress->sampled >= k && progress->sampled <= room;
  }
  __device__ size_t count() const { return sample_served() ? progress->sampled : k; }
};

enum class Keep { SAMPLED, BEFORE_KTH, TIES };

template <class K>
__global__ void __launch_bounds__(FILTER_THREADS, FILTER_RESIDENT)
    filter(Input<K> in, Survivors<K> survivors, Keep keep) {
  using Queue = WarpQueue<uint64_t, WarpTile<K>::ITEMS>;
  __shared__ uint64_t queued[FILTER_THREADS / WARP][Queue::ROOM];
  const bool sampled = keep == Keep::SAMPLED;
  if (!sampled && survivors.sample_served())
    return;
  Progress<K> &progress = *survivors.progress;
  const K bound = sampled ? progress.bound : in.codec.key(progress.kth);
  const uint64_t ties_end = sampled ? progress.last_tie + 1 : keep == Keep::TIES ? in.n : 0;
  const size_t room = sampled ? survivors.room : survivors.k;

  Queue queue = {queued[warp_id()]};
  // False once the list has overflowed, after which more would change nothing.
  const auto deliver = [&] {
    Count first = 0;
    if (lane_id() == 0)
      first = atomicAdd(sampled ? &progress.sampled : &progress.exact, Count(queue.size));
    first = __shfl_sync(ALL_LANES, first, 0);
    for (unsigned i = lane_id(); i < queue.size && first + i < room; i += WARP) {
      survivors.pairs.keys[first + i] = in[queue.items[i]];
      survivors.pairs.indices[first + i] = queue.items[i];
    }
    queue.clear();
    return first <= room;
  };
  sweep(in.bits, in.n, [&](const WarpTile<K> &tile, unsigned present) {
    const bool ties = tile.first < ties_end;
    if (!ties && bound == 0)
      return true;
    const KeyRange<K> range = {keep == Keep::TIES ? bound : 0, ties ? bound : bound - 1};
    unsigned chosen = 0;
#pragma unroll
    for (unsigned i = 0; i < WarpTile<K>::ITEMS; i++)
      chosen |= unsigned(range.holds(in.codec.key(tile[i]))) << i;
    queue.push(chosen & present, [&](unsigned i) { return tile.first + tile.offset(i); });
    return !queue.is_due() || deliver();
  });
  if (queue.size > 0)
    deliver();
}

} // namespace wck
