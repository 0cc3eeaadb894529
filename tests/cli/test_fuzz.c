/* `warpcheck fuzz`. The tests that need libFuzzer are left out where clang lacks it. */
#include "base/text.h"
#include "tests/support/program.h"
#include "tests/support/support.h"
#include "tests/support/tools.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "tests/fuzz/magic.cu"
/* A run ends once its entries have failed, so this limit costs nothing but when a test fails. */
#define AMPLE "500000"
#define fuzz(...)                                                                                  \
  warpcheck("fuzz", "--seed", "1", "--jobs", "1", "--out", scratch_path("out"), __VA_ARGS__)

static json_t *result(const char *entry) {
  return result_of(read_report(scratch_path("out")), entry);
}

static const struct {
  const char *entry, *kind, *shown;
  json_int_t n;
} faults[] = {
    {"scan_inclusive_u32_element", "wrong-result", "in = [3235835917]", 1},
    {"scan_inclusive_i32_large", "wrong-result", "in = [2047979687]", 1},
    {"scan_inclusive_u32_neighbours", "wrong-result", "in = [3235835917, 2047979687]", 2},
    {"scan_inclusive_u32_switch", "wrong-result", "n=1", 1},
    {"scan_inclusive_u32_overrun", "out-of-bounds", "magic.cu:", 1},
    {"scan_inclusive_u64_wide", "wrong-result", "in = [1994473404608933901]", 1},
    {"select_flagged_f32_real", "wrong-result", "values = [6172.8394]", 1},
    {"scan_exclusive_u32_init", "wrong-result", "init=3235835917", 1},
    {"scan_inclusive_u32_size", "cuda-error", "n=12,347", 12347},
};

START_TEST(a_fault_behind_a_magic_value_becomes_a_shrunk_case) {
  const char *entry = faults[_i].entry;
  const ran found = fuzz(MAGIC, "--only", entry, "--cases", AMPLE);
  assert_exit(found, 1);
  assert_contains(found.out, faults[_i].shown);
  ck_assert_str_eq(text_at(result(entry), "failure.kind"), faults[_i].kind);
  ck_assert_int_eq(number_at(result(entry), "failure.n"), faults[_i].n);
  const ran again =
      warpcheck("replay", case_file_of(scratch_path("out"), entry), "--backend", "emu");
  assert_exit(again, 1);
  assert_contains(again.out, faults[_i].kind);
}
END_TEST

START_TEST(the_random_campaign_misses_those_faults) {
  assert_exit(warpcheck("run", MAGIC, "--backend", "emu", "--seed", "1", "--only", "!(*_ok)"), 0);
}
END_TEST

START_TEST(the_correct_twins_pass_and_go_on_past_a_failure) {
  assert_exit(fuzz(MAGIC, "--only", "*_ok|*_overrun", "--cases", "1500", "--jobs", "2"), 1);
  size_t i, passed = 0;
  json_t *one;
  json_array_foreach(json_object_get(read_report(scratch_path("out")), "results"), i, one) {
    if (!strstr(text_at(one, "entry"), "_ok"))
      continue;
    ck_assert_str_eq(text_at(one, "status"), "pass");
    ck_assert_int_ge(number_at(one, "cases"), 1500);
    ck_assert_str_ne(text_at(one, "tried.sizes"), "");
    passed++;
  }
  ck_assert_uint_eq(passed, 9);
}
END_TEST

START_TEST(a_users_pair_is_fuzzed) {
  const char *pair = "examples/histogram/pair.c";
  assert_exit(fuzz(pair, "examples/histogram/wrong.cu", "--cases", AMPLE), 1);
  assert_exit(fuzz(pair, "examples/histogram/right.cu", "--cases", "300"), 0);
}
END_TEST

START_TEST(rows_times_columns_stay_small) {
  assert_exit(fuzz("examples/row_topk/pair.c", "examples/row_topk/right.cu", "--cases", "1500"), 0);
  ck_assert_int_le(number_at(result("row_topk_f32"), "largest_n"), 3 << 17);
}
END_TEST

START_TEST(the_built_in_kernels_are_the_default_and_a_corpus_is_kept) {
  const ran run = fuzz("--only", "set", "--cases", "100", "--corpus", scratch_path("a b"));
  assert_exit(run, 0);
  assert_contains(run.out, "pass  set  builtin");
  glob_t kept = {0};
  ck_assert_int_eq(glob(scratch_path("a b/*"), 0, NULL, &kept), 0);
  ck_assert_uint_ge(kept.gl_pathc, 5); /* without the kernel's guidance it would keep none */
  globfree(&kept);
}
END_TEST

static const struct {
  const char *body, *kind;
} endings[] = {{"exit(0);", "crash"}, {"abort();", "crash"}, {"for (;;) pause();", "hang"}};

START_TEST(a_subject_that_ends_or_stalls_the_process_is_a_fault) {
  char *source = wc_format("#include <cstdlib>\n#include <unistd.h>\n"
                           "extern \"C\" int wck_scan_inclusive_u32() { %s }\n",
                           endings[_i].body);
  assert_exit(fuzz(scratch_file("a.cu", source), "--cases", "9", "--timeout", "1", "--shrink", "0"),
              1);
  ck_assert_str_eq(text_at(result("scan_inclusive_u32"), "failure.kind"), endings[_i].kind);
  free(source);
}
END_TEST

/* Only the very first call stalls. */
START_TEST(a_stall_is_seen_while_another_job_goes_on) {
  const char *source = "#include <cstdlib>\n#include <unistd.h>\n"
                       "extern \"C\" int wck_scan_inclusive_u32() {\n"
                       "  if (unlink(getenv(\"FIRST\")) == 0) for (;;) pause();\n"
                       "  return cudaErrorNotSupported;\n}\n";
  setenv("FIRST", scratch_file("first", ""), 1);
  assert_exit(
      fuzz(scratch_file("a.cu", source), "--jobs=2", "--time=60", "--timeout=1", "--shrink=0"), 1);
  ck_assert_str_eq(text_at(result("scan_inclusive_u32"), "failure.kind"), "hang");
}
END_TEST

START_TEST(a_subject_that_cannot_be_read_is_no_pass_in_the_report) {
  assert_exit(fuzz(MAGIC, "absent.cu", "--only=*_init_ok", "--cases=50"), 2);
  ck_assert_int_eq(number_at(read_report(scratch_path("out")), "exit"), 2);
}
END_TEST

START_TEST(what_cannot_be_fuzzed_is_not_proven) {
  const char *declines =
      "extern \"C\" int wck_scan_inclusive_u32() { return cudaErrorNotSupported; }";
  assert_exit(fuzz(scratch_file("declines.cu", declines), "--cases", "50"), 3);
  const char *ptx = "__global__ void k() { asm(\"exit;\"); }\n"
                    "extern \"C\" int wck_scan_inclusive_u32() { return 0; }";
  const ran lacking = fuzz(scratch_file("ptx.cu", ptx));
  assert_exit(lacking, 3);
  assert_contains(lacking.out, "inline PTX");
  assert_exit(fuzz(MAGIC, "--only", "nothing"), 3);
}
END_TEST

START_TEST(bad_usage_is_refused) {
  setenv("CLANG", "no-such-clang", 1);
  assert_exit(fuzz(MAGIC, "--backend", "gpu"), 2);
  assert_exit(fuzz(MAGIC, "--corpus", scratch_file("a file", "")), 2);
  assert_exit(fuzz(MAGIC, "--tier", "huge"), 2);
}
END_TEST

START_TEST(without_libfuzzer_the_packages_are_named) {
  setenv("CLANG", _i ? "echo" : "no-such-clang", 1);
  const ran run = fuzz(MAGIC);
  assert_exit(run, 3);
  assert_contains(run.err, _i ? "echo came without it" : "no-such-clang cannot be run");
  assert_contains(run.err, "clang and libclang-rt-dev");
  ck_assert_uint_eq(json_array_size(json_object_get(read_report(scratch_path("out")), "results")),
                    0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("fuzz", &tests);
  tcase_add_test(tests, the_random_campaign_misses_those_faults);
  tcase_add_test(tests, bad_usage_is_refused);
  tcase_add_loop_test(tests, without_libfuzzer_the_packages_are_named, 0, 2);
  if (!has_libfuzzer())
    return suite;
  tcase_add_loop_test(tests, a_fault_behind_a_magic_value_becomes_a_shrunk_case, 0,
                      WC_COUNT(faults));
  tcase_add_test(tests, the_correct_twins_pass_and_go_on_past_a_failure);
  tcase_add_test(tests, a_users_pair_is_fuzzed);
  tcase_add_test(tests, rows_times_columns_stay_small);
  tcase_add_test(tests, the_built_in_kernels_are_the_default_and_a_corpus_is_kept);
  tcase_add_loop_test(tests, a_subject_that_ends_or_stalls_the_process_is_a_fault, 0,
                      WC_COUNT(endings));
  tcase_add_test(tests, a_stall_is_seen_while_another_job_goes_on);
  tcase_add_test(tests, a_subject_that_cannot_be_read_is_no_pass_in_the_report);
  tcase_add_test(tests, what_cannot_be_fuzzed_is_not_proven);
  return suite;
}
