#include "tools/cover/ptx_counts.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/mix.h"
#include "emu/counts.h"
#include "subject/cache.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

/* One source line within one function. */
typedef struct {
  const char *path;
  uint64_t line;
  uint64_t threads; /* that executed its busiest instruction */
  size_t branches;  /* read so far */
} line_in_function;

typedef struct {
  line_in_function *items;
  size_t count;
} function_lines;

static line_in_function *find_line(function_lines *lines, const char *path, uint64_t line) {
  for (size_t i = lines->count; i-- > 0;)
    if (lines->items[i].line == line && strcmp(lines->items[i].path, path) == 0)
      return &lines->items[i];
  lines->items = wc_resize(lines->items, lines->count + 1, sizeof *lines->items);
  lines->items[lines->count] = (line_in_function){.path = path, .line = line};
  return &lines->items[lines->count++];
}

static bool end_function(wc_coverage *coverage, function_lines *lines, wc_error *error) {
  for (const line_in_function *item = lines->items; lines->count; lines->count--, item++) {
    wc_counted_line *line = wc_coverage_line(coverage, item->path, item->line, error);
    if (!line)
      return false;
    line->count += item->threads;
  }
  return true;
}

static bool add_record(wc_coverage *coverage, function_lines *lines, char *record,
                       wc_error *error) {
  if (record[0] != 'L' && record[0] != 'B')
    return end_function(coverage, lines, error);
  char *at = record + 1;
  const uint64_t number = strtoull(at, &at, 10), threads = strtoull(at, &at, 10);
  const uint64_t taken = record[0] == 'B' ? strtoull(at, &at, 10) : 0;
  line_in_function *item = find_line(lines, at + (*at == ' '), number);
  item->threads = wc_max(item->threads, threads);
  if (record[0] == 'L')
    return true;
  wc_counted_line *line = wc_coverage_line(coverage, item->path, number, error);
  if (line) {
    wc_count_branch(line, item->branches++, taken);
    wc_count_branch(line, item->branches++, threads - taken);
  }
  return line != NULL;
}

bool wc_coverage_add_ptx(wc_coverage *coverage, char *text, wc_error *error) {
  function_lines lines = {0};
  bool ok = true;
  for (char *record; ok && (record = strsep(&text, "\n"));)
    ok = add_record(coverage, &lines, record, error);
  ok = ok && end_function(coverage, &lines, error);
  free(lines.items);
  return ok;
}

bool wc_collect_ptx_counts(const char *folder, wc_coverage *coverage, wc_error *error) {
  char *pattern = wc_format("%s/*" EMU_COUNTS_SUFFIX, folder);
  glob_t found = {0};
  bool ok = glob(pattern, 0, NULL, &found) == 0 ||
            wc_refuse(error, "no kernel was launched, or %s is full", folder);
  for (size_t i = 0; ok && i < found.gl_pathc; i++) {
    wc_text text = {0};
    ok = wc_read_file(found.gl_pathv[i], WC_BUILD_FILE_BYTES, &text, error) &&
         wc_coverage_add_ptx(coverage, text.data, error);
    wc_text_free(&text);
  }
  globfree(&found);
  free(pattern);
  return ok;
}
