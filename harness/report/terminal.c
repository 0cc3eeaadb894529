#include "report/terminal.h"

#include "base/scalar.h"
#include "report/describe.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INDENT "      "

static const double terminal_period = 0.1, plain_period = 30;

static void print_lines(FILE *stream, const char *heading, const wc_strings *lines) {
  for (size_t i = 0; i < lines->count; i++)
    fprintf(stream, INDENT "%s%s\n", heading, lines->items[i]);
}

static void print_failure(FILE *stream, const wc_plan *plan, const wc_failure *failure,
                          const char *replay) {
  const wc_entry *entry = &plan->entries.items[failure->entry];
  wc_description description = wc_describe(plan, failure);
  fprintf(stream, "FAIL  %s  %s  %s\n", entry->name, entry->subject, wc_fault_name(failure->kind));
  print_lines(stream, "", &description.what);
  print_lines(stream, "", &description.places);
  const wc_number_text first = wc_count_format(failure->first_size);
  const wc_number_text runs = wc_count_format(failure->runs);
  if (failure->runs && (failure->context_is_least || failure->record.size < failure->first_size))
    fprintf(stream, INDENT "smallest case: %s   (from n=%s in %s runs)\n", description.smallest,
            first.text, runs.text);
  else
    fprintf(stream, INDENT "case: %s\n", description.smallest);
  print_lines(stream, "  ", &description.story);
  print_lines(stream, "it needs ", &description.needs);
  if (description.rate)
    fprintf(stream, INDENT "%s\n", description.rate);
  if (replay)
    fprintf(stream, INDENT "replay: %s\n", replay);
  wc_description_free(&description);
}

void wc_print_result(FILE *stream, const wc_plan *plan, size_t index, const wc_result *result,
                     const char *replay) {
  const wc_entry *entry = &plan->entries.items[index];
  const wc_tally *tally = &result->tally;
  const wc_number_text cases = wc_count_format(tally->checked);
  const wc_number_text largest = wc_count_format(tally->largest);
  const wc_number_text skipped = wc_count_format(tally->skipped);
  const wc_status status = wc_result_status(result);
  if (status == WC_STATUS_FAIL)
    print_failure(stream, plan, result->failure, replay);
  else {
    if (status == WC_STATUS_PASS)
      fprintf(stream, "pass  %s  %s  %s case%s, n up to %s", entry->name, entry->subject,
              cases.text, tally->checked == 1 ? "" : "s", largest.text);
    else
      fprintf(stream, "NOT RUN  %s  %s  %s", entry->name, entry->subject, wc_result_reason(result));
    fprintf(stream, tally->skipped ? ", %s skipped\n" : "\n", skipped.text);
  }
  fflush(stream);
}

static uint64_t count_cases(const wc_plan *plan, const wc_result *results) {
  uint64_t cases = 0;
  for (size_t i = 0; i < plan->entries.count; i++)
    cases += results[i].tally.checked;
  return cases;
}

void wc_print_summary(const wc_plan *plan, const wc_result *results, double seconds) {
  size_t counts[3] = {0};
  for (size_t i = 0; i < plan->entries.count; i++)
    counts[wc_result_status(&results[i])]++;
  const uint64_t total = count_cases(plan, results);
  const wc_number_text cases = wc_count_format(total);
  const wc_number_text rate = wc_count_format((uint64_t)((double)total / (seconds + 1e-9)));
  printf("%zu passed, %zu failed, %zu not run: %s cases in %.1f s (%s/s) on %s\n",
         counts[WC_STATUS_PASS], counts[WC_STATUS_FAIL], counts[WC_STATUS_NOT_RUN], cases.text,
         seconds, rate.text, plan->backend == WC_BACKEND_GPU ? "the GPU" : "the emulator");
}

static bool is_terminal(void) {
  const char *kind = getenv("TERM");
  return isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

void wc_progress_show(wc_progress *progress, const wc_plan *plan, const wc_result *results,
                      size_t finished, const char *activity) {
  const double now = wc_now(), quiet = now - progress->shown;
  if (quiet < terminal_period || (quiet < plain_period && !is_terminal()))
    return;
  progress->shown = now;
  progress->on_screen = is_terminal();
  const wc_number_text cases = wc_count_format(count_cases(plan, results));
  fprintf(stderr, "%s%s: %zu of %zu entries done, %s cases, %.0f s%s",
          progress->on_screen ? "\r" : "", activity, finished, plan->entries.count, cases.text,
          now - progress->start, progress->on_screen ? "\033[K" : "\n");
}

void wc_progress_clear(wc_progress *progress) {
  if (progress->on_screen)
    fputs("\r\033[K", stderr);
  progress->on_screen = false;
}
