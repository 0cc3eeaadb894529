/* Subjects that accept or give less than the whole contract. */
#include "tests/report/reading.h"

#define ON_EMULATOR "--backend=emu", "--frontend=source", "--seed=1", "--jobs=1"
#define run_filter(out, ...)                                                                       \
  warpcheck("run", "tests/explain/one_geometry.cu", ON_EMULATOR, "--traits=max-n=1100", "--out",   \
            scratch_path(out), __VA_ARGS__)

static json_t *right_filter_in(const char *folder) {
  return json_incref(result_of(read_report(scratch_path(folder)), "filter_right"));
}

START_TEST(a_filter_with_one_geometry_gets_all_its_cases_and_its_shards_agree) {
  ran r = run_filter("whole", "--only=filter_right", "--cases=60");
  assert_exit(r, 0);
  json_t *whole = right_filter_in("whole");
  ck_assert_int_eq(number_at(whole, "cases"), 60);
  ck_assert_int_eq(number_at(whole, "skipped"), 0);
  run_filter("0", "--only=filter_right", "--cases=60", "--shard=0/2");
  run_filter("1", "--only=filter_right", "--cases=60", "--shard=1/2");
  r = warpcheck("merge", scratch_path("0"), scratch_path("1"), "--out", scratch_path("merged"));
  assert_exit(r, 0);
  json_t *merged = right_filter_in("merged");
  ck_assert(json_equal(json_object_get(whole, "tried"), json_object_get(merged, "tried")));
  json_decref(whole);
  json_decref(merged);
}
END_TEST

START_TEST(a_history_ends_with_the_call_that_failed) {
  ran r = run_filter("out", "--only=filter_overruns", "--cases=20");
  assert_exit(r, 1);
  const json_t *failure =
      json_object_get(result_of(read_report(scratch_path("out")), "filter_overruns"), "failure");
  const json_t *history = json_object_get(failure, "history");
  ck_assert_str_eq(wc_text_of(json_array_get(history, 0)), "create buckets=1 slots=5 bits=8");
  ck_assert_str_eq(wc_text_of(json_array_get(history, json_array_size(history) - 1)),
                   "contains with keys = 0");
  r = warpcheck("replay", case_file_of(scratch_path("out"), "filter_overruns"), "--backend=emu");
  assert_exit(r, 1);
  assert_contains(r.out, "contains with keys = 0");
}
END_TEST

/* A long input is judged by counting, and a short one by sorting. */
static const struct {
  const char *entry, *size, *says;
} top_ks[] = {{"topk_u32_declared", "n=2000", NULL},
              {"topk_u32_declared", "n=5000", NULL},
              {"topk_u32_undeclared", "n=2000", "indices was never written"},
              {"topk_u32_writes", "n=2000", "indices was written where it should stay"},
              {"topk_u32_repeats", "n=2000", "values[1]: expected"},
              {"topk_u32_repeats", "n=5000", "more often than the input does"}};

START_TEST(values_only_waives_the_indices_and_nothing_else) {
  const bool is_long = strcmp(top_ks[_i].size, "n=5000") == 0;
  const ran r = warpcheck("run", "tests/explain/values_only.cu", ON_EMULATOR, "--cases=12",
                          "--only", top_ks[_i].entry, top_ks[_i].size, "--out", scratch_path("out"),
                          is_long ? "--shrink=0" : "--shrink=10");
  assert_exit(r, top_ks[_i].says ? 1 : 0);
  if (top_ks[_i].says)
    assert_contains(r.out, top_ks[_i].says);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("contracts", &tests);
  tcase_add_test(tests, a_filter_with_one_geometry_gets_all_its_cases_and_its_shards_agree);
  tcase_add_test(tests, a_history_ends_with_the_call_that_failed);
  tcase_add_loop_test(tests, values_only_waives_the_indices_and_nothing_else, 0, WC_COUNT(top_ks));
  return suite;
}
