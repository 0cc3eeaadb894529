#include "trial/run/execute.h"

#include "subject/user_pairs.h"
#include "trial/call/call.h"
#include "trial/call/history.h"
#include "trial/call/stopwatch.h"
#include "trial/draw/declare.h"
#include "trial/draw/draw.h"
#include "trial/frame/frame.h"
#include "trial/judge/judge.h"

#include <inttypes.h>
#include <stdio.h>

enum {
  ATTEMPTS = 32,     /* a skipped case is drawn again, so that skips do not use up the cases */
  LEAK_REPEATS = 64, /* a cache of fewer blocks than this is no leak */
  CALM_REPEATS = 3,  /* this many in a row without growth show that there is no leak */
  LEAK_MIB = 4096    /* the repeats stop early once they have leaked this much */
};

static void open_test(wc_test *t) {
  wc_draw_open(t);
  wc_frames_open(t);
  wc_judge_open(t);
  wc_calls_open(t);
}

static void run_pair(wc_test *t) {
  const wc_pair *pair = t->setup->entry->pair;
  wc_test_function *test = wc_pair_test(pair);
  if (!test)
    wc_end(t, WC_UNABLE, "cannot load %s again from the cache", wc_pair_file_of(pair)->source);
  test(t);
  wc_check_judged(t);
  if (wc_call_count(t) == 0)
    wc_end(t, WC_PAIR_ERROR, "the test never called the subject");
  wc_stopwatch_finish(t);
}

static void destroy_object(wc_test *t) {
  t->slot->backend->heap_fail(0);
  if (wc_has_object(t) && !t->outcome->fatal)
    wc_destroy(t);
}

static void close_test(wc_test *t) {
  t->slot->backend->heap_fail(0);
  if (t->outcome->fatal)
    return;
  wc_calls_close(t);
  wc_device_check(t, wc_slot_reset(t->slot), "freeing memory");
}

/* Returns how much the subject's device memory grew. */
static int64_t run_once(const wc_setup *setup, wc_slot *slot, uint64_t index, uint64_t attempt) {
  wc_shared_state *shared_state = setup->shared_state;
  wc_outcome *outcome = &shared_state->outcome;
  wc_record_clear(&shared_state->record);
  *outcome = (wc_outcome){.verdict = WC_PASSED};
  wc_shared_state_enter(shared_state, WC_PHASE_PAIR);
  wc_test t = {
      .setup = setup, .slot = slot, .outcome = outcome, .index = index, .attempt = attempt};
  if (!wc_run_guarded(&t, open_test))
    return 0;
  const int64_t balance = slot->backend->heap_balance();
  wc_run_guarded(&t, run_pair);
  wc_mention_left_error(&t);
  wc_run_guarded(&t, destroy_object);
  wc_run_guarded(&t, close_test);
  return slot->backend->heap_balance() - balance;
}

/* Memory that is kept is a leak only if the same case keeps adding to it. */
static void check_growth(const wc_setup *setup, wc_slot *slot, uint64_t index, uint64_t attempt) {
  wc_outcome *outcome = &setup->shared_state->outcome;
  int64_t grown = 0;
  uint32_t repeats = 0;
  for (uint32_t calm = 0; repeats < LEAK_REPEATS && (repeats < 4 || grown >> 20 < LEAK_MIB);) {
    const int64_t growth = run_once(setup, slot, index, attempt);
    calm = growth > 0 ? 0 : calm + 1;
    if (outcome->verdict != WC_PASSED || calm == CALM_REPEATS)
      return;
    grown += growth;
    repeats++;
  }
  if (grown < repeats)
    return;
  outcome->verdict = WC_FAILED;
  outcome->kind = WC_FAULT_LEAK;
  snprintf(outcome->message, sizeof outcome->message,
           "the subject's device memory keeps growing: by %" PRId64 " bytes in %" PRIu32
           " repeats of this case",
           grown, repeats);
}

void wc_execute(const wc_setup *setup, wc_slot *slot, uint64_t index) {
  wc_shared_state *shared_state = setup->shared_state;
  const uint64_t attempts = setup->mode.source == WC_SOURCE_RANDOM ? ATTEMPTS : 1;
  for (uint64_t attempt = 0; attempt < attempts; attempt++) {
    const int64_t growth = run_once(setup, slot, index, attempt);
    if (growth > 0 && shared_state->outcome.verdict == WC_PASSED &&
        setup->mode.purpose == WC_PURPOSE_CHECK)
      check_growth(setup, slot, index, attempt);
    if (shared_state->outcome.verdict != WC_SKIPPED)
      break;
    shared_state->tally.skipped++;
  }
  if (shared_state->outcome.verdict == WC_PASSED)
    wc_tally_case(&shared_state->tally, &shared_state->record);
}
