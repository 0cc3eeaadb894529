#include "campaign/result.h"

#include "base/memory.h"
#include "base/mix.h"
#include "subject/lines.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t wc_cases_up_to(uint64_t checked, uint64_t index, uint64_t shard, uint64_t shards) {
  return index < shard ? 0 : wc_min(checked, (index - shard) / shards + 1);
}

void wc_result_give_up(wc_result *result, const wc_outcome *outcome) {
  if (result->reason)
    return;
  result->reason = wc_strdup(outcome->message);
  result->users_error = outcome->verdict == WC_REJECTED || outcome->verdict == WC_PAIR_ERROR;
}

void wc_result_give_up_at(wc_result *result, const wc_entry *entry, const wc_outcome *outcome) {
  char *file = NULL;
  uint32_t line = 0;
  const bool is_first = !result->reason;
  wc_result_give_up(result, outcome);
  if (!is_first || outcome->verdict != WC_UNABLE || !outcome->place_count ||
      !wc_place_line(entry->library, &outcome->places[0], &file, &line))
    return;
  wc_text reason = {0};
  wc_text_printf(&reason, "%s:%u: %s", file, line, outcome->message);
  if (outcome->places[0].site.chain[0])
    wc_text_printf(&reason, " (%s)", outcome->places[0].site.chain);
  if (entry->frontend == WC_FRONTEND_SOURCE && outcome->places[0].site.on_device)
    wc_text_printf(&reason, "; " WC_TRY_PTX);
  free(result->reason);
  result->reason = reason.data;
  free(file);
}

void wc_result_check_size(wc_result *result, bool cut_short) {
  const wc_tally *tally = &result->tally;
  if (result->failure || result->reason || tally->largest > WC_SMALL_SIZE)
    return;
  const bool allowed = wc_max(tally->largest_allowed, tally->largest_skipped) > WC_SMALL_SIZE;
  if (tally->too_slow && (allowed || tally->nonempty == 0))
    result->reason = wc_strdup(
        WC_ALL_SMALL ", as the subject is too slow; raise --timeout, or give it the trait max-n");
  else if (tally->nonempty && tally->largest_skipped > WC_SMALL_SIZE)
    result->reason =
        wc_format(WC_ALL_SMALL ", as larger ones were skipped; if that is the subject's limit, "
                               "give it the trait max-n (n up to %" PRIu64 " passed)",
                  tally->largest);
  else if (tally->nonempty && allowed && cut_short)
    result->reason = wc_strdup(WC_ALL_SMALL " before --time ended");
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
  return result->tally.skipped ? WC_ALL_SKIPPED : WC_ALL_EMPTY;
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
  wc_strings_free(&result->replay);
}
