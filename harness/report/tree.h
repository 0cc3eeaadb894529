/* Reading a report's JSON tree, from which every other form of it is made. The tree may come from a
 * file of any age, so what is absent or of another type reads as "", 0 or an empty list. */
#ifndef WC_REPORT_TREE_H
#define WC_REPORT_TREE_H

#include "base/json.h"

#include "base/scalar.h"

#define WC_EACH(item, array)                                                                       \
  for (size_t item##_at = 0, item##_end = json_array_size(array); item##_at < item##_end;          \
       item##_at++)                                                                                \
    for (json_t * (item) = json_array_get(array, item##_at); item; (item) = NULL)

const char *wc_text_of(const json_t *value) __attribute__((returns_nonnull));
const char *wc_text_at(const json_t *object, const char *key) __attribute__((returns_nonnull));
bool wc_text_is(const json_t *object, const char *key, const char *text);
uint64_t wc_count_at(const json_t *object, const char *key);
/* With thousands separators. */
wc_number_text wc_count_text_at(const json_t *object, const char *key);
double wc_real_at(const json_t *object, const char *key);
bool wc_flag_at(const json_t *object, const char *key);
void wc_add_joined(wc_text *text, const json_t *texts, const char *separator);
/* Takes over `value`, and appends it unless the array has its equal. */
void wc_add_once(json_t *array, json_t *value);

typedef struct {
  size_t passed, failed, not_run;
  uint64_t cases;
  wc_exit code;
  const char *word; /* "Passed", "Failed", "Could not check" or "Not proven" */
  char text[160];   /* "3 passed, 1 failed, 0 not run: 1,204 cases" */
} wc_totals;

wc_totals wc_totals_of(const json_t *report);
/* Whether the verdict has a cause that no entry shows, such as a subject that does not compile. */
bool wc_run_is_at_fault(const json_t *report);

/* The run's problems that belong to no entry: incomplete shards, then warnings. */
void wc_tell_problems(const json_t *report, wc_strings *lines);
/* A failing result as lines of plain text, without a heading and without the replay command. */
void wc_tell_failure(const json_t *result, wc_strings *lines);
/* Any result that did not pass: its reason, or its failure with the replay command. */
void wc_tell_result(const json_t *result, wc_strings *lines);
/* "smallest case" if shrinking made progress, and otherwise "case". */
const char *wc_case_heading(const json_t *failure);
/* NULL if it fails every time. The caller frees it. */
char *wc_failure_rate(const json_t *failure);

#endif
