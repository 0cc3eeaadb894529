#include "tools/cover/lines.h"

#include "base/memory.h"
#include "subject/lines.h"
#include "subject/nvcc_flags.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* The line of a model's call comes from one of these, and is no part of the subject. */
#define CALL_FILES "*.c|*--call|*--against"

enum { MOST_LINES = 1 << 24 }; /* #line can name any number */

static wc_counted_file *file_called(wc_coverage *coverage, const char *name) {
  char *path = realpath(name, NULL);
  if (!path)
    path = wc_strdup(name);
  size_t at = 0;
  while (at < coverage->count && strcmp(coverage->files[at].path, path) < 0)
    at++;
  if (at < coverage->count && strcmp(coverage->files[at].path, path) == 0) {
    free(path);
    return &coverage->files[at];
  }
  coverage->files = wc_resize(coverage->files, coverage->count + 1, sizeof *coverage->files);
  wc_counted_file *file = &coverage->files[at];
  memmove(file + 1, file, (coverage->count++ - at) * sizeof *file);
  *file = (wc_counted_file){.path = path};
  return file;
}

/* gcov derives most counts from others, so a thread that was stopped midway can make one negative.
 */
static uint64_t number(const json_t *object, const char *key) {
  const json_int_t value = json_integer_value(json_object_get(object, key));
  return value > 0 ? (uint64_t)value : 0;
}

static void *grow(void *items, size_t *count, size_t wanted, size_t size) {
  if (wanted <= *count)
    return items;
  char *larger = wc_resize(items, wanted, size);
  memset(larger + *count * size, 0, (wanted - *count) * size);
  *count = wanted;
  return larger;
}

static wc_counted_line *line_of(wc_counted_file *file, uint64_t at, wc_error *error) {
  if (at >= MOST_LINES) {
    wc_error_set(error, "%s has line numbers past the limit of %d", file->path, MOST_LINES);
    return NULL;
  }
  file->lines = grow(file->lines, &file->line_count, at + 1, sizeof *file->lines);
  file->lines[at].has_code = true;
  return &file->lines[at];
}

wc_counted_line *wc_coverage_line(wc_coverage *coverage, const char *path, uint64_t number,
                                  wc_error *error) {
  return line_of(file_called(coverage, path), number, error);
}

void wc_count_branch(wc_counted_line *line, size_t index, uint64_t count) {
  line->branches = grow(line->branches, &line->branch_count, index + 1, sizeof(uint64_t));
  line->branches[index] += count;
}

static bool is_throw(const json_t *branches, size_t index) {
  return json_is_true(json_object_get(json_array_get(branches, index), "throw"));
}

/* To gcov, a call that might throw is two branches: it returns, or it throws. The source has none.
 */
static void add_branches(wc_counted_line *line, const json_t *branches) {
  size_t kept = 0;
  for (size_t i = 0; i < json_array_size(branches); i++)
    if (!is_throw(branches, i) && !is_throw(branches, i + 1))
      wc_count_branch(line, kept++, number(json_array_get(branches, i), "count"));
}

static void add_function(wc_counted_file *file, const json_t *from) {
  const char *name = json_string_value(json_object_get(from, "name"));
  if (!name)
    return;
  size_t at = 0;
  while (at < file->function_count && strcmp(file->functions[at].name, name) != 0)
    at++;
  file->functions = grow(file->functions, &file->function_count, at + 1, sizeof *file->functions);
  wc_counted_function *function = &file->functions[at];
  if (!function->name)
    *function = (wc_counted_function){wc_strdup(name), (uint32_t)number(from, "start_line"), 0};
  function->count += number(from, "execution_count");
}

static bool add_file(wc_counted_file *file, const json_t *from, wc_error *error) {
  const json_t *lines = json_object_get(from, "lines");
  const json_t *functions = json_object_get(from, "functions");
  for (size_t i = 0; i < json_array_size(lines); i++) {
    const json_t *item = json_array_get(lines, i);
    /* A line may have no code but the clean-up after an exception, which gcov marks in this way. */
    if (!number(item, "count") && json_is_false(json_object_get(item, "unexecuted_block")))
      continue;
    wc_counted_line *line = line_of(file, number(item, "line_number"), error);
    if (!line)
      return false;
    line->count += number(item, "count");
    add_branches(line, json_object_get(item, "branches"));
  }
  for (size_t i = 0; i < json_array_size(functions); i++)
    add_function(file, json_array_get(functions, i));
  return true;
}

bool wc_coverage_add(wc_coverage *coverage, const wc_text *json, wc_error *error) {
  json_error_t problem = {.text = "it lists no files"};
  json_t *root = json_loadb(wc_text_str(json), json->length, 0, &problem);
  const json_t *files = json_object_get(root, "files");
  bool ok = json_is_array(files) || wc_refuse(error, "cannot read gcov's output: %s", problem.text);
  for (size_t i = 0; ok && i < json_array_size(files); i++) {
    const json_t *file = json_array_get(files, i);
    const char *name = json_string_value(json_object_get(file, "file"));
    if (name && wc_is_users_file(name) && !wc_matches_any(CALL_FILES, name))
      ok = add_file(file_called(coverage, name), file, error);
  }
  json_decref(root);
  return ok;
}

void wc_coverage_free(wc_coverage *coverage) {
  for (size_t f = 0; f < coverage->count; f++) {
    wc_counted_file *file = &coverage->files[f];
    for (size_t i = 0; i < file->line_count; i++)
      free(file->lines[i].branches);
    for (size_t i = 0; i < file->function_count; i++)
      free(file->functions[i].name);
    free(file->lines);
    free(file->functions);
    free(file->path);
  }
  free(coverage->files);
  *coverage = (wc_coverage){0};
}

wc_cover_totals wc_cover_count(const wc_counted_file *file, size_t first, size_t last) {
  wc_cover_totals totals = {0};
  for (size_t at = first; at <= last && at < file->line_count; at++) {
    const wc_counted_line *line = &file->lines[at];
    totals.lines += line->has_code;
    totals.reached += line->count > 0;
    totals.branches += line->branch_count;
    for (size_t i = 0; i < line->branch_count; i++)
      totals.taken += line->branches[i] > 0;
  }
  return totals;
}

static void write_functions(const wc_counted_file *file, wc_text *out) {
  size_t called = 0;
  for (size_t i = 0; i < file->function_count; i++)
    wc_text_printf(out, "FN:%" PRIu32 ",%s\n", file->functions[i].line, file->functions[i].name);
  for (size_t i = 0; i < file->function_count; i++) {
    wc_text_printf(out, "FNDA:%" PRIu64 ",%s\n", file->functions[i].count, file->functions[i].name);
    called += file->functions[i].count > 0;
  }
  wc_text_printf(out, "FNF:%zu\nFNH:%zu\n", file->function_count, called);
}

static void write_line(const wc_counted_line *line, size_t at, wc_text *out) {
  if (line->has_code)
    wc_text_printf(out, "DA:%zu,%" PRIu64 "\n", at, line->count);
  for (size_t i = 0; i < line->branch_count; i++)
    if (line->count)
      wc_text_printf(out, "BRDA:%zu,0,%zu,%" PRIu64 "\n", at, i, line->branches[i]);
    else
      wc_text_printf(out, "BRDA:%zu,0,%zu,-\n", at, i);
}

void wc_coverage_to_lcov(const wc_coverage *coverage, wc_text *out) {
  for (size_t f = 0; f < coverage->count; f++) {
    const wc_counted_file *file = &coverage->files[f];
    const wc_cover_totals totals = wc_cover_count(file, 1, SIZE_MAX);
    if (totals.lines == 0)
      continue;
    wc_text_printf(out, "TN:\nSF:");
    for (const char *at = file->path; *at; at++) /* the format cannot quote a line end */
      wc_text_add(out, *at == '\n' || *at == '\r' ? "?" : at, 1);
    wc_text_printf(out, "\n");
    write_functions(file, out);
    for (size_t at = 1; at < file->line_count; at++)
      write_line(&file->lines[at], at, out);
    wc_text_printf(out, "BRF:%zu\nBRH:%zu\nLF:%zu\nLH:%zu\nend_of_record\n", totals.branches,
                   totals.taken, totals.lines, totals.reached);
  }
}
