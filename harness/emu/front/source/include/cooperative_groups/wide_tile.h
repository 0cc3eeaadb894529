/* A tile of several warps. As on a GPU, they meet at a counter in shared memory and pass values
 * through it. Part of cooperative_groups.h. */
#ifndef WC_EMU_COOPERATIVE_GROUPS_WIDE_TILE_H
#define WC_EMU_COOPERATIVE_GROUPS_WIDE_TILE_H

#include "../cuda_runtime.h"

namespace cooperative_groups {

template <unsigned Size> class wide_tile {
  static constexpr unsigned warps = Size / 32;

public:
  /* Every thread of the block takes part, as it must in any partition. */
  WC_EMU_INLINE wide_tile(unsigned parent_rank, unsigned parent_size, int line)
      : meta_rank_(parent_rank / Size), meta_size_((parent_size + Size - 1) / Size) {
    __syncthreads(line);
    if (thread_rank() == 0)
      arrivals() = 0;
    __syncthreads(line);
  }
  WC_EMU_INLINE static unsigned thread_rank() { return wc_emu_here.rank % Size; }
  WC_EMU_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  WC_EMU_INLINE unsigned meta_group_size() const { return meta_size_; }

  WC_EMU_INLINE static void sync() {
    __syncwarp();
    if (wc_emu::lane_id() == 0) {
      __threadfence_block();
      const unsigned last = (atomicAdd(&arrivals(), 1U) / warps + 1) * warps;
      while (static_cast<volatile unsigned &>(arrivals()) < last)
        __nanosleep(0);
      __threadfence_block();
    }
    __syncwarp();
  }

  /* Combines what the last lanes of the tile's warps from `first` up to `end` hold. */
  template <typename T, typename Operator>
  WC_EMU_INLINE static T wc_across_warps(T value, unsigned first, unsigned end, Operator combine) {
    __shared__ unsigned char slots[32][sizeof(T)];
    const unsigned base = wc_emu_here.rank / Size * warps;
    if (wc_emu::lane_id() == 31)
      memcpy(slots[wc_emu_here.rank / 32], &value, sizeof value);
    sync();
    T result = value;
    for (unsigned warp = first; warp < end; warp++) {
      memcpy(static_cast<void *>(&value), slots[base + warp], sizeof value);
      result = warp == first ? value : combine(value, result);
    }
    sync();
    return result;
  }

  /* All threads name the same rank. */
  template <typename T> WC_EMU_INLINE static T shfl(T value, unsigned rank) {
    const unsigned warp = rank % Size / 32;
    return wc_across_warps(coalesced_group(~0U).shfl(value, rank), warp, warp + 1,
                           [](T own, T) { return own; });
  }
  WC_EMU_INLINE static int any(int predicate) {
    return wc_across_warps(__any_sync(~0U, predicate), 0, warps,
                           [](int a, int b) { return a | b; });
  }
  WC_EMU_INLINE static int all(int predicate) { return !any(!predicate); }

private:
  static unsigned &arrivals() {
    __shared__ unsigned counts[1024 / Size];
    return counts[wc_emu_here.rank / Size];
  }

  unsigned meta_rank_, meta_size_;
};

} // namespace cooperative_groups

#endif
