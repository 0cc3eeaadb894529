#include "trial/run/execute.h"

#include "subject/user_pairs.h"
#include "trial/call/call.h"
#include "trial/call/history.h"
#include "trial/call/stopwatch.h"
#include "trial/draw/declare.h"
#include "trial/draw/draw.h"
#include "trial/draw/instance.h"
#include "trial/draw/jitter.h"
#include "trial/frame/frame.h"
#include "trial/judge/judge.h"
#include "trial/judge/survey.h"
#include "trial/run/modules.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
  ATTEMPTS = 32,     /* a skipped case is drawn again, so that skips do not use up the cases */
  LEAK_REPEATS = 64, /* a cache of fewer blocks than this is no leak */
  LARGE_CASE = 3072, /* as many elements of 16 bytes fill 48 KiB of shared memory */
  CALM_REPEATS = 3,  /* this many in a row without growth show that there is no leak */
  LEAK_MIB = 4096    /* the repeats stop early once they have leaked this much */
};

/* One case, over all attempts at it and all its repeats. */
typedef struct {
  wc_setup setup; /* first, so that a test leads back here; its `code` may become `copy` */
  wc_slot *slot;
  uint64_t index, attempt;
  wc_loaded_entry copy;
  bool has_instance, needs_new_process;
} trial;

/* A worker that has finished no case asks for no successor, so that every worker gets some way. */
static void get_instance(wc_test *t, trial *self, wc_instance wanted) {
  wc_modules *modules = self->setup.modules;
  const size_t entry = (size_t)(self->setup.entry - self->setup.plan->entries.items);
  const bool usual = wanted.multiprocessors == WC_USUAL_MULTIPROCESSORS;
  const bool unused = modules->begun++ == 0;
  if (!wanted.fresh || (usual && unused))
    return;
  /* A host's function is fresh only in a new process, which costs thousands of cases. A campaign
   * pays that only where the sizes can reach a limit that an earlier call may have raised. */
  if (self->setup.entry->host_function && self->setup.mode.source == WC_SOURCE_RANDOM &&
      !modules->ran_large_case)
    return;
  if (!wc_modules_can_copy(modules, entry)) {
    self->needs_new_process = modules->ended > 0;
    if (self->needs_new_process)
      wc_end_now(t);
    if (usual)
      return;
  }
  if (!usual)
    t->slot->backend->set_multiprocessors(wanted.multiprocessors);
  wc_error error;
  wc_shared_state_enter(self->setup.shared_state, WC_PHASE_STARTING);
  if (!wc_modules_copy(modules, entry, &self->copy, &error))
    wc_end(t, WC_UNABLE, "cannot load the subject again: %.400s", error.text);
  wc_shared_state_enter(self->setup.shared_state, WC_PHASE_PAIR);
  self->setup.code = &self->copy;
}

static void choose_code(wc_test *t) {
  const wc_setup *setup = t->setup;
  t->code = setup->code;
  if (!(t->jitter = wc_draw_jitter(t)))
    return;
  wc_error error;
  wc_shared_state_enter(setup->shared_state, WC_PHASE_STARTING);
  t->code =
      wc_modules_get(setup->jittered, (size_t)(setup->entry - setup->plan->entries.items), &error);
  if (!t->code)
    wc_end(t, WC_UNABLE, "cannot load the subject with jitter; try --jitter off: %.400s",
           error.text);
  wc_shared_state_enter(setup->shared_state, WC_PHASE_PAIR);
}

static void open_test(wc_test *t) {
  trial *self = (trial *)t->setup;
  wc_draw_open(t);
  wc_frames_open(t);
  wc_judge_open(t);
  wc_calls_open(t);
  const wc_instance instance = wc_draw_instance(t);
  if (self->setup.modules && !self->has_instance)
    get_instance(t, self, instance);
  self->has_instance = true;
  choose_code(t);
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
static int64_t run_once(trial *self) {
  const wc_setup *setup = &self->setup;
  wc_slot *slot = self->slot;
  wc_shared_state *shared_state = setup->shared_state;
  wc_outcome *outcome = &shared_state->outcome;
  wc_record_clear(&shared_state->record);
  *outcome = (wc_outcome){.verdict = WC_PASSED};
  wc_shared_state_enter(shared_state, WC_PHASE_PAIR);
  wc_test t = {.setup = setup,
               .slot = slot,
               .outcome = outcome,
               .index = self->index,
               .attempt = self->attempt};
  if (!wc_run_guarded(&t, open_test))
    return 0;
  const int64_t balance = slot->backend->heap_balance();
  wc_run_guarded(&t, run_pair);
  wc_mention_left_error(&t);
  wc_run_guarded(&t, wc_survey_output);
  wc_run_guarded(&t, destroy_object);
  wc_run_guarded(&t, close_test);
  return slot->backend->heap_balance() - balance;
}

/* Memory that is kept is a leak only if the same case keeps adding to it. */
static void check_growth(trial *self) {
  wc_outcome *outcome = &self->setup.shared_state->outcome;
  int64_t grown = 0;
  uint32_t repeats = 0;
  for (uint32_t calm = 0; repeats < LEAK_REPEATS && (repeats < 4 || grown >> 20 < LEAK_MIB);) {
    const int64_t growth = run_once(self);
    calm = growth > 0 ? 0 : calm + 1;
    if (outcome->verdict != WC_PASSED || calm == CALM_REPEATS)
      return;
    grown += growth;
    repeats++;
  }
  if (grown < repeats || wc_is_suppressed(self->setup.plan, self->setup.entry, WC_FAULT_LEAK))
    return;
  outcome->verdict = WC_FAILED;
  outcome->kind = WC_FAULT_LEAK;
  snprintf(outcome->message, sizeof outcome->message,
           "the subject's device memory keeps growing: by %" PRId64 " bytes in %" PRIu32
           " repeats of this case",
           grown, repeats);
}

/* The time is the lesser of two, so that neither a busy machine nor a slow model adds to it. */
static void note_pace(const wc_setup *setup, double cpu_seconds) {
  wc_pace *pace = wc_pace_of(setup);
  const double seconds = fmin(setup->shared_state->longest_call, cpu_seconds);
  const uint32_t size = wc_size_class(setup->shared_state->record.size);
  if (pace && seconds > pace->seconds[size])
    pace->seconds[size] = seconds;
}

static void put_away_copy(const trial *self, int64_t kept_bytes) {
  const wc_backend *backend = self->slot->backend;
  self->setup.modules->kept_bytes += kept_bytes;
  if (backend->set_multiprocessors)
    backend->set_multiprocessors(WC_USUAL_MULTIPROCESSORS);
}

bool wc_execute(const wc_setup *setup, wc_slot *slot, uint64_t index) {
  wc_shared_state *shared_state = setup->shared_state;
  const uint64_t attempts = setup->mode.source == WC_SOURCE_RANDOM ? ATTEMPTS : 1;
  const int64_t balance = slot->backend->heap_balance();
  const double start = wc_thread_seconds();
  trial self = {.setup = *setup, .slot = slot, .index = index};
  self.attempt = shared_state->replacing;
  shared_state->longest_call = 0;
  for (; self.attempt < attempts; self.attempt++) {
    const int64_t growth = run_once(&self);
    if (self.needs_new_process)
      return false;
    if (growth > 0 && shared_state->outcome.verdict == WC_PASSED &&
        setup->mode.purpose == WC_PURPOSE_CHECK && !shared_state->record.guards_only)
      check_growth(&self);
    if (shared_state->outcome.verdict != WC_SKIPPED)
      break;
    wc_tally_skip(&shared_state->tally, &shared_state->record);
  }
  shared_state->replacing = false;
  if (self.copy.module)
    put_away_copy(&self, slot->backend->heap_balance() - balance);
  if (setup->modules)
    setup->modules->ended++;
  if (setup->modules && shared_state->record.size >= LARGE_CASE)
    setup->modules->ran_large_case = true;
  if (shared_state->outcome.verdict == WC_PASSED) {
    wc_tally_case(&shared_state->tally, &shared_state->record);
    note_pace(setup, wc_thread_seconds() - start);
  }
  return true;
}
