/* The gate's script, in a bundle whose programs are stand-ins that fail when they are told to. */
#include "base/files.h"
#include "base/process.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>

/* It exits with $CODE if its name and arguments match the pattern in $FAIL. */
static const char stand_in[] =
    "#!/bin/sh\n"
    "echo \"saved cases: 9 for these entries, ${OTHERS:-0} for others\"\n"
    "echo 'a.py::test[a b]'\n"
    "case \"$0 $*\" in $FAIL) echo the reason >&2; exit \"$CODE\" ;; esac\n";

static wc_text output;

static int run(const char *const *argv) {
  wc_text_free(&output);
  return wc_run_program((char *const *)argv, 0, &output, &output).code;
}

static void make_bundle(void) {
  static const char *const programs[] = {"build/bin/warpcheck", "build/tests/exam/exam",
                                         "build/tests/suite", "build/bin/python"};
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("build/bin"), &error));
  ck_assert(wc_make_folder(scratch_path("build/tests/exam"), &error));
  for (size_t i = 0; i < WC_COUNT(programs); i++)
    ck_assert_int_eq(chmod(scratch_file(programs[i], stand_in), 0700), 0);
  scratch_file("suites", "build/tests/suite\n");
  ck_assert_int_eq(run((const char *[]){"cp", "packaging/gate/gate", scratch_path("gate"), NULL}),
                   0);
  ck_assert_int_eq(run((const char *[]){"sha256sum", scratch_path("suites"), NULL}), 0);
  scratch_file("manifest", output.data);
  setenv("PYTHON", scratch_path("build/bin/python"), 1);
  setenv("NVCC", "true", 1);
  setenv("COMPUTE_SANITIZER", "true", 1);
}

static int gate(void) {
  return run((const char *[]){scratch_path("gate"), scratch_path("the reports"), NULL});
}

START_TEST(it_passes_when_every_step_does) {
  make_bundle();
  ck_assert_int_eq(gate(), 0);
  assert_contains(output.data, "gate passed");
}
END_TEST

static const struct {
  const char *pattern, *code, *step;
  int expected;
} failures[] = {
    {"* list *", "3", "machine", 3},         {"*fuzz/corpus*", "1", "saved-cases", 1},
    {"*/suite *", "1", "suites", 1},         {"*standard*", "1", "campaign", 1},
    {"*standard*", "3", "campaign", 3},      {"*standard*", "137", "campaign", 3},
    {"*huge/set.case*", "3", "huge-set", 3}, {"*huge/filter.case*", "1", "huge-filter", 1},
    {"*--collect-only*", "2", "python", 1},  {"*a.py::test?a b?", "1", "python", 1},
    {"*--sanitize*", "3", "sanitizer", 3},   {"*/exam *", "1", "planted-faults", 1}};

START_TEST(any_step_fails_it_and_gives_its_reason) {
  make_bundle();
  setenv("FAIL", failures[_i].pattern, 1);
  setenv("CODE", failures[_i].code, 1);
  ck_assert_int_eq(gate(), failures[_i].expected);
  assert_contains(output.data, "the reason");
  assert_contains(strstr(output.data, "gate not passed"), failures[_i].step);
}
END_TEST

START_TEST(it_does_not_pass_with_a_part_missing) {
  make_bundle();
  setenv("OTHERS", "1", 1);
  ck_assert_int_eq(gate(), 3);
  assert_contains(output.data, "a saved case has no entry");
  setenv("COMPUTE_SANITIZER", "absent-sanitizer", 1);
  ck_assert_int_eq(gate(), 3);
  assert_contains(output.data, "absent-sanitizer is not on PATH");
  scratch_file("suites", "");
  ck_assert_int_eq(gate(), 3);
  assert_contains(output.data, "incomplete");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("gate", &tests);
  tcase_add_test(tests, it_passes_when_every_step_does);
  tcase_add_loop_test(tests, any_step_fails_it_and_gives_its_reason, 0, WC_COUNT(failures));
  tcase_add_test(tests, it_does_not_pass_with_a_part_missing);
  return suite;
}
