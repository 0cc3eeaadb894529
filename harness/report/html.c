/* The page: its verdict, the entries and what was not checked, around the other parts. */
#include "report/html.h"

#include "report/forms.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FEW_ENTRIES = 6 };

void wc_html_block(wc_text *html, wc_strings *lines) {
  for (size_t i = 0; i < lines->count; i++) {
    wc_text_printf(html, i ? "\n" : "<pre>");
    wc_markup(html, "%s", lines->items[i]);
  }
  if (lines->count)
    wc_markup(html, "</pre>\n\n");
  wc_strings_free(lines);
}

static void add_fact(wc_text *html, const char *name, const char *value) {
  if (*value)
    wc_markup(html, "<div><dt>%s</dt><dd>%s</dd></div>", name, value);
}

static void add_verdict(wc_text *html, const json_t *report, const wc_totals *totals) {
  static const char *const classes[] = {"pass", "fail", "not-run", "not-run"};
  const json_t *origin = json_object_get(report, "origin");
  char shards[64] = "", seconds[32];
  if (wc_count_at(report, "merged_shards"))
    snprintf(shards, sizeof shards, "%" PRIu64 " merged", wc_count_at(report, "merged_shards"));
  else if (wc_count_at(report, "shards") > 1)
    snprintf(shards, sizeof shards, "only %" PRIu64 "/%" PRIu64, wc_count_at(report, "shard"),
             wc_count_at(report, "shards"));
  snprintf(seconds, sizeof seconds, "%.1f s", wc_real_at(report, "seconds"));
  wc_markup(html, "<header class=\"%s\"><h1>%s</h1><p>%s</p></header>\n<dl class=\"facts\">",
            classes[totals->code], totals->word, totals->text);
  add_fact(html, "Command", wc_text_at(report, "command"));
  add_fact(html, "Backend", wc_text_at(report, "backend"));
  add_fact(html, "Device", wc_text_at(report, "device"));
  add_fact(html, "Tier", wc_text_at(report, "tier"));
  add_fact(html, "Seed", wc_text_at(report, "seed"));
  add_fact(html, "Shards", shards);
  add_fact(html, "Took", seconds);
  add_fact(html, "Finished", wc_text_at(origin, "finished"));
  wc_markup(html, "</dl>\n");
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
static void add_entries(wc_text *html, const json_t *report, const wc_totals *totals) {
  const json_t *results = json_object_get(report, "results");
  const size_t others = totals->failed + totals->not_run;
  const bool fold = totals->passed > FEW_ENTRIES && (others || json_object_get(report, "timings"));
  wc_markup(html, "<h2>Entries</h2>\n");
  if (!fold || others)
    add_table(html, results, (const char *[]){"fail", "not-run", fold ? NULL : "pass", NULL});
  if (fold) {
    wc_markup(html, "<details><summary>The %zu that passed</summary>", totals->passed);
    add_table(html, results, (const char *[]){"pass", NULL});
    wc_markup(html, "</details>\n");
  }
}

static void add_not_checked(wc_text *html, const json_t *report) {
  const size_t all = json_array_size(json_object_get(report, "results"));
  wc_markup(html, "<h2>Not checked</h2>\n<table class=\"gaps\">\n");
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
  wc_markup(html, "</table>\n");
}

void wc_add_html(wc_text *html, const json_t *report) {
  const wc_totals totals = wc_totals_of(report);
  const json_t *results = json_object_get(report, "results");
  wc_markup(html,
            "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
            "<meta http-equiv=\"Content-Security-Policy\" "
            "content=\"default-src 'none'; style-src 'unsafe-inline'\"/>\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
            "<title>%s: warpcheck %s</title>\n<style>\n",
            totals.word, wc_text_at(report, "command"));
  for (const char *const *rule = wc_html_style; *rule; rule++)
    wc_text_printf(html, "%s\n", *rule);
  wc_markup(html, "</style></head><body>\n");
  add_verdict(html, report, &totals);
  if (json_array_size(results))
    add_entries(html, report, &totals);
  if (totals.failed)
    wc_markup(html, "<h2>Failures</h2>\n");
  WC_EACH (result, results)
    if (wc_text_is(result, "status", "fail"))
      wc_html_failure(html, result, result_at);
  wc_html_bench(html, json_object_get(report, "timings"));
  wc_html_tried(html, report);
  add_not_checked(html, report);
  wc_markup(html, "<footer>warpcheck %s</footer>\n</body></html>\n", wc_text_at(report, "version"));
}
