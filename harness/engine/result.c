#include "engine/result.h"

#include "base/memory.h"
#include "engine/mix.h"

#include <stdlib.h>

void wc_tally_add(wc_tally *tally, const wc_tally *more) {
  tally->checked += more->checked;
  tally->skipped += more->skipped;
  tally->nonempty += more->nonempty;
  tally->largest = wc_max(tally->largest, more->largest);
}

void wc_result_give_up(wc_result *result, const wc_outcome *outcome) {
  if (result->reason)
    return;
  result->reason = wc_strdup(outcome->message);
  result->users_error = outcome->verdict == WC_REJECTED || outcome->verdict == WC_PAIR_ERROR;
}

wc_status wc_result_status(const wc_result *result) {
  if (result->failure)
    return WC_STATUS_FAIL;
  return result->reason || result->tally.nonempty == 0 ? WC_STATUS_NOT_RUN : WC_STATUS_PASS;
}

const char *wc_status_name(wc_status status) {
  static const char *const names[] = {"pass", "fail", "not-run"};
  return names[status];
}

const char *wc_result_reason(const wc_result *result) {
  if (result->reason)
    return result->reason;
  return result->tally.skipped ? "the subject skipped every case that was not empty"
                               : "no case that was not empty has been checked";
}

wc_exit wc_result_exit(const wc_result *result) {
  const wc_status status = wc_result_status(result);
  if (status == WC_STATUS_NOT_RUN)
    return result->users_error ? WC_EXIT_USAGE : WC_EXIT_NOT_PROVEN;
  return status == WC_STATUS_FAIL ? WC_EXIT_FAULT : WC_EXIT_PASS;
}

void wc_result_free(wc_result *result) {
  wc_failure_free(result->failure);
  free(result->reason);
  free(result->case_file);
}
