#include "tests/report/reading.h"

#include <unistd.h>

#define RIGHT "scan_inclusive_u32_right"
#define WRONG "scan_inclusive_u32_wrong"
#define SOME "--only=*_@(right|declines|wrong|crashes)"

static const char *shard(int index) { return scratch_path(kept(wc_format("shard-%d", index))); }

#define run_shard(index, count, ...)                                                               \
  warpcheck("run", MISBEHAVING, "--backend=emu", "--seed=7", "--out", shard(index),                \
            kept(wc_format("--shard=%d/%d", index, count)), __VA_ARGS__)

static ran merge_three(void) {
  return warpcheck("merge", shard(2), shard(0), shard(1), "--out", scratch_path("merged"));
}

static json_t *merged(const char *entry) {
  return result_of(read_report(scratch_path("merged")), entry);
}

static void assert_same(const json_t *a, const json_t *b, const char *key) {
  const json_t *first = json_object_get(a, key), *second = json_object_get(b, key);
  ck_assert_msg((!first && !second) || json_equal(first, second), "%s differs", key);
}

START_TEST(shards_merge_into_what_one_run_gives) {
  static const char *const of_failure[] = {"kind", "n", "case_index", "case_file", "message"};
  const char *whole = scratch_path("whole");
  warpcheck("run", MISBEHAVING, "--backend=emu", "--seed=7", SOME, "--cases=61", "--jobs=4",
            "--out", whole);
  json_t *results = json_incref(json_object_get(read_report(whole), "results"));
  for (int i = 0; i < 3; i++)
    run_shard(i, 3, SOME, "--cases=61");
  const ran r = merge_three();
  assert_exit(r, 1);
  ck_assert_str_eq(r.err, "");
  ck_assert_int_eq(occurrences(r.out, "FAIL"), 2);
  ck_assert_uint_eq(json_array_size(results), 4);
  WC_EACH (alone, results) {
    const json_t *joined = merged(wc_text_at(alone, "entry"));
    const json_t *failure = json_object_get(alone, "failure");
    assert_same(alone, joined, "status");
    assert_same(alone, joined, "cases");
    assert_same(alone, joined, "skipped");
    for (size_t i = 0; i < WC_COUNT(of_failure); i++)
      assert_same(failure, json_object_get(joined, "failure"), of_failure[i]);
    if (failure)
      ck_assert_uint_eq(wc_count_at(joined, "cases"), wc_count_at(failure, "case_index") + 1);
    else
      assert_same(alone, joined, "tried");
  }
  json_decref(results);
  ck_assert_int_eq(number_at(merged(WRONG), "failure.duplicates"), 2);
  wc_remove_tree(shard((int)number_at(merged(WRONG), "failure.shard")));
  ck_assert_int_eq(run_in_shell(text_at(merged(WRONG), "failure.replay")), 1);
}
END_TEST

/* Case 0 is empty, and with two cases the third shard has none. */
START_TEST(a_shard_with_nothing_to_prove_spoils_nothing) {
  static const int codes[] = {3, 0, 3};
  for (int i = 0; i < 3; i++) {
    const ran r = run_shard(i, 3, "--only", RIGHT, "--cases=2");
    assert_exit(r, codes[i]);
  }
  const ran r = merge_three();
  assert_exit(r, 0);
  ck_assert_int_eq(number_at(merged(RIGHT), "cases"), 2);
}
END_TEST

START_TEST(shards_of_only_empty_cases_prove_nothing) {
  for (int i = 0; i < 3; i++)
    run_shard(i, 3, "--only", RIGHT, "--cases=6", "n=0");
  const ran r = merge_three();
  assert_exit(r, 3);
  ck_assert_str_eq(text_at(merged(RIGHT), "status"), "not-run");
}
END_TEST

/* Runs are dear, so the tests below edit copies of one: three shards of four cases each. */
static void write_report(int index, json_t *report) {
  wc_error error;
  ck_assert(wc_make_folder(shard(index), &error));
  ck_assert_int_eq(json_dump_file(report, path_in(shard(index), "report.json"), 0), 0);
}

static json_t *make_shards(const char *only) {
  run_shard(1, 3, "--only", only, "--cases=12", "--shrink=0");
  json_t *report = read_report(shard(1));
  for (int i = 0; i < 3; i += 2) {
    json_object_set_new(report, "shard", json_integer(i));
    write_report(i, report);
  }
  return report; /* of the last */
}

static const struct {
  const char *file, *content, *field, *words;
} mishaps[] = {
    {NULL, NULL, NULL, "is missing"},
    {"report.json", "", NULL, "is corrupt"},
    {"report.json", "{\"format\": 1, \"backend\": \"em", NULL, "is corrupt: line 1"},
    {"report.json", "{\"format\": 1, \"backend\": \"emu\", \"seed\": \"7\"}", NULL, "is corrupt"},
    {"report.json", "{\"format\": 2}", NULL, "upgrade"},
    {"unfinished.json", "{", NULL, "did not finish"},
    {NULL, "\"8\"", "seed", "differ from those of"},
    {NULL, "13", "cases", "cases 13, not 12"},
    {NULL, "[\"-DX\"]", "build_flags", "build_flags"},
    {NULL, "[\"0\"]", "subject_digests", "a subject's content"},
    {NULL, "true", "interrupted", "was interrupted"},
    {NULL, "[]", "results", "could not run"},
    {NULL,
     "[{\"subject\": \"\", \"entry\": \"x\", \"status\": \"pass\", \"cases\": 0, \"skipped\": 0}]",
     "results", "impossible"},
};

START_TEST(a_shard_that_is_not_whole_is_named_with_its_rerun) {
  json_t *report = make_shards(RIGHT);
  if (mishaps[_i].field) {
    json_object_set_new(report, mishaps[_i].field,
                        json_loads(mishaps[_i].content, JSON_DECODE_ANY, NULL));
    write_report(2, report);
  } else if (mishaps[_i].file)
    scratch_file(path_in("shard-2", mishaps[_i].file), mishaps[_i].content);
  else
    wc_remove_tree(shard(2));
  const ran r = merge_three();
  assert_exit(r, 3);
  assert_contains(r.err, kept(wc_format("shard 2/3 in %s ", shard(2))));
  assert_contains(r.err, mishaps[_i].words);
  assert_contains(r.err,
                  kept(wc_format("run --shard 2/3 --out %s --backend=emu --seed=7", shard(2))));
  ck_assert_int_eq(occurrences(r.err, "rerun"), 1);
  assert_lacks(file_in(scratch_path("merged"), "junit.xml"), "errors=\"0\"");
}
END_TEST

START_TEST(the_rerun_of_a_shard_that_was_never_given_completes_the_merge) {
  make_shards("*_@(right|none)");
  wc_remove_tree(shard(2));
  ck_assert_int_eq(chdir(scratch_path("")), 0); /* the subject's path is not from here */
  ran r = warpcheck("merge", "shard-0", "shard-1", "--out", "merged");
  assert_exit(r, 3);
  assert_contains(r.err, "shard 2/3 is missing");
  ck_assert_str_eq(text_at(merged(RIGHT), "status"), "not-run");
  json_t *problem = json_array_get(json_object_get(read_report("merged"), "shard_problems"), 0);
  ck_assert_int_eq(run_in_shell(text_at(problem, "rerun")), 0);
  r = merge_three();
  assert_exit(r, 0);
  ck_assert_int_eq(number_at(merged(RIGHT), "cases"), 12);
}
END_TEST

START_TEST(a_shard_given_twice_counts_once) {
  make_shards(RIGHT);
  ran r = warpcheck("merge", shard(0), shard(1), shard(1));
  assert_exit(r, 3);
  r = warpcheck("merge", shard(0), shard(1), shard(1), shard(2), "--out", scratch_path("merged"));
  assert_exit(r, 0);
  ck_assert_int_eq(number_at(merged(RIGHT), "cases"), 12);
}
END_TEST

START_TEST(a_fault_outranks_a_missing_shard_and_outlives_its_case_file) {
  make_shards(WRONG);
  ran r = warpcheck("merge", shard(1));
  assert_exit(r, 1);
  ck_assert_int_eq(occurrences(r.err, "is missing"), 2);
  ck_assert_int_eq(truncate(case_file_of(shard(1), WRONG), 40), 0);
  r = warpcheck("merge", shard(1), "--out", scratch_path("merged"));
  assert_exit(r, 1);
  assert_contains(r.err, "has lost the case file");
  ck_assert_str_eq(text_at(merged(WRONG), "failure.case_file"), "(absent)");
}
END_TEST

START_TEST(a_later_failure_of_another_kind_is_still_named) {
  json_t *report = make_shards(WRONG);
  json_object_update_new(json_object_get(result_of(report, WRONG), "failure"),
                         json_pack("{ss si}", "kind", "race", "case_index", 11));
  write_report(2, report);
  const ran r = merge_three();
  ck_assert_int_eq(occurrences(r.out, "FAIL"), 1);
  assert_contains(r.out, "shard 2 also found race");
}
END_TEST

START_TEST(an_entry_that_one_shard_gave_up_is_not_proven) {
  json_t *report = make_shards(RIGHT);
  json_object_update_new(result_of(report, RIGHT),
                         json_pack("{ss ss}", "status", "not-run", "reason", "bad luck"));
  write_report(2, report);
  const ran r = merge_three();
  assert_exit(r, 3);
  ck_assert_str_eq(text_at(merged(RIGHT), "reason"), "in shard 2: bad luck");
  assert_contains(r.err, "--shard 2/3");
}
END_TEST

START_TEST(a_subject_that_no_shard_could_read_is_no_pass) {
  run_shard(0, 1, "--only", RIGHT, "--cases=4", "absent.cu");
  const ran r = warpcheck("merge", shard(0));
  assert_exit(r, 2);
  assert_contains(r.err, "cannot read absent.cu");
}
END_TEST

START_TEST(misuse_is_refused) {
  ran r = warpcheck("merge");
  assert_exit(r, 2);
  r = warpcheck("merge", scratch_path(""), "--out", scratch_path("."));
  assert_exit(r, 2);
  r = warpcheck("merge", scratch_path(""), scratch_path("absent"));
  assert_exit(r, 3);
  ck_assert_int_eq(occurrences(r.err, "is missing"), 2);
}
END_TEST

START_TEST(shards_of_a_pair_that_was_edited_between_them_do_not_merge) {
  for (int i = 0; i < 3; i++) {
    const char *pair = scratch_file(
        "pair.c",
        kept(wc_format("#include \"examples/histogram/pair.c\"\nint edits = %d;", i / 2)));
    warpcheck("run", pair, "examples/histogram/right.cu", "-I.", "--backend=emu", "--seed=7",
              "--cases=12", "--out", shard(i), kept(wc_format("--shard=%d/3", i)));
  }
  const ran r = merge_three();
  assert_exit(r, 3);
  assert_contains(r.err, "or a pair's");
  ck_assert_int_eq(occurrences(r.err, "rerun"), 1);
}
END_TEST

/* The header is reached through another one, and only the last shard may see it edited. */
START_TEST(shards_merge_only_if_built_from_the_same_headers) {
  const bool edited = _i == 1;
  scratch_file("outer.h", "#include <inner.h>\n");
  const char *subject = scratch_file(
      "subject.cu", "#include \"outer.h\"\n#include \"examples/histogram/right.cu\"\n");
  for (int i = 0; i < 3; i++) {
    scratch_file("inner.h", edited && i == 2 ? "#define UNUSED 2\n" : "#define UNUSED 1\n");
    warpcheck("run", "examples/histogram/pair.c", subject, "-I.", "-I", scratch_path(""),
              "--backend=emu", "--seed=7", "--cases=6", "n=2000", "--frontend=source", "--out",
              shard(i), kept(wc_format("--shard=%d/3", i)));
  }
  const ran r = merge_three();
  assert_exit(r, edited ? 3 : 0);
  ck_assert_int_eq(occurrences(r.err, "was built from other headers"), edited);
}
END_TEST

START_TEST(a_shard_that_time_cut_short_is_no_pass) {
  const bool cut = _i == 1;
  run_shard(0, 1, "--only", RIGHT, "n=2000", cut ? "--cases=100000000" : "--cases=4",
            cut ? "--time=1" : "--time=100");
  const ran r = warpcheck("merge", shard(0), "--out", scratch_path("merged"));
  assert_exit(r, cut ? 3 : 0);
  ck_assert_int_eq(occurrences(r.err, "was cut short by --time"), cut);
  ck_assert_str_eq(text_at(merged(RIGHT), "status"), cut ? "not-run" : "pass");
}
END_TEST

START_TEST(a_report_with_no_digest_of_headers_still_merges) {
  json_t *report = make_shards(RIGHT);
  ck_assert_int_eq(json_object_del(report, "headers_digest"), 0);
  write_report(2, report);
  const ran r = merge_three();
  assert_exit(r, 0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("merge", &tests);
  tcase_add_test(tests, shards_merge_into_what_one_run_gives);
  tcase_add_test(tests, a_shard_with_nothing_to_prove_spoils_nothing);
  tcase_add_test(tests, shards_of_only_empty_cases_prove_nothing);
  tcase_add_loop_test(tests, a_shard_that_is_not_whole_is_named_with_its_rerun, 0,
                      WC_COUNT(mishaps));
  tcase_add_test(tests, the_rerun_of_a_shard_that_was_never_given_completes_the_merge);
  tcase_add_test(tests, a_shard_given_twice_counts_once);
  tcase_add_test(tests, a_fault_outranks_a_missing_shard_and_outlives_its_case_file);
  tcase_add_test(tests, a_later_failure_of_another_kind_is_still_named);
  tcase_add_test(tests, an_entry_that_one_shard_gave_up_is_not_proven);
  tcase_add_test(tests, a_subject_that_no_shard_could_read_is_no_pass);
  tcase_add_test(tests, shards_of_a_pair_that_was_edited_between_them_do_not_merge);
  tcase_add_loop_test(tests, shards_merge_only_if_built_from_the_same_headers, 0, 2);
  tcase_add_loop_test(tests, a_shard_that_time_cut_short_is_no_pass, 0, 2);
  tcase_add_test(tests, a_report_with_no_digest_of_headers_still_merges);
  tcase_add_test(tests, misuse_is_refused);
  return suite;
}
