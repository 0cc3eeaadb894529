#include "tools/cover/listing.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/cache.h"
#include "tools/cover/outline.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_QUOTE = 100 };

/* Relative to the current folder, if it lies below. */
static const char *short_path(const char *path) {
  char *here = getcwd(NULL, 0);
  const size_t length = here ? strlen(here) : 0;
  const bool below = length > 1 && strncmp(path, here, length) == 0 && path[length] == '/';
  free(here);
  return below ? path + length + 1 : path;
}

static void print_finding(FILE *stream, const char *path, size_t line, const char *what,
                          const char *source) {
  source += strspn(source, " \t");
  const size_t length = strcspn(source, "\r\n");
  fprintf(stream, "%s:%zu: %s: ", path, line, what);
  for (size_t i = 0; i < length && i < LONGEST_QUOTE; i++)
    fputc(iscntrl((unsigned char)source[i]) ? ' ' : source[i], stream);
  fputs(length > LONGEST_QUOTE ? "...\n" : "\n", stream);
}

/* What there is to say of one line, or NULL. `silent` is the part without code that starts here. */
static char *describe(const wc_counted_file *file, size_t line, const wc_part *silent) {
  if (silent) {
    const size_t lines = silent->last - silent->first + 1;
    return wc_format(silent->kind == WC_PART_GROUP
                         ? "GPU only, %zu line%s"
                         : "not compiled (unused, or GPU only), %zu line%s",
                     lines, lines == 1 ? "" : "s");
  }
  const wc_cover_totals totals = wc_cover_count(file, line, line);
  if (totals.reached < totals.lines)
    return wc_strdup("not reached");
  return totals.taken < totals.branches ? wc_format("%zu of %zu branches not taken",
                                                    totals.branches - totals.taken, totals.branches)
                                        : NULL;
}

static void print_gaps(FILE *stream, const wc_counted_file *file) {
  wc_text text = {0};
  wc_error error;
  if (!wc_read_file(file->path, WC_BUILD_FILE_BYTES, &text, &error))
    wc_warn("%s", error.text);
  const char *source = wc_text_str(&text), *path = short_path(file->path);
  const wc_outline outline = wc_outline_of(source);
  size_t next = 0;
  for (size_t line = 1, listed_to = 0; *source || line < file->line_count; line++) {
    const wc_part *silent = NULL;
    for (; next < outline.count && outline.items[next].first <= line; next++)
      if (line > listed_to && wc_cover_count(file, line, outline.items[next].last).lines == 0) {
        silent = &outline.items[next];
        listed_to = silent->last;
      }
    char *what = describe(file, line, silent);
    if (what)
      print_finding(stream, path, line, what, source);
    free(what);
    source += strcspn(source, "\n");
    source += *source == '\n';
  }
  free(outline.items);
  wc_text_free(&text);
}

/* Rounded down, so that 100% means all. */
static void print_share(FILE *stream, size_t part, size_t whole) {
  char *counts = wc_format("%zu/%zu", part, whole);
  const size_t tenths = whole ? 1000 * part / whole : 1000;
  fprintf(stream, "%11s %3zu.%zu%%  ", counts, tenths / 10, tenths % 10);
  free(counts);
}

static void print_row(FILE *stream, wc_cover_totals totals, const char *name) {
  print_share(stream, totals.reached, totals.lines);
  print_share(stream, totals.taken, totals.branches);
  fprintf(stream, "%s\n", name);
}

void wc_print_coverage(FILE *stream, const wc_coverage *coverage) {
  for (size_t i = 0; i < coverage->count; i++)
    print_gaps(stream, &coverage->files[i]);
  fprintf(stream, "\n%18s  %18s\n", "lines", "branches");
  wc_cover_totals sum = {0};
  for (size_t i = 0; i < coverage->count; i++) {
    const wc_cover_totals own = wc_cover_count(&coverage->files[i], 1, SIZE_MAX);
    sum = (wc_cover_totals){sum.lines + own.lines, sum.reached + own.reached,
                            sum.branches + own.branches, sum.taken + own.taken};
    if (own.lines)
      print_row(stream, own, short_path(coverage->files[i].path));
  }
  print_row(stream, sum, "in all");
}
