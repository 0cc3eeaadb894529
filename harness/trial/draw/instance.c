#include "trial/draw/instance.h"

#include "base/mix.h"
#include "trial/draw/state.h"

enum {
  FRESH_ODDS_ON_EMU = 64,
  FRESH_ODDS_ON_GPU = 512, /* loading kernels there takes as long as hundreds of cases */
  /* A copy is never unloaded, so a long campaign would grow, and lose its workers and their state.
   */
  CASES_WITH_COPIES = 1000,
  MOST_MULTIPROCESSORS = 256
};

/* The instance of an ordinary case. It takes no number from the case's generator. */
static wc_reach by_chance(const wc_test *t) {
  static const uint32_t counts[] = {0, 0, 0, 0, 1, 3, 46, 132};
  const uint64_t odds = wc_on_gpu(t) ? FRESH_ODDS_ON_GPU : FRESH_ODDS_ON_EMU;
  const uint64_t random = wc_case_seed(t->setup, t->index, UINT64_MAX);
  if (t->index >= CASES_WITH_COPIES || random % odds)
    return (wc_reach){0};
  const uint32_t count = wc_on_gpu(t) ? 0 : counts[random / odds % WC_COUNT(counts)];
  return (wc_reach){.fresh = true, .multiprocessors = count, .patience = count ? 2 : 0};
}

static uint32_t resolve_multiprocessors(wc_test *t, uint32_t drawn) {
  static const char name[] = "multiprocessors";
  if (!drawn && !wc_case_setting(t->setup->overrides, name))
    return WC_USUAL_MULTIPROCESSORS;
  const uint64_t count = wc_resolve_number(t, name, WC_DRAW_INTEGER, WC_ROLE_MULTIPROCESSORS, 1,
                                           MOST_MULTIPROCESSORS, drawn);
  wc_shrink_toward(t, WC_USUAL_MULTIPROCESSORS);
  return t->slot->backend->set_multiprocessors ? (uint32_t)count : WC_USUAL_MULTIPROCESSORS;
}

wc_instance wc_draw_instance(wc_test *t) {
  const bool random =
      t->setup->mode.source == WC_SOURCE_RANDOM && !t->setup->shared_state->replacing;
  const wc_reach *reach = random ? wc_reach_of(t->setup->plan->backend, t->index) : NULL;
  const wc_reach drawn = reach ? *reach : (random ? by_chance(t) : (wc_reach){0});
  t->draw->reach = t->draw->first_attempt ? reach : NULL;
  t->setup->shared_state->patience =
      t->draw->first_attempt || drawn.multiprocessors ? drawn.patience : 0;
  t->draw->start = drawn.patience > 0 ? wc_thread_seconds() : 0;

  wc_instance instance = {.multiprocessors = resolve_multiprocessors(t, drawn.multiprocessors)};
  if (drawn.fresh || wc_case_setting(t->setup->overrides, "fresh")) {
    instance.fresh = wc_resolve_flag(t, "fresh", WC_ROLE_FRESH, drawn.fresh);
    wc_shrink_toward(t, instance.fresh); /* or the shrinker's own calls would hide the fault */
  }
  instance.fresh |= instance.multiprocessors != WC_USUAL_MULTIPROCESSORS;
  t->draw->fresh = instance.fresh;
  return instance;
}
