/* Stacks for threads, switched by Boost.Context. */
#ifndef WC_EMU_FIBERS_H
#define WC_EMU_FIBERS_H

#include "emu/runtime/machine.h"

/* An odd number of pages with its stack, or all stacks would compete for a few TLB sets. */
enum { WC_STACK_GUARD = 68 * 1024 };

typedef struct {
  void *context, *data;
} wc_transfer;

wc_transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t bytes, void (*start)(wc_transfer));

/* Goes on at `to`. The other side stores into `*save` where this one is to go on. */
WC_HOT void wc_switch(void **save, void *to) {
  const wc_transfer from = jump_fcontext(to, (void *)save);
  *(void **)from.data = from.context;
}

/* An idle fiber, or a new one that begins in `start`. Fibers are kept for good. */
wc_fiber *wc_fiber_take(void (*start)(wc_transfer));
void wc_fiber_give_back(wc_fiber *fiber);

#endif
