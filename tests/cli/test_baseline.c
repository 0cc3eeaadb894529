#include "report/baseline.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"

#define ROW(entry, rest)                                                                           \
  "{\"subject\": \"builtin\", \"entry\": \"" entry "\", \"table\": \"t\", \"device\": \"G\", "     \
  "\"settings\": {\"n\": \"9\"}, " rest "}"
#define CALL(entry, ms, spread) ROW(entry, "\"median_ms\": " #ms ", \"spread\": " #spread)
#define TWO(own, peer) CALL("ours", own, 0.01) "\n" CALL("peer", peer, 0.01) "\n"
#define HISTORY(entry, insert, find)                                                               \
  ROW(entry, "\"g_ops_per_s\": {\"insert\": " #insert ", \"find\": " #find "}")

static const struct {
  const char *before, *now;
  wc_exit code;
  const char *warning;
} comparisons[] = {
    {TWO(1, 2), TWO(1.04, 2), WC_EXIT_PASS, ""},
    {TWO(1, 2), TWO(1.1, 2), WC_EXIT_FAULT, "ours n=9 is 1.82 times as fast as peer"},
    {TWO(1, 2), TWO(1.5, 3), WC_EXIT_PASS, ""}, /* a slow day */
    {TWO(1, 2), TWO(0.5, 2), WC_EXIT_PASS, ""},
    {TWO(1, 2), TWO(1, 1.5), WC_EXIT_FAULT, "ours n=9 is 1.5 times"},
    {TWO(1, 2), TWO(1, 3), WC_EXIT_FAULT, "peer n=9 is 0.333 times"},
    {TWO(1, 2), CALL("ours", 1.1, 0.1) CALL("peer", 2, 0.01), WC_EXIT_PASS, ""},
    {TWO(1, 2), CALL("ours", 1.1, 0.5) CALL("peer", 2, 0.01), WC_EXIT_NOT_PROVEN, "noise"},
    {TWO(1, 2), CALL("ours", 1, 0.01), WC_EXIT_NOT_PROVEN, "a peer"},
    {CALL("ours", 1, 0) CALL("other", 2, 0), TWO(9, 2), WC_EXIT_NOT_PROVEN, "a peer"},
    {"{\"format\": 1, \"timings\": [" CALL("ours", 1, 0) "," CALL("peer", 2, 0) "]}", TWO(2, 2),
     WC_EXIT_FAULT, "was 2"},
    {HISTORY("ours", 4, 9) HISTORY("peer", 1, 2), HISTORY("ours", 4, 9) HISTORY("peer", 1, 2),
     WC_EXIT_PASS, ""},
    {HISTORY("ours", 4, 9) HISTORY("peer", 1, 2), HISTORY("ours", 5, 7) HISTORY("peer", 1, 2),
     WC_EXIT_FAULT, "ours find n=9 is 3.5"}};

static json_t *rows_of(const char *text) {
  wc_error error;
  json_t *rows = wc_baseline_load(scratch_file("rows", text), &error);
  ck_assert_msg(rows, "%s", error.text);
  return rows;
}

START_TEST(only_a_drop_beyond_the_noise_fails) {
  json_t *before = rows_of(comparisons[_i].before), *now = rows_of(comparisons[_i].now);
  FILE *summary = freopen(scratch_path("summary"), "w", stderr);
  ck_assert_int_eq(wc_compare_with_baseline(summary, now, before), comparisons[_i].code);
  fflush(summary);
  assert_contains(content_of(scratch_path("summary")), comparisons[_i].warning);
  json_decref(before);
  json_decref(now);
}
END_TEST

static const struct {
  const char *text, *words;
} bad_files[] = {{"", "no timings"},
                 {"{\"format\": 1, \"results\": []}", "no timings"},
                 {"{\"format\": 2}", "later version"},
                 {TWO(1, 2) "{\"entry\":", "after 2 rows"},
                 {"[1]", "row 1 has no entry"},
                 {"variant  median ms", "bench --json"}};

START_TEST(a_bad_baseline_is_refused_before_any_timing) {
  const ran r = warpcheck("bench", "--baseline", scratch_file("old", bad_files[_i].text));
  assert_exit(r, 2);
  assert_contains(r.err, bad_files[_i].words);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("baseline", &tests);
  tcase_add_loop_test(tests, only_a_drop_beyond_the_noise_fails, 0, WC_COUNT(comparisons));
  tcase_add_loop_test(tests, a_bad_baseline_is_refused_before_any_timing, 0, WC_COUNT(bad_files));
  return suite;
}
