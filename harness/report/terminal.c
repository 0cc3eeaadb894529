#include "report/terminal.h"

#include "report/caveats.h"
#include "report/escape.h"
#include "report/tree.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INDENT "      "

static const double terminal_period = 0.1, plain_period = 30;

void wc_print_line(FILE *stream, const char *heading, const char *raw) {
  wc_text line = {0};
  wc_add_visible(&line, raw);
  const char *text = wc_text_str(&line);
  const bool obeyed = strncmp(text + strspn(text, " "), "::", 2) == 0; /* by a CI runner */
  fprintf(stream, "%s%s%s\n", heading, obeyed ? "\\" : "", text);
  wc_text_free(&line);
}

void wc_print_result(FILE *stream, const json_t *result, const char *replay) {
  const wc_number_text cases = wc_count_text_at(result, "cases");
  const wc_number_text largest = wc_count_text_at(result, "largest_n");
  const wc_number_text skipped = wc_count_text_at(result, "skipped");
  const bool failed = wc_text_is(result, "status", "fail");
  const bool passed = wc_text_is(result, "status", "pass");
  wc_text head = {0};
  wc_strings lines = {0};
  wc_text_printf(&head, "%s  %s  ", wc_text_at(result, "entry"), wc_text_at(result, "subject"));
  if (failed) {
    wc_text_printf(&head, "%s", wc_text_at(json_object_get(result, "failure"), "kind"));
    wc_tell_failure(result, &lines);
  } else if (passed)
    wc_text_printf(&head, "%s case%s, n up to %s", cases.text,
                   wc_count_at(result, "cases") == 1 ? "" : "s", largest.text);
  else
    wc_text_printf(&head, "%s", wc_text_at(result, "reason"));
  wc_tell_caveats(result, &lines);
  if (!failed && wc_count_at(result, "skipped"))
    wc_text_printf(&head, ", %s skipped", skipped.text);
  wc_print_line(stream, failed ? "FAIL  " : (passed ? "pass  " : "NOT RUN  "), head.data);
  for (size_t i = 0; i < lines.count; i++)
    wc_print_line(stream, INDENT, lines.items[i]);
  if (failed && replay && *replay)
    wc_print_line(stream, INDENT "replay: ", replay);
  fflush(stream);
  wc_text_free(&head);
  wc_strings_free(&lines);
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

void wc_progress_print(wc_progress *progress, const char *format, ...) {
  const double now = wc_now(), quiet = now - progress->shown;
  if (quiet < terminal_period || (quiet < plain_period && !is_terminal()))
    return;
  progress->shown = now;
  progress->on_screen = is_terminal();
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s%s, %.0f s%s", progress->on_screen ? "\r" : "", line, now - progress->start,
          progress->on_screen ? "\033[K" : "\n");
}

void wc_progress_show(wc_progress *progress, const wc_plan *plan, const wc_result *results,
                      size_t finished, const char *activity) {
  if (wc_now() - progress->shown < terminal_period)
    return;
  const wc_number_text cases = wc_count_format(count_cases(plan, results));
  wc_progress_print(progress, "%s: %zu of %zu entries done, %s cases", activity, finished,
                    plan->entries.count, cases.text);
}

void wc_progress_clear(wc_progress *progress) {
  if (progress->on_screen)
    fputs("\r\033[K", stderr);
  progress->on_screen = false;
}
