#include "emu/check/progress.h"

enum {
  QUIET_STEPS = 1 << 16,
  /* A thread may only seem to cycle while a neighbour counts for it, so the proof is repeated. */
  PROOFS = 3,
  VISITS_PER_ANCHOR = 4,
  /* A spin that counts its tries never repeats a state; it is given up on after this many. */
  FUTILE_SPINS = 1 << 24,
  SWAP_BYTES_PER_SPIN = 1024
};

emu_progress_state emu_progress;

static struct {
  uint64_t round, next_census, spins;
  uint32_t proofs;
} watch;

static uint64_t state_of(emu_thread_id thread, emu_site site) {
  return emu_actor.task->kernel.frontend->hash_thread(thread, site);
}

/* Brent's cycle search: the anchor moves on after twice as many steps each time. */
void emu_watch_step(emu_cycle_search *search, emu_thread_id thread, emu_site site,
                    uintptr_t address) {
  if (search->round != watch.round)
    *search = (emu_cycle_search){.round = watch.round};
  if (search->cyclic)
    return;
  if (search->site == site && search->address == address && search->visits++ < VISITS_PER_ANCHOR)
    search->cyclic = search->state && search->state == state_of(thread, site);
  if (search->steps++ == search->span) {
    search->span = 2 * search->span + 8;
    search->steps = search->visits = 0;
    search->site = site;
    search->address = address;
    search->state = state_of(thread, site);
  }
}

void emu_watch_spin(emu_cycle_search *search) {
  watch.spins++;
  search->polled = true;
}

bool emu_census_is_due(size_t swapped_bytes) {
  if (!emu_progress.watching) {
    emu_progress.watching = emu_actor.steps - emu_progress.last_at > QUIET_STEPS;
    watch.round++;
    watch.next_census = watch.spins = watch.proofs = 0;
    return false;
  }
  watch.spins += swapped_bytes / SWAP_BYTES_PER_SPIN;
  return emu_actor.steps >= watch.next_census;
}

void emu_census_add(emu_census *census, const emu_cycle_search *search, bool can_run) {
  const bool ran = search->round == watch.round;
  census->threads++;
  if (ran && search->cyclic)
    return;
  if (can_run) {
    census->unproven = true;
    census->working |= !ran || !search->polled;
  } else
    census->arrived |= ran;
}

bool emu_census_shows_livelock(const emu_census *census) {
  watch.next_census = emu_actor.steps + 4 * (uint64_t)census->threads + 1024;
  if (!census->working && watch.spins > FUTILE_SPINS)
    return true;
  if (census->unproven)
    return false;
  watch.round++;
  watch.proofs = census->arrived ? 0 : watch.proofs + 1;
  return watch.proofs == PROOFS;
}
