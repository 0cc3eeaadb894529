#include "trial/run/execute.h"

#include "base/mix.h"
#include "device/heap.h"
#include "trial/call/invoke.h"
#include "trial/call/stopwatch.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
  ATTEMPTS = 32,     /* a skipped case is drawn again, so that skips do not use up the cases */
  LEAK_REPEATS = 64, /* a cache of fewer blocks than this is no leak */
  CALM_REPEATS = 3,
  LEAK_MIB = 4096
};

wc_type wc_entry_type(const wc_test *t) {
  return t->setup->entry->suffix ? t->setup->entry->suffix->type : WC_U64;
}

const char *wc_entry_suffix(const wc_test *t) {
  return t->setup->entry->suffix ? t->setup->entry->suffix->name : "";
}

const wc_traits *wc_entry_traits(const wc_test *t) { return &t->setup->entry->traits; }

wc_function wc_entry_function(const wc_test *t, size_t index) {
  return index < WC_MAX_FUNCTIONS ? t->setup->code->functions[index] : NULL;
}

static uint64_t case_seed(const wc_setup *setup, uint64_t index, uint64_t attempt) {
  uint64_t seed = wc_mix(setup->plan->seed);
  for (const char *letter = setup->entry->name; *letter; letter++)
    seed = wc_mix(seed ^ (uint8_t)*letter);
  return wc_mix(wc_mix(seed ^ index) ^ attempt);
}

static void guarded(wc_test *t, void (*step)(wc_test *)) {
  if (setjmp(t->end) == 0)
    step(t);
}

static void run_pair(wc_test *t) {
  t->setup->entry->pair->test(t);
  if (t->calls == 0)
    wc_end(t, WC_PAIR_ERROR, "the test never called the subject");
  wc_stopwatch_finish(t);
}

static void destroy_object(wc_test *t) {
  wc_heap_fail(0);
  if (t->history.alive && !t->outcome->fatal)
    wc_destroy(t);
}

static void all_aligned_up(wc_test *t) {
  wc_heap_fail(0);
  if (t->outcome->fatal)
    return;
  if (t->outcome->verdict != WC_PASSED && t->frame) /* the test may have left work queued */
    wc_device_check(t, t->slot->backend->wait(t->frame->stream), "waiting for the call");
  wc_release_graph(t);
  wc_device_check(t, wc_slot_reset(t->slot), "freeing memory");
}

/* Returns how much the subject's device memory grew. */
static int64_t run_once(const wc_setup *setup, wc_slot *slot, uint64_t index, uint64_t attempt) {
  wc_shared_state *shared_state = setup->shared_state;
  wc_outcome *outcome = &shared_state->outcome;
  shared_state->record.size = shared_state->record.draw_count = shared_state->record.array_count =
      0;
  shared_state->record.own_bytes = 0;
  shared_state->record.vacuous = false;
  shared_state->record.call_log[0] = '\0';
  *outcome = (wc_outcome){.verdict = WC_PASSED};
  wc_shared_state_enter(shared_state, WC_PHASE_PAIR);
  wc_test t = {.setup = setup,
               .slot = slot,
               .outcome = outcome,
               .index = index,
               .random = case_seed(setup, index, attempt),
               .first_attempt = attempt == 0 && setup->mode.source == WC_SOURCE_RANDOM};
  t.all_aligned = wc_one_in(&t, 3);
  const int64_t balance = wc_heap_balance();
  guarded(&t, run_pair);
  if (outcome->verdict == WC_FAILED && !outcome->message[0] && t.left_error)
    snprintf(outcome->message, sizeof outcome->message,
             "the call returned success, but left %s unread",
             slot->backend->error_name(t.left_error));
  guarded(&t, destroy_object);
  guarded(&t, all_aligned_up);
  return wc_heap_balance() - balance;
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
