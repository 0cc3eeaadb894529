#include "emu/core/grid_sync.h"

#include "emu/check/events.h"

enum { MARGIN = 64 };

typedef struct {
  uint8_t before[MARGIN];
  struct {
    uint32_t size, counter;
  } workspace;
  uint8_t after[MARGIN];
  emu_area *area;
  uint32_t parity;
  emu_sync_clock clock, completed; /* all arrivals so far, and those up to the last flip */
} grid;

static grid grids[EMU_QUEUES]; /* a queue runs one kernel at a time */

void emu_begin_grid_syncs(emu_task *task) {
  grid *own = &grids[task->queue];
  *own = (grid){.area = own->area};
  task->kernel.workspace = &own->workspace;
  if (!own->area)
    own->area = emu_on_allocate(EMU_AREA_VARIABLE, &own->workspace, sizeof own->workspace, MARGIN,
                                "the grid sync's counter");
}

void emu_grid_sync_access(const emu_mem_op *op) {
  grid *own = &grids[emu_actor.task->queue];
  if (own->workspace.counter >> 31 != own->parity) {
    own->parity ^= 1;
    own->completed = own->clock;
  }
  if (op->flags & EMU_WRITES)
    emu_on_arrive(&own->clock, EMU_SCOPE_DEVICE, op->order);
  else
    emu_on_wait_done(&own->completed, op->order);
}
