/* How often each line and branch of some source files ran. */
#ifndef WC_TOOLS_COVER_LINES_H
#define WC_TOOLS_COVER_LINES_H

#include "base/text.h"

#include <stdint.h>

/* The counts of a template's instances add up, branch by branch. */
typedef struct {
  bool has_code;
  uint64_t count;
  size_t branch_count;
  uint64_t *branches;
} wc_counted_line;

typedef struct {
  char *name; /* as the linker knows it */
  uint32_t line;
  uint64_t count;
} wc_counted_function;

typedef struct {
  char *path;             /* absolute, without links */
  wc_counted_line *lines; /* by number, so the first is unused */
  size_t line_count;
  wc_counted_function *functions;
  size_t function_count;
} wc_counted_file;

/* A zeroed one is empty. The files are sorted by path. */
typedef struct {
  wc_counted_file *files;
  size_t count;
} wc_coverage;

typedef struct {
  size_t lines, reached, branches, taken;
} wc_cover_totals;

/* Adds what `gcov --json-format --branch-probabilities` printed about the user's own files. */
bool wc_coverage_add(wc_coverage *coverage, const wc_text *json, wc_error *error);
/* Marks a line as one with code, and returns it until the next is asked for. NULL past the limit.
 */
wc_counted_line *wc_coverage_line(wc_coverage *coverage, const char *path, uint64_t number,
                                  wc_error *error);
void wc_count_branch(wc_counted_line *line, size_t index, uint64_t count);
void wc_coverage_free(wc_coverage *coverage);

/* Of lines `first` to `last`, as far as the file has them. */
wc_cover_totals wc_cover_count(const wc_counted_file *file, size_t first, size_t last);

/* As a tracefile for lcov and genhtml. */
void wc_coverage_to_lcov(const wc_coverage *coverage, wc_text *out);

#endif
