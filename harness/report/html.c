/* Fills in assets/page.html. The larger parts of the page have files of their own. */
#include "report/html.h"

#include "report/assets.h"
#include "report/forms.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ENTRIES = 6 };

static void add_fact(wc_text *html, const char *name, const char *value) {
  if (*value)
    wc_markup(html, "<div><dt>%s</dt><dd>%s</dd></div>", name, value);
}

static void add_facts(wc_text *html, const json_t *report) {
  const json_t *origin = json_object_get(report, "origin");
  char shards[64] = "", seconds[32];
  if (wc_count_at(report, "merged_shards"))
    snprintf(shards, sizeof shards, "%" PRIu64 " merged", wc_count_at(report, "merged_shards"));
  else if (wc_count_at(report, "shards") > 1)
    snprintf(shards, sizeof shards, "only %" PRIu64 "/%" PRIu64, wc_count_at(report, "shard"),
             wc_count_at(report, "shards"));
  snprintf(seconds, sizeof seconds, "%.1f s", wc_real_at(report, "seconds"));
  add_fact(html, "Command", wc_text_at(report, "command"));
  add_fact(html, "Backend", wc_text_at(report, "backend"));
  add_fact(html, "Front end", wc_text_at(report, "frontend"));
  add_fact(html, "Device", wc_text_at(report, "device"));
  add_fact(html, "Tier", wc_text_at(report, "tier"));
  add_fact(html, "Seed", wc_text_at(report, "seed"));
  add_fact(html, "Shards", shards);
  add_fact(html, "Took", seconds);
  add_fact(html, "Finished", wc_text_at(origin, "finished"));
}

static void add_problems(wc_text *html, const json_t *report) {
  wc_strings problems = {0};
  wc_tell_problems(report, &problems);
  wc_html_block(html, &problems);
}

static void add_row(wc_text *html, const json_t *result, size_t place) {
  const json_t *failure = json_object_get(result, "failure");
  const wc_number_text cases = wc_count_text_at(result, "cases");
  const wc_number_text skipped = wc_count_text_at(result, "skipped");
  const wc_number_text largest = wc_count_text_at(result, "largest_n");
  const wc_number_text smallest = wc_count_text_at(failure, "n");
  const char *status = wc_text_at(result, "status");
  wc_markup(html,
            "<tr><td><b class=\"badge %s\">%s</b></td><td class=\"entry\"><code>%s</code> "
            "<small>%s</small></td><td class=\"n\" data-unit=\"cases\">%s</td>"
            "<td class=\"n\" data-unit=\"skipped\">%s</td>"
            "<td class=\"n\" data-unit=\"passed n up to\">%s</td><td class=\"note\">",
            status, status, wc_text_at(result, "entry"), wc_text_at(result, "subject"), cases.text,
            skipped.text, largest.text);
  if (failure)
    wc_markup(html, "<a href=\"#failure-%zu\">%s at n = %s</a> ", place,
              wc_text_at(failure, "kind"), smallest.text);
  wc_text traits = {0};
  wc_add_joined(&traits, json_object_get(result, "traits"), " ");
  wc_markup(html, "%s <small>%s</small></td></tr>\n", wc_text_at(result, "reason"),
            wc_text_str(&traits));
  wc_text_free(&traits);
}

static void add_table(wc_text *html, const json_t *results, const char *const *statuses) {
  wc_markup(html,
            "<table class=\"entries\"><thead><tr><th>Status</th><th>Entry</th>"
            "<th class=\"n\">Cases</th><th class=\"n\">Skipped</th><th class=\"n\">Largest n passed"
            "</th><th>Finding and traits</th></tr></thead><tbody>\n");
  for (; *statuses; statuses++)
    WC_EACH (result, results)
      if (wc_text_is(result, "status", *statuses))
        add_row(html, result, result_at);
  wc_markup(html, "</tbody></table>\n");
}

/* Many passes are folded away where they would push something else off the screen. */
static void add_entries(wc_text *html, const json_t *report) {
  const json_t *results = json_object_get(report, "results");
  if (json_array_size(results) == 0)
    return;
  const wc_totals totals = wc_totals_of(report);
  const size_t others = totals.failed + totals.not_run;
  const bool fold = totals.passed > FEW_ENTRIES && (others || json_object_get(report, "timings"));
  wc_markup(html, "<h2>Entries</h2>\n");
  if (!fold || others)
    add_table(html, results, (const char *[]){"fail", "not-run", fold ? NULL : "pass", NULL});
  if (fold) {
    wc_markup(html, "<details><summary>The %zu that passed</summary>", totals.passed);
    add_table(html, results, (const char *[]){"pass", NULL});
    wc_markup(html, "</details>\n");
  }
}

static void add_not_checked(wc_text *html, const json_t *report) {
  const size_t all = json_array_size(json_object_get(report, "results"));
  const char *topic = "";
  WC_EACH (item, json_object_get(report, "not_checked")) {
    const json_t *entries = json_object_get(item, "entries");
    const size_t count = json_array_size(entries);
    wc_text names = {0};
    wc_add_joined(&names, entries, ", ");
    wc_markup(html, "<tr><th>%s</th><td>%s",
              wc_text_is(item, "topic", topic) ? "" : wc_text_at(item, "topic"),
              wc_text_at(item, "text"));
    topic = wc_text_at(item, "topic");
    if (count > 3 && count < all)
      wc_markup(html, "<details><summary>%zu entries</summary><small>%s</small></details>", count,
                names.data);
    else if (count && count < all)
      wc_markup(html, "<small>%s</small>", names.data);
    wc_markup(html, "</td></tr>\n");
    wc_text_free(&names);
  }
}

static void add_failures(wc_text *html, const json_t *report) {
  if (wc_totals_of(report).failed)
    wc_markup(html, "<h2>Failures</h2>\n");
  WC_EACH (result, json_object_get(report, "results"))
    if (wc_text_is(result, "status", "fail"))
      wc_html_failure(html, result, result_at);
}

static void add_timings(wc_text *html, const json_t *report) {
  wc_html_bench(html, json_object_get(report, "timings"));
}

static void add_style(wc_text *html, const json_t *report) {
  (void)report;
  wc_text_printf(html, "%s", wc_asset_page_css);
}

/* A {{name}} of the page stands for a text, which is escaped, or for what a function adds. */
typedef struct {
  const char *name, *text;
  void (*add)(wc_text *html, const json_t *report);
} placeholder;

void wc_add_html(wc_text *html, const json_t *report) {
  static const char *const classes[] = {"pass", "fail", "not-run", "not-run"};
  const wc_totals totals = wc_totals_of(report);
  const placeholder placeholders[] = {{"{{verdict}}", .text = totals.word},
                                      {"{{status}}", .text = classes[totals.code]},
                                      {"{{totals}}", .text = totals.text},
                                      {"{{command}}", .text = wc_text_at(report, "command")},
                                      {"{{version}}", .text = wc_text_at(report, "version")},
                                      {"{{style}}", .add = add_style},
                                      {"{{facts}}", .add = add_facts},
                                      {"{{problems}}", .add = add_problems},
                                      {"{{entries}}", .add = add_entries},
                                      {"{{failures}}", .add = add_failures},
                                      {"{{timings}}", .add = add_timings},
                                      {"{{tried}}", .add = wc_html_tried},
                                      {"{{not_checked}}", .add = add_not_checked}};
  const placeholder *const end = placeholders + WC_COUNT(placeholders);
  const char *rest = wc_asset_page_html;
  for (const char *at; (at = strstr(rest, "{{"));) {
    const placeholder *found = placeholders;
    while (found < end && strncmp(at, found->name, strlen(found->name)) != 0)
      found++;
    if (found == end)
      wc_die("the report's page has an unknown placeholder: %.20s", at);
    wc_text_add(html, rest, (size_t)(at - rest));
    if (found->add)
      found->add(html, report);
    else
      wc_markup(html, "%s", found->text);
    rest = at + strlen(found->name);
  }
  wc_text_printf(html, "%s", rest);
}
