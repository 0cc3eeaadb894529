#ifndef WC_EMU_COOPERATIVE_GROUPS_REDUCE_H
#define WC_EMU_COOPERATIVE_GROUPS_REDUCE_H

#include "scan.h"

namespace cooperative_groups {

template <typename T, typename Operator>
WC_EMU_INLINE T reduce(const coalesced_group &group, T value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned Size, typename T, typename Operator>
WC_EMU_INLINE T reduce(const wide_tile<Size> &tile, T value, Operator combine) {
  return tile.wc_across_warps(inclusive_scan(coalesced_group(~0U), value, combine), 0, Size / 32,
                              combine);
}

} // namespace cooperative_groups

#endif
