#include "emu/front/source/fibers.h"

#include "emu/common/sink.h"

#include <sys/mman.h>

static emu_fiber *idle;
static uint32_t made;

static void rewind_fiber(emu_fiber *fiber, void (*start)(emu_transfer)) {
  fiber->context = make_fcontext(fiber->top, (size_t)(fiber->top - fiber->stack), start);
}

static emu_fiber *make_fiber(void (*start)(emu_transfer)) {
  uint8_t *guard = mmap(NULL, EMU_STACK_GUARD + EMU_STACK_BYTES, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED ||
      mprotect(guard + EMU_STACK_GUARD, EMU_STACK_BYTES, PROT_READ | PROT_WRITE) != 0)
    emu_give_up("the address space for this many threads", NULL);
  emu_fiber *fiber = emu_zalloc(1, sizeof *fiber);
  fiber->stack = guard + EMU_STACK_GUARD;
  /* Staggered, or the tops of all stacks would compete for the same few cache sets. */
  fiber->top = fiber->stack + EMU_STACK_BYTES - (size_t)(made++ * 7 % 48) * 64;
  rewind_fiber(fiber, start);
  return fiber;
}

emu_fiber *emu_fiber_take(void (*start)(emu_transfer)) {
  emu_fiber *fiber = idle;
  if (!fiber)
    return make_fiber(start);
  idle = fiber->next_idle;
  return fiber;
}

void emu_fiber_give_back(emu_fiber *fiber) {
  fiber->next_idle = idle;
  idle = fiber;
}

void emu_fiber_abandon(emu_fiber *fiber, void (*start)(emu_transfer)) {
  rewind_fiber(fiber, start);
  emu_fiber_give_back(fiber);
}
