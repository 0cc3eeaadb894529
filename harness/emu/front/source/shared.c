#include "emu/front/source/shared.h"

#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/front/source/execute.h"
#include "emu/front/source/include/emu_abi.h"

#include <stdio.h>
#include <string.h>

/* One block's copy of one variable. A block's `context` is the list of its copies. */
typedef struct copy {
  wc_emu_area *variable;
  struct copy *next;
  size_t bytes;
  emu_shadow shadow;
  uint8_t saved[];
} copy;

struct wc_emu_area {
  emu_area *area;
  copy *loaded; /* the one whose bytes are at the variable's address */
  copy *idle;
  wc_emu_area *next;
};

_Static_assert((int)WC_EMU_MAX_SHARED == (int)EMU_MAX_SHARED,
               "the window holds the device's limit");
_Alignas(1024) wc_emu_window wc_emu_dynamic_shared;

static wc_emu_area *dynamic, *in_namespaces;

static wc_emu_area *add_variable(void *address, size_t bytes, const char *name) {
  char full[64];
  snprintf(full, sizeof full, "__shared__ %s", name);
  wc_emu_area *variable = emu_zalloc(1, sizeof *variable);
  variable->area = emu_on_allocate(EMU_AREA_SHARED, address, bytes, WC_EMU_RED_ZONE, full);
  variable->area->bytes = 0;
  return variable;
}

/* Makes `wanted` the copy at the variable's address. True if it was there already. */
static bool load(copy *wanted) {
  emu_area *area = wanted->variable->area;
  copy *earlier = wanted->variable->loaded;
  if (earlier && earlier != wanted)
    memcpy(earlier->saved, (const void *)area->base, earlier->bytes);
  wanted->variable->loaded = wanted;
  area->bytes = wanted->bytes;
  area->shadow = &wanted->shadow;
  return earlier == wanted;
}

static void give(emu_block *block, wc_emu_area *variable, size_t bytes) {
  copy *given = variable->idle;
  if (given)
    variable->idle = given->next;
  else {
    given = emu_zalloc(1, sizeof *given + variable->area->room);
    given->variable = variable;
    emu_shadow_init(&given->shadow, variable->area->room);
  }
  given->bytes = bytes;
  given->next = block->context;
  block->context = given;
  load(given);
  memset((void *)variable->area->base, emu_running.poison, bytes);
}

void wc_emu_declare_shared(void *variable, size_t bytes, const char *name) {
  wc_emu_area *added = add_variable(variable, bytes, name);
  added->next = in_namespaces;
  in_namespaces = added;
}

void wc_emu_use_shared(wc_emu_area **area, void *variable, size_t bytes, const char *name) {
  if (!emu_in_kernel() || (*area && (*area)->area->bytes))
    return;
  if (!*area)
    *area = add_variable(variable, bytes, name);
  emu_block *block = emu_running.block;
  give(block, *area, bytes);
  block->shared_bytes += bytes;
  /* The device refuses such a launch; here the static size is known only now. */
  const emu_kernel *kernel = &block->task->kernel;
  if (kernel->shared_bytes && block->shared_bytes > kernel->shared_limit)
    emu_report_here(WC_FAULT_CUDA_ERROR, EMU_CALLER(), "declares shared memory",
                    "a launch needs %zu bytes of static and dynamic shared memory and may have %zu",
                    block->shared_bytes, kernel->shared_limit);
}

void emu_shared_begin(emu_block *block) {
  if (!dynamic)
    dynamic = add_variable(wc_emu_dynamic_shared.bytes, WC_EMU_MAX_SHARED, "dynamic memory");
  if (block->shared_bytes)
    give(block, dynamic, block->shared_bytes);
  for (wc_emu_area *variable = in_namespaces; variable; variable = variable->next)
    give(block, variable, variable->area->room);
}

void emu_shared_enter(const emu_block *block) {
  for (copy *own = block->context; own; own = own->next)
    if (!load(own))
      memcpy((void *)own->variable->area->base, own->saved, own->bytes);
}

void emu_shared_leave(const emu_block *block) {
  for (const copy *own = block->context; own; own = own->next)
    own->variable->area->bytes = 0;
}

void emu_shared_end(emu_block *block) {
  while (block->context) {
    copy *own = block->context;
    block->context = own->next;
    emu_shadow_forget(&own->shadow);
    if (own->variable->loaded == own)
      own->variable->loaded = NULL;
    own->next = own->variable->idle;
    own->variable->idle = own;
  }
}
