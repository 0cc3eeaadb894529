#include "emu/runtime/shared.h"

#include "emu/runtime/areas.h"
#include "emu/runtime/findings.h"
#include "emu/runtime/tasks.h"

#include <stdio.h>
#include <string.h>

/* One block's copy of one variable. */
struct wc_shared_use {
  wc_emu_area *area;
  wc_shared_use *next;
  size_t bytes;
  wc_history history;
  uint8_t saved[];
};

_Alignas(1024) wc_emu_window wc_emu_dynamic_shared;

static wc_emu_area *dynamic, *in_namespaces;

static wc_emu_area *add_variable(void *variable, size_t bytes, const char *name) {
  char full[64];
  snprintf(full, sizeof full, "__shared__ %s", name);
  wc_emu_area *area = wc_area_add(WC_AREA_SHARED, variable, bytes, WC_EMU_RED_ZONE, full);
  area->bytes = 0;
  return area;
}

/* Makes `use` the one at the variable's address. True if it was there already. */
static bool load(wc_shared_use *use) {
  wc_emu_area *area = use->area;
  wc_shared_use *earlier = area->loaded;
  if (earlier && earlier != use)
    memcpy(earlier->saved, (const void *)area->base, earlier->bytes);
  area->loaded = use;
  area->bytes = use->bytes;
  area->history = &use->history;
  return earlier == use;
}

static void give(wc_block *block, wc_emu_area *area, size_t bytes) {
  wc_shared_use *use = area->idle_uses;
  if (use)
    area->idle_uses = use->next;
  else {
    use = wc_emu_zalloc(1, sizeof *use + area->room);
    use->area = area;
    wc_history_init(&use->history, area->room);
  }
  use->bytes = bytes;
  use->next = block->shared;
  block->shared = use;
  load(use);
  memset((void *)area->base, wc_emu.shared_poison, bytes);
}

void wc_emu_declare_shared(void *variable, size_t bytes, const char *name) {
  wc_emu_area *area = add_variable(variable, bytes, name);
  area->next = in_namespaces;
  in_namespaces = area;
}

void wc_emu_use_shared(wc_emu_area **area, void *variable, size_t bytes, const char *name) {
  if (!wc_emu.thread || (*area && (*area)->bytes))
    return;
  if (!*area)
    *area = add_variable(variable, bytes, name);
  wc_block *block = wc_emu.block;
  give(block, *area, bytes);
  block->shared_bytes += bytes;
  /* The device refuses such a launch; here the static size is known only now. */
  const wc_kernel *kernel = &block->task->kernel;
  if (kernel->shape.shared_bytes && block->shared_bytes > kernel->shared_limit)
    wc_report_here(WC_FAULT_CUDA_ERROR, WC_CALLER(), "declares shared memory",
                   "a launch needs %zu bytes of static and dynamic shared memory and may have %zu",
                   block->shared_bytes, kernel->shared_limit);
}

void wc_shared_begin(wc_block *block) {
  if (!dynamic)
    dynamic = add_variable(wc_emu_dynamic_shared.bytes, WC_EMU_MAX_SHARED, "dynamic memory");
  block->shared_bytes = block->task->kernel.shape.shared_bytes;
  if (block->shared_bytes)
    give(block, dynamic, block->shared_bytes);
  for (wc_emu_area *area = in_namespaces; area; area = area->next)
    give(block, area, area->room);
}

void wc_shared_enter(const wc_block *block) {
  for (wc_shared_use *use = block->shared; use; use = use->next)
    if (!load(use))
      memcpy((void *)use->area->base, use->saved, use->bytes);
}

void wc_shared_leave(const wc_block *block) {
  for (const wc_shared_use *use = block->shared; use; use = use->next)
    use->area->bytes = 0;
}

void wc_shared_end(wc_block *block) {
  while (block->shared) {
    wc_shared_use *use = block->shared;
    block->shared = use->next;
    wc_history_forget(&use->history);
    use->area->loaded = NULL;
    use->next = use->area->idle_uses;
    use->area->idle_uses = use;
  }
}
