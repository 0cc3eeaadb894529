#include "shrink/shrinker.h"

#include "base/process.h"

bool wc_shrink_may_go_on(const wc_shrinker *s) {
  return wc_now() < s->deadline && !wc_interrupted();
}

bool wc_shrink_try(wc_shrinker *s, wc_case *candidate) {
  bool fails = false;
  for (uint32_t i = 0; !fails && i < s->repeats && wc_shrink_may_go_on(s); i++) {
    if (s->fresh)
      wc_worker_refresh(s->worker);
    const wc_shared_state *shared_state =
        wc_failure_run(s->failure, s->worker, WC_MODE_SHRINK, candidate);
    fails = shared_state->outcome.verdict == WC_FAILED &&
            shared_state->outcome.kind == s->failure->outcome.kind;
    if (fails)
      wc_failure_adopt(s->failure, shared_state, candidate);
    else if (shared_state->outcome.verdict != WC_PASSED)
      break;
  }
  wc_case_free(candidate);
  s->adopted += fails;
  return fails;
}
