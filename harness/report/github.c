#include "report/github.h"

#include "base/files.h"
#include "report/escape.h"
#include "report/forms.h"
#include "report/source.h"
#include "report/tree.h"
#include "subject/load.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SUMMARY = 1 << 20 }; /* GitHub drops a step's whole summary past this */

/* `special` are the characters that the runner would act on here, and so decodes. */
static void add_encoded(wc_text *commands, const char *text, const char *special) {
  for (; *text; text++)
    if (strchr(special, *text))
      wc_text_printf(commands, "%%%02X", (unsigned)*text);
    else
      wc_add_visible(commands, (char[]){*text, '\0'});
}

static void add_property(wc_text *commands, const char *before, const char *text) {
  wc_text_printf(commands, "%s", before);
  add_encoded(commands, text, "%\r\n:,");
}

/* GitHub places an annotation by its path from the repository's root. */
static void add_file(wc_text *commands, const char *file) {
  const char *workspace = getenv("GITHUB_WORKSPACE");
  char *root = workspace ? realpath(workspace, NULL) : NULL, *whole = realpath(file, NULL);
  const char *inside = whole ? wc_path_below(whole, root) : NULL;
  add_property(commands, "file=", inside != whole ? inside : wc_path_below(file, workspace));
  free(root);
  free(whole);
}

static void add_message(wc_text *commands, const char *title, wc_strings *lines) {
  add_property(commands, "title=", title);
  wc_text_printf(commands, "::");
  for (size_t i = 0; i < lines->count; i++) {
    wc_text_printf(commands, "%s", i ? "%0A" : "");
    add_encoded(commands, lines->items[i], "%\r\n");
  }
  wc_text_printf(commands, "\n");
  wc_strings_free(lines);
}

static const char *kind_of(const json_t *result) {
  const json_t *failure = json_object_get(result, "failure");
  return failure ? wc_text_at(failure, "kind") : wc_text_at(result, "status");
}

static void annotate_result(wc_text *commands, const json_t *result) {
  const json_t *source =
      json_array_get(json_object_get(json_object_get(result, "failure"), "sources"), 0);
  wc_text_printf(commands, "::error ");
  if (source) {
    add_file(commands, wc_text_at(source, "file"));
    wc_text_printf(commands, ",line=%" PRIu64 ",", wc_count_at(source, "line"));
  } else if (!wc_text_is(result, "subject", WC_BUILTIN)) {
    add_file(commands, wc_text_at(result, "subject"));
    wc_text_printf(commands, ",");
  }
  wc_strings lines = {0};
  wc_tell_result(result, &lines);
  char *title = wc_format("%s: %s", wc_text_at(result, "entry"), kind_of(result));
  add_message(commands, title, &lines);
  free(title);
}

/* GitHub shows only a step's first ten errors, so the most serious come first. */
void wc_add_annotations(wc_text *commands, const json_t *report) {
  const wc_totals totals = wc_totals_of(report);
  WC_EACH (result, json_object_get(report, "results"))
    if (wc_text_is(result, "status", "fail"))
      annotate_result(commands, result);
  if (wc_run_is_at_fault(report)) {
    wc_strings lines = {0};
    wc_tell_problems(report, &lines);
    wc_strings_add(&lines, totals.text);
    wc_text_printf(commands, "::error ");
    add_message(commands, totals.word, &lines);
  }
  WC_EACH (result, json_object_get(report, "results"))
    if (totals.code != WC_EXIT_PASS && wc_text_is(result, "status", "not-run"))
      annotate_result(commands, result);
}

static void add_headline(wc_text *markdown, const json_t *report) {
  const wc_totals totals = wc_totals_of(report);
  wc_markup(markdown,
            "<h3>warpcheck %s: %s</h3>\n<p>%s on <code>%s</code>, seed <code>%s</code></p>\n\n",
            wc_text_at(report, "command"), totals.word, totals.text, wc_text_at(report, "device"),
            wc_text_at(report, "seed"));
}

/* The summary is written as HTML, inside which GitHub reads no Markdown until a blank line. */
void wc_add_summary(wc_text *markdown, const json_t *report) {
  const json_t *results = json_object_get(report, "results");
  wc_strings lines = {0};
  add_headline(markdown, report);
  wc_tell_problems(report, &lines);
  wc_html_block(markdown, &lines);
  WC_EACH (result, results)
    if (wc_text_is(result, "status", "fail")) {
      wc_markup(markdown, "<h4><code>%s</code> in <code>%s</code>: %s</h4>\n\n",
                wc_text_at(result, "entry"), wc_text_at(result, "subject"), kind_of(result));
      wc_tell_result(result, &lines);
      wc_html_block(markdown, &lines);
    }
  wc_markup(markdown,
            "<details><summary>Entries</summary><table>\n<tr><th>Status</th><th>Entry</th>"
            "<th>Subject</th><th>Cases</th><th>Skipped</th><th>Largest n</th></tr>\n");
  WC_EACH (result, results) {
    const wc_number_text cases = wc_count_text_at(result, "cases");
    const wc_number_text skipped = wc_count_text_at(result, "skipped");
    const wc_number_text largest = wc_count_text_at(result, "largest_n");
    wc_markup(
        markdown,
        "<tr><td>%s</td><td><code>%s</code></td><td><code>%s</code></td><td>%s</td><td>%s</td>"
        "<td>%s</td></tr>\n",
        wc_text_at(result, "status"), wc_text_at(result, "entry"), wc_text_at(result, "subject"),
        cases.text, skipped.text, largest.text);
  }
  wc_markup(markdown, "</table></details>\n<details><summary>Not checked</summary><ul>\n");
  WC_EACH (gap, json_object_get(report, "not_checked"))
    wc_markup(markdown, "<li>%s</li>\n", wc_text_at(gap, "text"));
  wc_markup(markdown, "</ul></details>\n\n");
}

/* Other commands of the same step write to this file too, and what they wrote must survive. */
static bool append_summary(const char *path, const json_t *report) {
  const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (fd < 0)
    return false;
  const off_t end = lseek(fd, 0, SEEK_END);
  const size_t used = end > 0 ? (size_t)end : 0;
  wc_text markdown = {0};
  wc_add_summary(&markdown, report);
  if (used + markdown.length > LARGEST_SUMMARY) {
    wc_text_free(&markdown);
    add_headline(&markdown, report);
  }
  errno = EFBIG;
  const bool written =
      used + markdown.length <= LARGEST_SUMMARY && wc_write_all(fd, markdown.data, markdown.length);
  const int cause = errno;
  if (!written && ftruncate(fd, (off_t)used) != 0 && errno != EINVAL)
    wc_warn("the step summary may end in a part of this report");
  close(fd);
  wc_text_free(&markdown);
  errno = cause;
  return written;
}

void wc_tell_github(FILE *stream, const json_t *report) {
  const char *active = getenv("GITHUB_ACTIONS"), *summary = getenv("GITHUB_STEP_SUMMARY");
  if (!active || strcmp(active, "true") != 0)
    return;
  wc_text commands = {0};
  wc_add_annotations(&commands, report);
  fputs(wc_text_str(&commands), stream);
  wc_text_free(&commands);
  if (summary && *summary && !append_summary(summary, report))
    wc_warn("cannot add to the step summary %s: %s", summary, strerror(errno));
}
