#include "trial/draw/jitter.h"

#include "base/mix.h"
#include "trial/draw/state.h"

enum { ONE_CASE_IN = 4 };

/* It takes no number from the case's generator, so the other draws are the same without jitter. */
static uint64_t propose(const wc_test *t) {
  const uint64_t random = wc_case_seed(t->setup, t->index, UINT64_MAX - 1);
  const bool chosen = t->setup->plan->jitter == WC_JITTER_ALWAYS || random % ONE_CASE_IN == 0;
  return chosen && t->setup->mode.source == WC_SOURCE_RANDOM ? wc_max(random >> 32, 1) : 0;
}

uint64_t wc_draw_jitter(wc_test *t) {
  const wc_setup *setup = t->setup;
  const bool possible = setup->jittered && setup->entry->jittered_library &&
                        !setup->plan->plain_memory && !t->draw->fresh;
  /* A size that comes only once is for the kernel as it was compiled. */
  uint64_t seed = possible && !t->draw->reach ? propose(t) : 0;
  if (seed || wc_case_setting(setup->overrides, WC_JITTER_DRAW))
    seed =
        wc_resolve_number(t, WC_JITTER_DRAW, WC_DRAW_INTEGER, WC_ROLE_JITTER, 0, UINT32_MAX, seed);
  return possible ? seed : 0;
}
