#include "tools/cover/cover.h"

#include "base/files.h"
#include "base/process.h"
#include "tools/cover/counting.h"
#include "tools/cover/listing.h"
#include "tools/cover/ptx_counts.h"

#include <stdlib.h>
#include <string.h>

/* Whether the entry is the first of its library, or of a subject that has none. */
static bool is_first(const wc_entries *entries, const wc_entry *entry) {
  for (const wc_entry *other = entries->items; other < entry; other++)
    if (entry->library && other->library ? strcmp(entry->library, other->library) == 0
                                         : strcmp(entry->subject, other->subject) == 0)
      return false;
  return true;
}

static wc_exit collect(const wc_entries *entries, const char *folder, wc_coverage *coverage) {
  wc_exit code = WC_EXIT_PASS;
  wc_error error;
  bool has_ptx = false;
  for (size_t i = 0; i < entries->count && !wc_interrupted(); i++) {
    const wc_entry *entry = &entries->items[i];
    if (!is_first(entries, entry))
      continue;
    if (entry->skip_reason)
      printf("%s: not measured: %s\n", entry->subject, entry->skip_reason);
    else if (entry->frontend == WC_FRONTEND_PTX)
      has_ptx = true;
    else if (!wc_counting_collect(folder, entry->library, coverage, &error)) {
      wc_warn("%s was not measured: %s", entry->subject, error.text);
      code = WC_EXIT_NOT_PROVEN;
    }
  }
  if (!has_ptx)
    return code;
  puts("On the ptx front end only device code is counted, as the optimiser left it.");
  if (wc_collect_ptx_counts(folder, coverage, &error))
    return code;
  wc_warn("the PTX was not measured: %s", error.text);
  return WC_EXIT_NOT_PROVEN;
}

/* An empty file is written too, or an earlier one would stand for this run. */
static wc_exit save(const wc_coverage *coverage, const char *folder) {
  char *path = wc_format("%s/coverage.info", folder);
  wc_text text = {0};
  wc_error error;
  wc_coverage_to_lcov(coverage, &text);
  const bool saved = wc_write_file(path, wc_text_str(&text), text.length, &error);
  if (!saved)
    wc_warn("%s", error.text);
  wc_text_free(&text);
  free(path);
  return saved ? WC_EXIT_PASS : WC_EXIT_USAGE;
}

static wc_exit measure(wc_session *session, const char *folder) {
  const wc_exit ran = wc_session_run(session);
  if (ran == WC_EXIT_USAGE && session->plan.entries.count == 0)
    return ran;
  wc_coverage coverage = {0};
  putchar('\n');
  wc_exit code = wc_exit_worst(ran, collect(&session->plan.entries, folder, &coverage));
  if (coverage.count)
    wc_print_coverage(stdout, &coverage);
  if (coverage.count && ran == WC_EXIT_FAULT)
    puts("A fault ends its entry's cases, and a thread that it stops may blur its function's "
         "counts: fix it, then measure again.");
  if (session->config->out && !wc_interrupted())
    code = wc_exit_worst(code, save(&coverage, session->config->out));
  wc_coverage_free(&coverage);
  return code;
}

wc_exit wc_cover(wc_session *session) {
  if (session->backend == WC_USE_GPU)
    return wc_warn("cover measures on the emulator; leave out --backend gpu"), WC_EXIT_USAGE;
  session->backend = WC_USE_EMU;
  session->load.prefers_source = "it also counts host code";
  wc_error error;
  char *folder = wc_counting_begin(&session->load.build.emu, &error);
  if (!folder)
    wc_warn("%s", error.text);
  const wc_exit code = folder ? measure(session, folder) : WC_EXIT_NOT_PROVEN;
  wc_counting_end(&session->load.build.emu, folder);
  return code;
}
