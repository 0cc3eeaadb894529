/* Instructions whose result comes from where a thread runs: special registers, and addresses. */
#include "emu/front/ptx/run/access.h"

#include "emu/core/device.h"

static uint64_t lane_special(const ptx_instruction *at, uint32_t lane) {
  const uint32_t own = 1U << lane;
  switch ((ptx_special)at->special.which) {
  case PTX_LANEID:
    return lane;
  case PTX_LANEMASK_EQ:
    return own;
  case PTX_LANEMASK_LE:
    return own | (own - 1);
  case PTX_LANEMASK_LT:
    return own - 1;
  case PTX_LANEMASK_GE:
    return ~(own - 1);
  default:
    return ~(own | (own - 1));
  }
}

static uint64_t warp_special(const ptx_warp *warp, const ptx_instruction *at) {
  const emu_block *block = warp->block->core;
  const emu_kernel *kernel = &block->task->kernel;
  const uint32_t *index = block->index;
  switch ((ptx_special)at->special.which) {
  case PTX_NTID:
    return kernel->block[at->special.dimension];
  case PTX_CTAID:
    return index[at->special.dimension];
  case PTX_NCTAID:
    return kernel->grid[at->special.dimension];
  case PTX_WARPID:
    return warp->core->index;
  case PTX_NWARPID:
    return EMU_PROCESSOR_THREADS / EMU_LANES;
  case PTX_SMID:
    return (index[0] + kernel->grid[0] * (index[1] + kernel->grid[1] * index[2])) %
           emu_device.processors;
  case PTX_NSMID:
    return emu_device.processors;
  case PTX_GRIDID:
    return block->task->id;
  case PTX_WORKSPACE_HIGH:
    return (uintptr_t)kernel->workspace >> 32;
  case PTX_WORKSPACE_LOW:
    return (uint32_t)(uintptr_t)kernel->workspace;
  case PTX_CLOCK:
    return (uint32_t)emu_read_clock();
  case PTX_CLOCK_HIGH:
    return emu_read_clock() >> 32;
  case PTX_CLOCK64:
    return emu_read_clock();
  case PTX_DYNAMIC_SHARED:
    return kernel->shared_bytes;
  default:
    return ptx_round_up(block->shared_bytes, 128);
  }
}

static void read_special(const ptx_group *group, uint64_t *to) {
  const uint8_t which = group->at->special.which;
  const emu_thread *threads = group->frame->warp->core->lanes;
  const uint8_t dimension = group->at->special.dimension;
  if (which == PTX_TID)
    EMU_FOR_LANES(lane, group->lanes, to[lane] = threads[lane].index[dimension]);
  else if (which >= PTX_LANEID && which <= PTX_LANEMASK_GT)
    EMU_EACH_LANE (lane, group->lanes) {
      to[lane] = lane_special(group->at, lane);
    }
  else
    ptx_fill(to, group->lanes, warp_special(group->frame->warp, group->at));
}

static uint64_t window_of(const ptx_block *block, ptx_space space) {
  return space == PTX_SHARED ? block->shared_window : space >= PTX_LOCAL ? PTX_LOCAL_WINDOW : 0;
}

void ptx_compute_value(const ptx_group *group) {
  const ptx_instruction *at = group->at;
  const ptx_block *block = group->frame->warp->block;
  uint64_t *to = ptx_destination(group, 0);
  switch ((ptx_op)at->op) {
  case PTX_OP_SPECIAL:
    read_special(group, to);
    break;
  case PTX_OP_FRAME_ADDRESS:
    ptx_fill(to, group->lanes,
             at->address.offset + ((uint64_t)group->frame->depth << PTX_DEPTH_SHIFT) +
                 (at->address.to_generic ? PTX_LOCAL_WINDOW : 0));
    break;
  case PTX_OP_SHARED_ADDRESS:
    ptx_fill(to, group->lanes,
             (uint32_t)(ptx_shared_address(group, at->address.symbol) + at->address.offset) +
                 (at->address.to_generic ? block->shared_window : 0));
    break;
  case PTX_OP_CONVERT_ADDRESS: {
    const uint64_t window = window_of(block, at->address.space);
    ptx_add_to_row(to, ptx_source(group, 0), group->lanes,
                   at->address.to_generic ? window : -window);
    break;
  }
  default:
    EMU_EACH_LANE (lane, group->lanes) {
      const ptx_space space = ptx_space_of(block, ptx_source(group, 0)[lane]);
      /* The window of kernel parameters lies within that of global memory. */
      to[lane] =
          space == at->address.space || (space == PTX_PARAMETER && at->address.space == PTX_GLOBAL);
    }
  }
}
