/* A block's shared memory. Each variable is an area of its own, with wide gaps around it, so an
 * overrun is out of bounds and never lands in a neighbour. Its address has the low bits that it has
 * on the device, so it is exactly as aligned as it is there. */
#include "emu/front/ptx/run/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 16 << 10, KEPT_ALIGNMENT = 1024 };

typedef struct {
  emu_area *area; /* the same for all names of the dynamic memory */
  size_t bytes;
  uint32_t address;
} variable;

/* It outlives its block, and serves the next one as it is if that has the same layout. */
struct ptx_shared_memory {
  const ptx_kernel *kernel;
  size_t dynamic_bytes;
  uint8_t *storage;
  size_t room, used;
  variable *variables;
  uint32_t area_count; /* the variables up to the first dynamic one */
  struct ptx_shared_memory *next;
};

static struct ptx_shared_memory *idle;

static uintptr_t window_of(const struct ptx_shared_memory *memory) {
  return ptx_round_up((uintptr_t)memory->storage, KEPT_ALIGNMENT);
}

static void add_area(struct ptx_shared_memory *memory, variable *placed, const ptx_symbol *symbol) {
  char name[48] = "dynamic memory", full[64];
  if (!symbol->dynamic)
    ptx_source_name(symbol->variable.name, name, sizeof name);
  snprintf(full, sizeof full, "__shared__ %s", name);
  placed->area = emu_on_allocate(EMU_AREA_SHARED, (void *)(window_of(memory) + placed->address),
                                 placed->bytes, MARGIN, full);
  placed->area->is_toolkits = symbol->reserved;
  emu_shadow_init(placed->area->shadow, placed->area->room);
}

static void lay_out(struct ptx_shared_memory *memory, const ptx_kernel *kernel, size_t dynamic) {
  for (uint32_t i = 0; i < memory->area_count; i++)
    emu_on_free(memory->variables[i].area);
  free(memory->variables);
  memory->kernel = kernel;
  memory->dynamic_bytes = dynamic;
  memory->variables = emu_zalloc(kernel->shared.count, sizeof(variable));
  memory->used = memory->area_count = 0;
  for (uint32_t i = 0; i < kernel->shared.count; i++) {
    const ptx_shared_variable *declared = &kernel->shared.at[i];
    variable *placed = &memory->variables[i];
    if (i && declared[-1].symbol->dynamic) {
      *placed = placed[-1];
      continue;
    }
    placed->bytes = declared->symbol->dynamic ? dynamic : declared->symbol->variable.bytes;
    placed->address = (uint32_t)(ptx_round_up(memory->used, KEPT_ALIGNMENT) + MARGIN +
                                 declared->offset % KEPT_ALIGNMENT);
    memory->used = placed->address + placed->bytes + MARGIN;
    memory->area_count++;
  }
  if (memory->used + KEPT_ALIGNMENT > memory->room) {
    free(memory->storage);
    memory->storage = emu_zalloc(memory->room = memory->used + KEPT_ALIGNMENT, 1);
  }
  for (uint32_t i = 0; i < memory->area_count; i++)
    add_area(memory, &memory->variables[i], kernel->shared.at[i].symbol);
}

void ptx_shared_begin(ptx_block *block) {
  const size_t dynamic = block->core->task->kernel.shared_bytes;
  block->shared = NULL;
  block->shared_window = block->shared_window_bytes = 0;
  if (!block->kernel->shared.count)
    return;
  struct ptx_shared_memory *memory = idle ? idle : emu_zalloc(1, sizeof *memory);
  idle = memory->next;
  if (memory->kernel != block->kernel || memory->dynamic_bytes != dynamic)
    lay_out(memory, block->kernel, dynamic);
  block->shared = memory;
  block->shared_window = window_of(memory);
  block->shared_window_bytes = memory->used;
  for (const variable *each = memory->variables; each < memory->variables + memory->area_count;
       each++)
    memset((void *)each->area->base, emu_running.poison, each->bytes);
}

void ptx_shared_expose(const ptx_block *block, bool exposed) {
  for (uint32_t i = 0; block->shared && i < block->shared->area_count; i++)
    block->shared->variables[i].area->bytes = exposed ? block->shared->variables[i].bytes : 0;
}

void ptx_shared_end(ptx_block *block) {
  struct ptx_shared_memory *memory = block->shared;
  if (!memory)
    return;
  for (uint32_t i = 0; i < memory->area_count; i++)
    emu_shadow_forget(memory->variables[i].area->shadow);
  memory->next = idle;
  idle = memory;
}

uint64_t ptx_shared_address(const ptx_group *group, const ptx_symbol *symbol) {
  const ptx_block *block = group->frame->warp->block;
  for (uint32_t i = 0; i < block->kernel->shared.count; i++)
    if (block->kernel->shared.at[i].symbol == symbol)
      return block->shared->variables[i].address;
  emu_report_unsupported(ptx_site(group),
                         "shared variables in a function whose pointer another kernel made");
}
