/* A thread's own memory: local variables, parameters and alloca. program.h describes the
 * addresses. No other thread can reach it, so it needs no check but of its bounds. */
#include "emu/front/ptx/run/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ptx_allocas {
  uint32_t tops[PTX_LANES];
  uint8_t *stacks[PTX_LANES]; /* of PTX_MAX_LOCAL_BYTES each */
};

typedef struct {
  uint8_t *start;
  size_t bytes;
  const char *name;
} extent;

static extent extent_of(const ptx_frame *frame, uint32_t lane, ptx_segment segment) {
  uint8_t *own = frame->memory + (size_t)lane * frame->stride;
  const struct ptx_allocas *allocas = frame->warp->allocas;
  switch (segment) {
  case PTX_LOCALS:
    return (extent){own + frame->locals_at, frame->function->local_bytes, "its local variables"};
  case PTX_CALL_PARAMETERS:
    return (extent){own, frame->function->call_parameter_bytes, "a call's parameters"};
  case PTX_ALLOCAS:
    return (extent){allocas ? allocas->stacks[lane] : NULL, allocas ? allocas->tops[lane] : 0,
                    "its allocations from alloca"};
  default:
    return (extent){(uint8_t *)emu_actor.task->data, emu_actor.task->data_bytes,
                    "the kernel's parameters"};
  }
}

static __attribute__((cold)) void report(const ptx_group *group, const extent *within,
                                         int64_t offset, size_t bytes, bool writes) {
  char action[64];
  snprintf(action, sizeof action, "%s %zu byte%s", writes ? "writes" : "reads", bytes,
           bytes == 1 ? "" : "s");
  if (within)
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, ptx_site(group), action,
                    "a thread %s at offset %lld of %s, which have %zu bytes", action,
                    (long long)offset, within->name, within->bytes);
  else
    emu_report_here(WC_FAULT_OUT_OF_BOUNDS, ptx_site(group), action,
                    "a thread %s of local memory that belongs to no running function", action);
}

uint8_t *ptx_local_bytes(const ptx_group *group, uint32_t lane, uint64_t address, size_t bytes,
                         bool writes) {
  const uint64_t depth = address >> PTX_DEPTH_SHIFT;
  const ptx_segment segment = (ptx_segment)(address >> PTX_SEGMENT_SHIFT & 3);
  const int64_t offset = (int64_t)(address & ptx_low_bits(PTX_SEGMENT_SHIFT)) - PTX_OFFSET_BIAS;
  const ptx_frame *frame = group->frame;
  while (depth && frame->depth > depth)
    frame = frame->caller;
  const extent within = extent_of(frame, lane, segment);
  const bool exists = depth <= frame->depth;
  const bool fits = exists && offset >= 0 && (size_t)offset + bytes <= within.bytes;
  if (fits && !(writes && segment == PTX_KERNEL_PARAMETERS))
    return within.start + offset;
  ptx_focus(group, lane);
  if (fits)
    emu_report_here(WC_FAULT_BAD_POINTER, ptx_site(group), "writes",
                    "a write to a kernel's parameter, which is constant");
  else
    report(group, exists ? &within : NULL, offset, bytes, writes);
  return NULL;
}

uint32_t *ptx_alloca_tops(ptx_warp *warp) { return warp->allocas ? warp->allocas->tops : NULL; }

void ptx_free_allocas(ptx_warp *warp) {
  for (uint32_t lane = 0; warp->allocas && lane < PTX_LANES; lane++)
    free(warp->allocas->stacks[lane]);
  free(warp->allocas);
}

static bool allocate(const ptx_group *group, struct ptx_allocas *allocas, uint32_t lane) {
  const uint64_t bytes = ptx_source(group, 0)[lane];
  const uint64_t start = ptx_round_up(allocas->tops[lane], group->at->alignment);
  if (start > PTX_MAX_LOCAL_BYTES || bytes > PTX_MAX_LOCAL_BYTES - start)
    return false;
  if (!allocas->stacks[lane])
    allocas->stacks[lane] = emu_zalloc(PTX_MAX_LOCAL_BYTES, 1);
  memset(allocas->stacks[lane] + start, emu_running.poison, bytes);
  allocas->tops[lane] = (uint32_t)(start + bytes);
  ptx_destination(group, 0)[lane] = ptx_local_address(PTX_ALLOCAS, start);
  return true;
}

void ptx_move_stack(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  if (!warp->allocas)
    warp->allocas = emu_zalloc(1, sizeof *warp->allocas);
  uint32_t *tops = warp->allocas->tops;
  EMU_EACH_LANE (lane, group->lanes) {
    if (group->at->op == PTX_OP_STACK_SAVE)
      ptx_destination(group, 0)[lane] = ptx_local_address(PTX_ALLOCAS, tops[lane]);
    else if (group->at->op == PTX_OP_STACK_RESTORE) {
      const uint64_t top = ptx_source(group, 0)[lane] - ptx_local_address(PTX_ALLOCAS, 0);
      tops[lane] = top < tops[lane] ? (uint32_t)top : tops[lane];
    } else if (!allocate(group, warp->allocas, lane)) {
      ptx_focus(group, lane);
      emu_report_here(WC_FAULT_CRASH, ptx_site(group), "overflows its stack",
                      "stack overflow: alloca needs more than %d KiB", PTX_MAX_LOCAL_BYTES >> 10);
      emu_trap();
      return;
    }
  }
}
