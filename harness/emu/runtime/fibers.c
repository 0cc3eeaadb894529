#include "emu/runtime/fibers.h"

#include "emu/runtime/findings.h"

#include <sys/mman.h>

static wc_fiber *idle;
static uint32_t made;

static wc_fiber *make_fiber(void (*start)(wc_transfer)) {
  uint8_t *guard = mmap(NULL, WC_STACK_GUARD + WC_STACK_BYTES, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED ||
      mprotect(guard + WC_STACK_GUARD, WC_STACK_BYTES, PROT_READ | PROT_WRITE) != 0)
    wc_report_unsupported(NULL, "the address space for this many threads");
  wc_fiber *fiber = wc_emu_zalloc(1, sizeof *fiber);
  fiber->stack = guard + WC_STACK_GUARD;
  /* Staggered, or the tops of all stacks would compete for the same few cache sets. */
  fiber->top = fiber->stack + WC_STACK_BYTES - (size_t)(made++ * 7 % 48) * 64;
  fiber->context = make_fcontext(fiber->top, (size_t)(fiber->top - fiber->stack), start);
  return fiber;
}

wc_fiber *wc_fiber_take(void (*start)(wc_transfer)) {
  wc_fiber *fiber = idle;
  if (!fiber)
    return make_fiber(start);
  idle = fiber->next_idle;
  return fiber;
}

void wc_fiber_give_back(wc_fiber *fiber) {
  fiber->next_idle = idle;
  idle = fiber;
}
