/* A stack for each CUDA thread that has started and not yet ended. */
#ifndef EMU_FRONT_SOURCE_FIBERS_H
#define EMU_FRONT_SOURCE_FIBERS_H

#include "emu/common/basics.h"
#include "emu/common/context.h"

enum {
  EMU_STACK_BYTES = 256 * 1024,
  /* With its stack, an odd number of pages; else all stacks would compete for a few TLB sets. */
  EMU_STACK_GUARD = 68 * 1024
};

/* What a frame pointer points to, on x86-64 and on AArch64. */
typedef struct emu_frame {
  const struct emu_frame *caller;
  emu_site returns_to;
} emu_frame;

typedef struct emu_fiber {
  void *context;
  uint8_t *stack; /* its lowest address */
  uint8_t *top;
  /* Of its thread: the frame that called the kernel, and the last call of a barrier. */
  const emu_frame *base_frame;
  emu_frame barrier_call;
  int barrier_line;
  struct emu_fiber *next_idle;
} emu_fiber;

/* Goes on at `to`. The other side stores into `*save` where this one is to go on. */
EMU_HOT void emu_switch(void **save, void *to) {
  const emu_transfer from = jump_fcontext(to, (void *)save);
  *(void **)from.data = from.context;
}

/* An idle fiber, or a new one that begins in `start`. Fibers are kept for good. */
emu_fiber *emu_fiber_take(void (*start)(emu_transfer));
void emu_fiber_give_back(emu_fiber *fiber);
/* Gives back one whose thread never ended, so that it begins in `start` again. */
void emu_fiber_abandon(emu_fiber *fiber, void (*start)(emu_transfer));

#endif
