/* tests/compatibility holds what release 0.1.0 wrote. Those files are never made again. */
#include "tests/report/reading.h"

#define STORED "tests/compatibility"

static const char *const algorithms[] = {
    "scan_exclusive", "scan_inclusive", "select_less", "select_flagged",
    "multiselect",    "topk",           "filter",      "set"};

static json_t *stored_failure_of(const char *algorithm) {
  WC_EACH (result, json_object_get(read_report(STORED), "results"))
    if (strncmp(wc_text_at(result, "entry"), algorithm, strlen(algorithm)) == 0 &&
        wc_text_is(result, "status", "fail"))
      return result;
  ck_abort_msg("no stored failure of %s", algorithm);
  return NULL;
}

START_TEST(a_stored_case_fails_as_it_did) {
  json_t *result = stored_failure_of(algorithms[_i]), *failure = json_object_get(result, "failure");
  const ran r =
      warpcheck("replay", path_in(STORED, wc_text_at(failure, "case_file")), "--backend=emu");
  assert_exit(r, 1);
  assert_contains(r.out, wc_text_at(failure, "kind"));
  ck_assert_uint_gt(json_array_size(json_object_get(failure, "message")), 0);
  WC_EACH (line, json_object_get(failure, "message"))
    assert_contains(r.out, wc_text_of(line));
}
END_TEST

/* That release called an output that was never written dirty-memory. */
START_TEST(a_case_whose_fault_has_another_name_now_gives_both) {
  const json_t *failure = json_object_get(stored_failure_of("select_flagged"), "failure");
  const ran r =
      warpcheck("replay", path_in(STORED, wc_text_at(failure, "case_file")), "--backend=emu");
  assert_contains(r.out, "wrong-result");
  assert_contains(r.out, "count was never written");
  assert_contains(r.out, "The case was saved as dirty-memory.");
}
END_TEST

static void assert_holds(json_t *now, json_t *stored, const char *name) {
  const char *key = NULL;
  json_t *member = NULL;
  if (!json_is_object(stored) && !json_is_array(stored))
    ck_assert_msg(json_equal(now, stored), "%s has changed", name);
  ck_assert_uint_eq(json_array_size(now), json_array_size(stored));
  WC_EACH (item, stored)
    assert_holds(json_array_get(now, item_at), item, name);
  json_object_foreach(stored, key, member) { assert_holds(json_object_get(now, key), member, key); }
}

START_TEST(merge_opens_the_stored_report_whole) {
  const char *out = scratch_path("out");
  const ran r = warpcheck("merge", STORED, "--out", out);
  assert_exit(r, 1);
  ck_assert_str_eq(r.err, "");
  json_t *stored = json_incref(read_report(STORED));
  assert_holds(read_report(out), stored, "the report");
  const char *html = file_in(out, "report.html");
  WC_EACH (result, json_object_get(stored, "results")) {
    const char *name = wc_text_at(json_object_get(result, "failure"), "case_file");
    assert_contains(html, wc_text_at(result, "entry"));
    if (*name)
      ck_assert(strstr(html, name) && strcmp(file_in(out, name), file_in(STORED, name)) == 0);
  }
  assert_contains(html, "out[160]: expected 1, got 0");
  assert_contains(file_in(out, "junit.xml"), "tests=\"9\" failures=\"8\" errors=\"0\"");
  json_decref(stored);
}
END_TEST

static void assert_has_fields(json_t *now, json_t *stored) {
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach(stored, key, member) {
    const json_t *own = json_object_get(now, key);
    ck_assert_msg(own && json_typeof(own) == json_typeof(member), "%s is gone, or of another type",
                  key);
  }
}

START_TEST(a_new_report_has_every_field_of_the_stored_one) {
  json_t *result = json_incref(stored_failure_of("scan_exclusive"));
  json_t *stored = json_incref(read_report(STORED));
  warpcheck("run", TILE_BUG, "--backend=emu", "--out", scratch_path("out"));
  json_t *now = read_report(scratch_path("out")), *own = result_of(now, "scan_exclusive_u32");
  assert_has_fields(now, stored);
  assert_has_fields(own, result);
  assert_has_fields(json_object_get(own, "failure"), json_object_get(result, "failure"));
  json_decref(result);
  json_decref(stored);
}
END_TEST

START_TEST(a_stored_case_that_is_cut_short_or_newer_is_refused) {
  const char *whole = content_of(case_file_of(STORED, "set_second_node")),
             *out = scratch_path("out");
  warpcheck("merge", STORED, "--out", out);
  const size_t length = strlen(whole) - 1; /* without its line break */
  for (size_t cut = length - 1; cut < length; cut -= 97) {
    const ran r = warpcheck("replay", scratch_bytes("cut.case", whole, cut), "--out", out);
    assert_exit(r, 2);
    assert_contains(r.err, "cut.case is not a usable case file");
  }
  const char *newer = kept(wc_format("{\"format\": 2%s", strchr(whole, ',')));
  const ran r = warpcheck("replay", scratch_file("newer.case", newer), "--out", out);
  assert_exit(r, 2);
  assert_contains(r.err, "it has format 2, and this warpcheck reads up to 1");
  ck_assert_int_eq(number_at(read_report(out), "exit"), 2);
  assert_contains(file_in(out, "report.json"), "it has format 2");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("compatibility", &tests);
  tcase_add_loop_test(tests, a_stored_case_fails_as_it_did, 0, WC_COUNT(algorithms));
  tcase_add_test(tests, merge_opens_the_stored_report_whole);
  tcase_add_test(tests, a_new_report_has_every_field_of_the_stored_one);
  tcase_add_test(tests, a_stored_case_that_is_cut_short_or_newer_is_refused);
  tcase_add_test(tests, a_case_whose_fault_has_another_name_now_gives_both);
  return suite;
}
