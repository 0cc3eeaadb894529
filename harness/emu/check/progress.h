/* The livelock checker, which tells a livelock from a long loop. After many steps in which no
 * thread ended, every step is watched until memory changes. If meanwhile each thread that runs
 * comes back to a state that it had before, registers and stack included, nothing can change again.
 */
#ifndef EMU_CHECK_PROGRESS_H
#define EMU_CHECK_PROGRESS_H

#include "emu/common/identity.h"

/* One thread's search for a state that repeats. It needs no initialising between blocks. */
typedef struct {
  uint64_t round, state, steps, span;
  emu_site site;
  uintptr_t address;
  uint32_t visits;
  bool cyclic, polled;
} emu_cycle_search;

typedef struct {
  bool watching;
  uint64_t last_at; /* in steps */
} emu_progress_state;

EMU_INTERNAL emu_progress_state emu_progress;

/* Something happened that no livelock does. */
static inline void emu_note_progress(void) {
  emu_progress = (emu_progress_state){.last_at = emu_actor.steps};
}

/* A step of a running thread, while `watching`. */
void emu_watch_step(emu_cycle_search *search, emu_thread_id thread, emu_site site,
                    uintptr_t address);
/* A running thread has polled in vain. */
void emu_watch_spin(emu_cycle_search *search);

/* Between turns, a census of the live threads is taken when this says so. `swapped_bytes` is the
 * shared memory that was switched for a turn of mere spinning. */
bool emu_census_is_due(size_t swapped_bytes);

typedef struct {
  uint32_t threads;
  bool unproven; /* a thread can run and has shown no cycle */
  bool working;  /* such a thread has not even polled */
  bool arrived;  /* a thread has run without a cycle, and waits now */
} emu_census;

void emu_census_add(emu_census *census, const emu_cycle_search *search, bool can_run);
bool emu_census_shows_livelock(const emu_census *census);

#endif
