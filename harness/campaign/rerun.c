#include "campaign/rerun.h"

#include "base/memory.h"
#include "campaign/sanitize.h"
#include "campaign/unused_names.h"
#include "shrink/explain.h"

enum { RATE_RUNS = 20 };

void wc_rerun(wc_worker *worker, const wc_saved_case *saved, const size_t *places,
              wc_result *result) {
  const size_t last = saved->call_count - 1;
  const wc_case *overrides = &saved->calls[last].c;
  wc_failure *failure = wc_zalloc(1, sizeof *failure);
  failure->entry = places[0];
  failure->device = worker->options.device;
  for (size_t i = 0; i < last; i++)
    failure->before[failure->before_count++] =
        (wc_before_case){places[last - i], wc_case_copy(&saved->calls[i].c)};
  while (failure->tries < saved->runs && !(failure->seen && failure->tries >= RATE_RUNS)) {
    const wc_shared_state *shared_state = wc_failure_run(failure, worker, WC_MODE_EXACT, overrides);
    if (failure->tries++ == 0)
      wc_warn_of_unused_names(&saved->calls[last], shared_state);
    wc_tally_single(&result->tally, &shared_state->record);
    if (shared_state->outcome.verdict == WC_FAILED) {
      wc_failure_adopt(failure, shared_state, overrides);
      failure->seen++;
    } else if (shared_state->outcome.verdict != WC_PASSED) {
      result->tally = (wc_tally){.skipped = shared_state->outcome.verdict == WC_SKIPPED};
      wc_result_give_up_at(result, &worker->plan->entries.items[failure->entry],
                           &shared_state->outcome);
      /* A rejected case is not the user's error here, since a trait may rule it out. */
      result->users_error = shared_state->outcome.verdict == WC_PAIR_ERROR;
      break;
    }
  }
  failure->first_size = failure->record.size;
  failure->context_is_least = saved->shrunk;
  failure->runs = 0;
  if (failure->seen) {
    wc_explain(failure, worker);
    result->failure = failure;
  } else
    wc_failure_free(failure);
  if (wc_result_status(result) == WC_STATUS_PASS && saved->tool[0] &&
      worker->plan->backend == WC_BACKEND_GPU)
    wc_sanitize_case(worker->plan, places[0], overrides, saved->tool, result);
}
