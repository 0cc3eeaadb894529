/* Barrier objects in shared memory, which PTX calls mbarriers.
 *
 * A phase is complete once all its arrivals have come and no announced bytes are outstanding. The
 * copies that an mbarrier tracks land as late as they can: when a thread waits for the phase, and
 * they are all that it still lacks. Each call is made by the running thread. */
#ifndef EMU_CORE_MBARRIERS_H
#define EMU_CORE_MBARRIERS_H

#include "emu/core/async_copies.h"

typedef struct emu_mbarrier emu_mbarrier;

/* An `op` is a located write of the object's 8 bytes. A misuse is reported, and ends the kernel.
 */
void emu_mbarrier_init(const emu_mem_op *op, uint32_t count);
void emu_mbarrier_invalidate(const emu_mem_op *op);
/* The object for one of the calls below, or NULL after a misuse. */
emu_mbarrier *emu_mbarrier_use(const emu_mem_op *op);

typedef struct {
  uint32_t count;
  uint32_t order;   /* EMU_RELEASE, or 0 */
  bool drops;       /* later phases expect that many fewer */
  bool no_complete; /* it promises not to be the last */
} emu_mbarrier_arrival;

/* Returns the state before the arrival, for the next two functions. */
uint64_t emu_mbarrier_arrive(emu_mbarrier *barrier, emu_mbarrier_arrival arrival);
static inline uint32_t emu_parity_of_state(uint64_t state) { return (uint32_t)(state >> 63); }
static inline uint32_t emu_pending_of_state(uint64_t state) { return (uint32_t)state; }

/* Announces that many bytes, or if it is negative says that they have come. */
void emu_mbarrier_expect_bytes(emu_mbarrier *barrier, int64_t bytes);
/* The copy's bytes come when it lands. */
void emu_mbarrier_track_bulk_copy(emu_mbarrier *barrier, emu_copy_range copy, uint32_t bytes);
/* An arrival comes when the thread's copies so far have landed. If it is `extra`, the phase expects
 * one more for it. */
void emu_mbarrier_track_copies(emu_mbarrier *barrier, bool extra);

/* Whether the phase of that parity is complete. `order` is EMU_ACQUIRE, or 0. */
bool emu_mbarrier_test(emu_mbarrier *barrier, uint32_t parity, uint32_t order);

void emu_free_mbarriers(emu_block *block);

#endif
