#include "trial/judge/judge.h"

#include "trial/frame/frame.h"
#include "trial/frame/reads.h"
#include "trial/judge/state.h"

void wc_judge_open(wc_test *t) { t->judge = wc_alloc(t, 1, sizeof *t->judge); }

void wc_check_judged(wc_test *t) {
  const wc_output_use outputs = wc_outputs_used(t);
  const wc_purpose purpose = t->setup->mode.purpose;
  t->setup->shared_state->record.vacuous = outputs.exist && !outputs.elements_read;
  wc_note_reads(t);
  if (wc_failed(t))
    return;
  if (outputs.exist && !outputs.read && purpose != WC_PURPOSE_TIME_CALL)
    wc_end(t, WC_PAIR_ERROR,
           "the test looks at no output, so it would pass any subject; compare "
           "one, or call wc_skip for a case that it cannot judge");
  if (purpose == WC_PURPOSE_SHOW && !t->judge->shown)
    wc_end(t, WC_PAIR_ERROR, "the result is right, but the test prints none; call wc_show");
}
