#ifndef WC_EMU_COOPERATIVE_GROUPS_SCAN_H
#define WC_EMU_COOPERATIVE_GROUPS_SCAN_H

#include "../cooperative_groups.h"

namespace cooperative_groups {

/* CUDA promises no order of operands, and passes the thread's own first. */
template <typename T, typename Operator = plus<T>>
WC_EMU_INLINE T inclusive_scan(const coalesced_group &group, T value, Operator combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = combine(value, earlier);
  }
  return value;
}

template <typename T, typename Operator = plus<T>>
WC_EMU_INLINE T exclusive_scan(const coalesced_group &group, T value, Operator combine = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? earlier : T{};
}

template <unsigned Size, typename T, typename Operator = plus<T>>
WC_EMU_INLINE T inclusive_scan(const wide_tile<Size> &tile, T value, Operator combine = {}) {
  const unsigned warp = tile.thread_rank() / 32;
  value = inclusive_scan(coalesced_group(~0U), value, combine);
  const T earlier = tile.wc_across_warps(value, 0, warp, combine);
  return warp ? combine(value, earlier) : value;
}

template <unsigned Size, typename T, typename Operator = plus<T>>
WC_EMU_INLINE T exclusive_scan(const wide_tile<Size> &tile, T value, Operator combine = {}) {
  const unsigned warp = tile.thread_rank() / 32;
  value = inclusive_scan(tile, value, combine);
  const T in_warp = coalesced_group(~0U).shfl_up(value, 1);
  const T before_warp = tile.wc_across_warps(value, warp - (warp > 0), warp, combine);
  return wc_emu::lane_id() ? in_warp : (warp ? before_warp : T{});
}

} // namespace cooperative_groups

#endif
