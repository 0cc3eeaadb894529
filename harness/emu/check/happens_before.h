/* Asking whether an earlier access happens before the running thread's next; order.h has the rules.
 */
#ifndef EMU_CHECK_HAPPENS_BEFORE_H
#define EMU_CHECK_HAPPENS_BEFORE_H

#include "emu/check/order.h"

typedef enum {
  EMU_UNORDERED,
  EMU_LENIENTLY_ORDERED, /* on today's GPUs, but not by the memory model */
  EMU_ORDERED
} emu_ordering;

/* For an access that is not clearly ordered. Unless `strictly`, the second answer is never given.
 */
emu_ordering emu_ordering_of(const emu_past_access *access, bool strictly);

/* Whether the running thread has read a sync write that the writer's side made after `write`, as
 * far as one number can tell. */
bool emu_is_linked(const emu_past_access *write);
/* Whether such a link is all that an unordered write has: it lacks a fence, and not a flag. */
bool emu_lacks_only_fence(const emu_past_access *write);

/* ---- Programmatic dependent launch: a kernel starts before the one ahead of it has ended. ---- */

/* The running thread waits for that kernel. */
void emu_order_await_primary(void);
/* The running thread lets the kernel behind its own start. */
void emu_order_trigger(void);
/* A block that has not triggered the next kernel does so when it ends. */
void emu_order_trigger_by_ending(const emu_block_order *block);
/* Whether the running kernel may have started before `task` ended. */
bool emu_overlaps(const emu_task *task);

#endif
