/* Whole programs: one is built from scenes.cu by warpcheck, and once by nvcc as a user would. */
#include "base/files.h"
#include "subject/build.h"
#include "tests/support/program.h"
#include "tests/support/support.h"
#include "tests/support/tools.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENES "tests/exec/scenes.cu"
#define from_source(...) warpcheck("exec", "--frontend=ptx", "--seed=1", SCENES, __VA_ARGS__)
#define built(...) warpcheck("exec", "--seed=1", build_path("tests/exec/scenes"), __VA_ARGS__)

/* "scenes.cu:12: " for the line with that mark. */
static const char *marked(const char *mark) {
  wc_text text = {0};
  wc_error error;
  ck_assert(wc_read_file(SCENES, 1 << 20, &text, &error));
  static char place[64];
  snprintf(place, sizeof place, "// @%s\n", mark);
  const char *end = strstr(text.data, place);
  ck_assert_ptr_nonnull(end);
  int line = 1;
  for (const char *at = text.data; at < end; at++)
    line += *at == '\n';
  wc_text_free(&text);
  snprintf(place, sizeof place, "scenes.cu:%d: ", line);
  return place;
}

typedef struct {
  const char *scene;
  int code;
  const char *says, *marks[2];
} expectation;

static void assert_as_expected(ran result, const expectation *expected) {
  assert_exit(result, expected->code);
  assert_contains(result.err, expected->says);
  for (size_t i = 0; i < 2 && expected->marks[i]; i++)
    assert_contains(result.err, marked(expected->marks[i]));
}

static const expectation of_built[] = {
    {"clean", 0, "clean: 1 launch,", {0}},
    {"nothing", 3, "it launched no kernel", {0}},
    {"race", 1, "1 finding:", {"store", "load"}},
    {"graph-edge", 0, "clean: 2 launches", {0}},
    {"no-graph-edge", 1, "wrong-stream", {0}},
    {"graph-own-memory", 0, "clean: 2 launches", {0}},
    {"graph-other-memory", 1, "a kernel on device 1 uses memory of device 0", {0}},
    {"graph-relaunched", 0, "clean: 200 launches", {0}},
    {"graph-overtaken", 1, "wrong-stream", {0}},
    {"unwritten", 0, "--strict would report 1 place: uninitialized-read at ", {0}},
    {"huge-block", 1, "a block has from 1 to 1,024 threads", {0}},
    {"reads-own", 0, "clean", {0}},
    {"reads-other", 1, "block 0, thread 53 writes", {"coalesced"}},
    {"threads", 0, "clean: 200 launches", {0}},
    {"racing-threads", 1, "wrong-stream", {0}},
    {"racing-child", 1, "1 finding:", {"store"}},
    {"death-test", 0, "clean: 1 launch,", {0}},
    {"peers", 0, "clean", {0}},
    {"no-peers", 1, "a kernel on device 1 uses memory of device 0", {0}},
    {"granted-pool", 0, "clean", {0}},
    {"closed-pool", 1, "a kernel on device 1 uses memory of device 0", {0}},
    {"polls", 0, "clean: 2 launches", {0}},
    {"too-much", 0, "68,719,476,736 bytes got cudaErrorMemoryAllocation", {0}},
    {"closed", 3, "lacks cublasCreate_v2", {"closed"}},
    {"leak", 0, "clean", {0}},
    {"exit-7", 1, "exited with code 7", {0}},
    {"aborts", 1, "ended by signal 6", {0}}};

START_TEST(a_built_program_gets_its_verdict) {
  assert_as_expected(built("--", of_built[_i].scene), &of_built[_i]);
}

/* Only with the sources are the host's own accesses seen. */
static const expectation of_source[] = {
    {"threads", 0, "clean: 200 launches", {0}},
    {"death-test", 0, "clean", {0}},
    {"ignores-copy", 1, "without waiting for the copy", {"early", "copy"}},
    {"waits-for-copy", 0, "clean", {0}},
    {"ignores-kernel", 1, "without waiting for the kernel", {"managed"}},
    {"reads-beside-kernel", 0, "clean", {0}},
    {"closed", 3, "lacks cublasCreate_v2", {"closed"}}};

START_TEST(a_source_gets_its_verdict) {
  assert_as_expected(from_source("--", of_source[_i].scene), &of_source[_i]);
}

START_TEST(a_missing_wait_shows_in_the_values) {
  ck_assert_str_eq(built("--", "ignores-copy").out, "0\n");
  ck_assert_str_eq(built("--", "waits-for-copy").out, "1\n");
}

START_TEST(three_faults_are_listed_once_each_in_every_form) {
  const char *out = scratch_path("out");
  setenv("GITHUB_ACTIONS", "true", 1);
  unsetenv("GITHUB_STEP_SUMMARY");
  const ran result = built("--out", out, "--schedules=2", "--", "three-faults");
  assert_as_expected(result, &(expectation){"", 1, "3 findings:", {"overrun", "call"}});
  ck_assert_str_eq(result.out, "");
  assert_contains(result.err, "::error file=");
  json_t *results = json_object_get(read_report(out), "results");
  const char *const kinds[] = {"cuda-error", "race", "out-of-bounds"};
  for (size_t i = 0; i < WC_COUNT(kinds); i++)
    ck_assert_str_eq(text_at(json_array_get(results, i), "failure.kind"), kinds[i]);
  ck_assert_int_eq(number_at(json_array_get(results, 0), "failure.count"), 2);
  ck_assert_int_ge(number_at(json_array_get(results, 1), "failure.count"), 200);
  const char *replay = text_at(json_array_get(results, 1), "failure.replay");
  assert_contains(replay, " exec --seed 1 /");
  assert_contains(replay, "scenes -- three-faults");
}

START_TEST(a_static_constructor_is_checked) {
  setenv("RACE_EARLY", "1", 1);
  assert_as_expected(built("--", "nothing"), &(expectation){"", 1, "race", {"store"}});
}

START_TEST(a_leak_is_a_finding_under_strict) {
  assert_as_expected(built("--strict", "--", "leak"),
                     &(expectation){"", 1, "256 bytes is never freed", {"allocation"}});
  assert_exit(built("--strict", "--", "clean"), 0);
}

START_TEST(the_children_of_a_launcher_are_checked) {
  setenv("LD_LIBRARY_PATH", build_path("tests/exec"), 1); /* a child gets no stand-in for cuBLAS */
  const ran result = warpcheck("exec", "--", "sh", "-c", "\"$0\" race; \"$0\" race; echo done",
                               build_path("tests/exec/scenes"));
  assert_as_expected(result, &(expectation){"", 1, "1 finding: 2 launches", {"load"}});
  ck_assert_str_eq(result.out, "done\n");
}

START_TEST(memory_is_flat_over_ten_times_the_launches) {
  const long few = strtol(built("--", "few-launches").out, NULL, 10);
  const long many = strtol(built("--", "many-launches").out, NULL, 10);
  ck_assert_int_gt(few, 0);
  ck_assert_int_gt(many, 0);
  ck_assert_int_lt(many, few + 2048);
}

START_TEST(shadow_memory_is_bounded_and_says_so) {
  const ran result = built("--", "touches-much");
  assert_as_expected(result, &(expectation){"", 0, "touched too much to follow exactly", {0}});
  const long peak_mib = strtol(result.out, NULL, 10) / 1024;
  ck_assert(peak_mib > 0 && peak_mib < 3072);
}

START_TEST(a_stopped_run_leaves_a_report_and_no_process) {
  const char *out = scratch_path("out");
  const ran result = _i ? built("--out", out, "--", "interrupts")
                        : built("--out", out, "--timeout=3", "--", "sleeps");
  assert_exit(result, _i ? 3 : 1);
  assert_contains(result.err, _i ? "it was interrupted" : "did not end in 3 s");
  ck_assert_int_eq(number_at(read_report(out), "exit"), result.code);
  const pid_t child = (pid_t)strtol(result.out, NULL, 10);
  ck_assert_int_gt(child, 0);
  ck_assert_int_ne(kill(child, 0), 0);
}

START_TEST(a_suppression_lets_the_other_faults_show) {
  char *lines = wc_format("race %.*s it is harmless\nleak * none\n",
                          (int)strlen(marked("load")) - 2, marked("load"));
  const char *file = scratch_file("known.txt", lines);
  free(lines);
  const ran result = built("--suppress", file, "--", "three-faults");
  assert_as_expected(result, &(expectation){"", 1, "2 findings:", {"overrun"}});
  assert_contains(result.err, "findings (it is harmless)");
  assert_contains(result.err, "known.txt:2: leak * matched nothing");
  assert_exit(built("--suppress", file, "--", "race"), 0);
}

START_TEST(a_static_runtime_is_refused_with_the_flags_that_mend_it) {
  const char *program = build_path("tests/exec/static");
  const ran result = warpcheck("exec", program);
  assert_as_expected(result, &(expectation){"", 3, "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared", {0}});
  assert_as_expected(warpcheck("exec", "--", "env", program),
                     &(expectation){"", 3, "-cudart shared", {0}});
}

START_TEST(a_program_without_ptx_is_refused_with_the_flags_that_mend_it) {
  assert_as_expected(warpcheck("exec", build_path("tests/exec/no-ptx")),
                     &(expectation){"", 3, "-DCMAKE_CUDA_ARCHITECTURES=90", {0}});
}

START_TEST(several_sources_need_no_nvcc) {
  const char *helper = scratch_file("size.c", "int size(void) { return SIZE; }\n");
  const char *program = scratch_file(
      "main.cpp",
      "extern \"C\" int size(void);\nint fill(int n);\nint main() { return fill(size()); }\n");
  setenv("NVCC", "/no/such/nvcc", 1);
  const ran result =
      warpcheck("exec", "--frontend=auto", "-DSIZE=33", program, "tests/exec/fill.cu", helper);
  assert_as_expected(result, &(expectation){"", 1, "fill.cu:2: block 0, thread 32 writes", {0}});
  assert_contains(result.err, "(source)");
}

START_TEST(bad_usage_is_exit_2) {
  assert_exit(warpcheck("exec"), 2);
  assert_exit(warpcheck("exec", "no-such-program"), 2);
  assert_exit(warpcheck("exec", "no-such-file.cu"), 2);
  assert_exit(warpcheck("exec", "--backend=gpu", SCENES), 2);
  assert_exit(warpcheck("exec", SCENES, "argument"), 2);
  assert_exit(warpcheck("exec", "--frontend=source", scratch_file("bad.cu", "int main() { oops }")),
              2);
  assert_as_expected(warpcheck("exec", "--frontend=source", "tests/exec/fill.cu"),
                     &(expectation){"", 2, "has no main", {0}});
}

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("exec", &tests);
  tcase_add_test(tests, several_sources_need_no_nvcc);
  tcase_add_test(tests, bad_usage_is_exit_2);
  if (!has_nvcc())
    return suite;
  tcase_add_loop_test(tests, a_built_program_gets_its_verdict, 0, WC_COUNT(of_built));
  tcase_add_loop_test(tests, a_source_gets_its_verdict, 0, WC_COUNT(of_source));
  tcase_add_test(tests, a_missing_wait_shows_in_the_values);
  tcase_add_test(tests, three_faults_are_listed_once_each_in_every_form);
  tcase_add_test(tests, a_static_constructor_is_checked);
  tcase_add_test(tests, a_leak_is_a_finding_under_strict);
  tcase_add_test(tests, the_children_of_a_launcher_are_checked);
  tcase_add_test(tests, memory_is_flat_over_ten_times_the_launches);
  tcase_add_test(tests, shadow_memory_is_bounded_and_says_so);
  tcase_add_loop_test(tests, a_stopped_run_leaves_a_report_and_no_process, 0, 2);
  tcase_add_test(tests, a_suppression_lets_the_other_faults_show);
  tcase_add_test(tests, a_static_runtime_is_refused_with_the_flags_that_mend_it);
  tcase_add_test(tests, a_program_without_ptx_is_refused_with_the_flags_that_mend_it);
  return suite;
}
