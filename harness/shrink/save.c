#include "shrink/save.h"

#include "base/memory.h"
#include "base/mix.h"
#include "subject/user_pairs.h"

#include <stdlib.h>

enum { MOST_RUNS = 1000, EXPECTED_FAILURES = 20 };

/* A failure that comes and goes gets enough runs that a replay is very unlikely to miss it. */
static uint32_t runs_needed(const wc_failure *failure) {
  if (failure->seen == failure->tries)
    return 1;
  if (failure->seen == 0)
    return MOST_RUNS;
  return (uint32_t)wc_min(EXPECTED_FAILURES * (uint64_t)failure->tries / failure->seen, MOST_RUNS);
}

bool wc_failure_save(const char *folder, const wc_plan *plan, const wc_failure *failure,
                     const wc_build_options *build, const char *traits, char **name,
                     wc_error *error) {
  wc_entry *entries = plan->entries.items;
  /* It borrows the subject, the flags and the calls, so it is not freed as a whole. */
  wc_saved_case saved = {.subject = entries[failure->entry].subject,
                         .backend = wc_strdup(wc_backend_name(plan->backend)),
                         .traits = wc_strdup(traits ? traits : ""),
                         .tool = wc_strdup(failure->tool),
                         .kind = wc_fault_name(failure->kind),
                         .preprocessor = build->preprocessor,
                         .strict = plan->strict,
                         .shrunk = failure->context_is_least,
                         .runs = runs_needed(failure)};
  if (entries[failure->entry].frontend != WC_FRONTEND_AUTO)
    saved.frontend = wc_strdup(wc_frontend_name(entries[failure->entry].frontend));
  /* All pair files are named, since a subject loads only if each of its entry points has a pair. */
  for (const wc_pair_file *file; (file = wc_pair_file_at(saved.pairs.count));) {
    wc_strings_add(&saved.pairs, file->source);
    wc_strings_add_all(&saved.directives, &file->settings);
  }
  for (size_t i = 0; i < failure->before_count; i++)
    saved.calls[saved.call_count++] =
        (wc_saved_call){entries[failure->before[i].entry].name, failure->before[i].c};
  saved.calls[saved.call_count++] = (wc_saved_call){entries[failure->entry].name, failure->c};
  const bool written = wc_case_file_save(folder, &saved, name, error);
  free(saved.backend);
  free(saved.frontend);
  free(saved.traits);
  free(saved.tool);
  wc_strings_free(&saved.pairs);
  wc_strings_free(&saved.directives);
  return written;
}
