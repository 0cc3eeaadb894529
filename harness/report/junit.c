/* One suite, with a test for each entry. What was not proven is an error and never a skip, which CI
 * servers show as green. The attributes are those that both Jenkins's and Ant's formats have. */
#include "report/escape.h"
#include "report/forms.h"
#include "report/tree.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  wc_text xml;
  size_t tests, failures, errors, skipped;
} suite;

static void add_lines(wc_text *xml, const wc_strings *lines) {
  for (size_t i = 0; i < lines->count; i++)
    wc_markup(xml, "%s\n", lines->items[i]);
}

static void open_test(suite *s, const char *group, const char *name, double seconds) {
  s->tests++;
  wc_markup(&s->xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"", group, name,
            seconds);
}

static void close_unpassed(suite *s, bool failed, const char *type, const wc_strings *lines) {
  const char *tag = failed ? "failure" : "error";
  *(failed ? &s->failures : &s->errors) += 1;
  wc_markup(&s->xml, ">\n      <%s type=\"%s\" message=\"%s\">", tag, type,
            lines->count ? lines->items[0] : type);
  add_lines(&s->xml, lines);
  wc_markup(&s->xml, "</%s>\n    </testcase>\n", tag);
}

static void add_result(suite *s, const json_t *result, wc_exit code) {
  const bool failed = wc_text_is(result, "status", "fail");
  open_test(s, wc_text_at(result, "subject"), wc_text_at(result, "entry"),
            wc_real_at(result, "seconds"));
  if (wc_text_is(result, "status", "pass"))
    wc_markup(&s->xml, "/>\n");
  else if (code == WC_EXIT_PASS) { /* it only prepared for a replay */
    s->skipped++;
    wc_markup(&s->xml, ">\n      <skipped message=\"%s\"/>\n    </testcase>\n",
              wc_text_at(result, "reason"));
  } else {
    wc_strings lines = {0};
    wc_tell_result(result, &lines);
    close_unpassed(s, failed,
                   failed ? wc_text_at(json_object_get(result, "failure"), "kind") : "not-run",
                   &lines);
    wc_strings_free(&lines);
  }
}

static void add_head(wc_text *xml, const json_t *report, const suite *s) {
  static const char *const properties[] = {"version", "backend", "frontend",
                                           "device",  "tier",    "seed"};
  const json_t *origin = json_object_get(report, "origin");
  char *time = wc_format("%.19s", wc_text_at(origin, "finished")); /* the format has no zone */
  wc_markup(xml,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite id=\"0\" package=\"warpcheck\" name=\"warpcheck.%s\" tests=\"%zu\" "
            "failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\" timestamp=\"%s\" "
            "hostname=\"%s\">\n    <properties>\n",
            wc_text_at(report, "backend"), s->tests, s->failures, s->errors, s->skipped,
            wc_real_at(report, "seconds"), time, wc_text_at(origin, "host"));
  for (size_t i = 0; i < WC_COUNT(properties); i++)
    wc_markup(xml, "      <property name=\"%s\" value=\"%s\"/>\n", properties[i],
              wc_text_at(report, properties[i]));
  wc_markup(xml, "    </properties>\n");
  free(time);
}

void wc_add_junit(wc_text *xml, const json_t *report) {
  const wc_totals totals = wc_totals_of(report);
  suite s = {0};
  wc_strings problems = {0};
  wc_tell_problems(report, &problems);
  WC_EACH (result, json_object_get(report, "results"))
    add_result(&s, result, totals.code);
  if (wc_run_is_at_fault(report)) {
    open_test(&s, "warpcheck", wc_text_at(report, "command"), 0);
    close_unpassed(&s, totals.code == WC_EXIT_FAULT && !totals.failed, totals.word, &problems);
  }
  add_head(xml, report, &s);
  wc_text_add(xml, s.xml.data, s.xml.length);
  wc_markup(xml, "    <system-out>%s\n", totals.text);
  WC_EACH (gap, json_object_get(report, "not_checked"))
    wc_markup(xml, "Not checked: %s\n", wc_text_at(gap, "text"));
  wc_markup(xml, "</system-out>\n    <system-err>");
  add_lines(xml, &problems);
  wc_markup(xml, "</system-err>\n  </testsuite>\n</testsuites>\n");
  wc_strings_free(&problems);
  wc_text_free(&s.xml);
}
