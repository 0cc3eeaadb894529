/* `warpcheck mutate` on a subject in which each function has a mutant of one status. */
#include "base/files.h"
#include "base/process.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char header[] =
    "size_t pass(size_t a) { return *(volatile size_t *)&a; }\n"
    "__device__ inline unsigned add(unsigned a, unsigned b) {\n"
    "  return a + b;\n"
    "}\n"
    "template <class T> T unused(T a) { return a * a; }\n"
    "inline size_t least(size_t a, size_t b) { return a < b ? pass(a) : b; }\n"
    "inline const unsigned *end(const unsigned *p, size_t n) {\n"
    "  return p + n;\n"
    "}\n"
    "inline size_t span(const unsigned *p, const unsigned *q) {\n"
    "  return q - p;\n"
    "}\n"
    "inline void wait(bool forever) { while (forever) asm(\"\"); }\n"
    "inline void pause_briefly() { return wait(false); }\n";

static const char subject[] =
    "#include HEADER\n"
    "__global__ void scan(const unsigned *in, unsigned *out, size_t n) {\n"
    "  for (unsigned i = 0, sum = FIRST; i < n; i++)\n"
    "    out[i] = sum = add(sum, in[i]);\n"
    "}\n"
    "extern \"C\" cudaError_t wck_scan_inclusive_u32(void *tmp, size_t *bytes,\n"
    "    const unsigned *in, unsigned *out, size_t n, cudaStream_t stream) {\n"
    "  pause_briefly();\n"
    "  if (tmp)\n"
    "    scan<<<1, 1, 0, stream>>>(in, out, span(in, end(in, n)));\n"
    "  else\n"
    "    *bytes = least(n, 8);\n"
    "  return cudaGetLastError();\n"
    "}\n";

static const char *write_subject(void) {
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("my headers"), &error));
  scratch_file("my headers/steps.cuh", header);
  return scratch_file("my.cu", subject);
}

#define mutate(...)                                                                                \
  warpcheck("mutate", write_subject(), "-I", scratch_path("my headers"), "-DHEADER=<steps.cuh>",   \
            "-DFIRST=0", "--seed=1", "--cases=8", __VA_ARGS__)

static void assert_file_contains(const char *name, const char *part) {
  const char *text = content_of(scratch_path(name));
  assert_contains(text, part);
}

/* A list of equivalent mutants with the one whose key starts with `start`. */
static const char *list_with(const char *start) {
  const ran r = mutate("--dry-run");
  const char *key = strstr(r.out, start);
  ck_assert_msg(key, "%s%s", r.out, r.err);
  char *line = wc_format("# a comment\n\n%.*s  its reason\n", (int)strcspn(key, "\n"), key);
  const char *path = scratch_file("list.txt", line);
  free(line);
  return path;
}

START_TEST(each_status_is_told_apart_and_the_files_stay_as_they_were) {
  const char *out = scratch_path("out");
  ran r = mutate("--mutants=*:@(add|unused|least|span):*", "--out", out, "--min-score=50");
  assert_exit(r, 0);
  assert_contains(r.out, "score 50.0%: 1 of 2 mutants killed, 1 survived");
  assert_contains(r.out, "1 do not compile, 1 compile to the same code");
  assert_contains(r.out, "steps.cuh:6  comparison  steps.cuh:least:");
  assert_contains(r.out,
                  "\n+inline size_t least(size_t a, size_t b) { return a <= b ? pass(a) : b; }\n");
  assert_file_contains("out/mutation.json", "wrong-result");
  assert_file_contains("my headers/steps.cuh", header);
  assert_file_contains("my.cu", subject);

  r = mutate("--mutants=*:@(add|least):*", "--out", out, "--resume", "--min-score=50.1");
  assert_exit(r, 1);
  assert_contains(r.err, "under --min-score 50.1");

  const char *list = list_with("steps.cuh:least:");
  r = mutate("--mutants=*:@(add|least):*", "--out", out, "--resume", "--min-score=100",
             "--equivalent", list);
  assert_exit(r, 0);
  assert_contains(r.out, "1 listed as equivalent");
  ck_assert(!strstr(r.out, "SURVIVED"));

  r = mutate("--out", out, "--resume", "--seed=2");
  assert_exit(r, 2);
  assert_contains(r.err, "cannot resume");
}
END_TEST

START_TEST(a_listed_mutant_that_fails_is_an_error) {
  const char *list = list_with("steps.cuh:add:");
  const ran r = mutate("--mutants=*:add:*", "--equivalent", list);
  assert_exit(r, 2);
  assert_contains(r.err, "is listed as equivalent, but fails");
}
END_TEST

START_TEST(a_stale_item_or_one_without_a_reason_is_an_error) {
  const char *text = content_of(list_with("steps.cuh:add:"));
  char *bad =
      wc_format("my.cu:scan:00000000 gone\n%.*s\n", (int)(strstr(text, "  its") - text), text);
  const ran r = mutate("--dry-run", "--equivalent", scratch_file("bad.txt", bad));
  assert_exit(r, 2);
  assert_contains(r.err, "bad.txt:1: my.cu:scan:00000000 names no mutant");
  assert_contains(r.err, "needs a reason");
  free(bad);
}
END_TEST

START_TEST(mutants_lie_in_a_subjects_headers_but_not_in_the_emulators) {
  const ran r = warpcheck("mutate", "gpu/filter/filter.cu", "gpu/multiselect/multiselect.cu",
                          "gpu/scan/scan.cu", "gpu/select/select.cu", "gpu/set/set.cu",
                          "gpu/topk/topk.cu", "-DWCK_SMALL_TILES", "--dry-run");
  assert_exit(r, 0);
  assert_contains(r.out, "gpu/common/look_back.cuh");
  ck_assert(!strstr(r.out, "emu-include"));
}
END_TEST

START_TEST(a_subject_that_fails_unchanged_gets_no_score) {
  const ran r = mutate("-DFIRST=1");
  assert_exit(r, 1);
  assert_contains(r.err, "must pass unchanged");
  ck_assert(!strstr(r.out, "score"));
}
END_TEST

START_TEST(a_mutant_that_spins_on_the_host_is_killed) {
  const ran r = mutate("--mutants=*:pause_briefly:*", "--out", scratch_path("out"));
  assert_exit(r, 0);
  assert_file_contains("out/mutation.json", "case 0: hang");
}
END_TEST

START_TEST(a_header_included_by_its_absolute_path_is_mutated) {
  write_subject();
  char *text =
      wc_format("#include \"%s\"%s", scratch_path("my headers/steps.cuh"), strchr(subject, '\n'));
  const ran r = warpcheck("mutate", scratch_file("other.cu", text), "-DFIRST=0", "--cases=8",
                          "--mutants=*:add:*");
  assert_contains(r.out, "1 of 1 mutants killed");
  free(text);
}
END_TEST

START_TEST(a_sample_has_its_size_and_does_not_depend_on_the_jobs) {
  const char *saved[2];
  for (size_t i = 0; i < 2; i++) {
    const ran r = mutate("--mutants=*:@(add|unused|span|scan):*", "--sample=2", "--out",
                         scratch_path("out"), i ? "--jobs=3" : "--jobs=1");
    assert_contains(r.out, " of 2 mutants killed");
    saved[i] = content_of(scratch_path("out/mutation.json"));
  }
  for (const char *key = saved[0]; (key = strstr(key + 1, "\"key\""));) {
    char *line = wc_format("%.*s", (int)strcspn(key, ",\n"), key);
    assert_contains(saved[1], line);
    free(line);
  }
}
END_TEST

START_TEST(a_users_pair_judges_the_mutants) {
  const ran r = warpcheck("mutate", "examples/histogram/pair.c", "examples/histogram/right.cu",
                          "--seed=1", "--cases=12", "--sample=2");
  assert_exit(r, 0);
  assert_contains(r.out, "1 of 2 mutants killed");
  assert_contains(r.out, "SURVIVED  examples/histogram/right.cu:");
}
END_TEST

START_TEST(ctrl_c_leaves_no_file_and_no_process) {
  wc_error error;
  const char *temporary = scratch_path("tmp");
  ck_assert(wc_make_folder(temporary, &error));
  setenv("TMPDIR", temporary, 1);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const char *program = build_path("bin/warpcheck"), *source = write_subject();
  const char *headers = scratch_path("my headers"), *out = scratch_path("out");
  const char *log = scratch_path("log");
  const pid_t child = wc_fork();
  if (child == 0) {
    if (freopen(log, "w", stdout) && freopen(log, "a", stderr))
      execl(program, program, "mutate", source, "-I", headers, "-DHEADER=<steps.cuh>", "-DFIRST=0",
            "--cases=8", "--jobs=2", "--out", out, NULL);
    _exit(127);
  }
  int status = 0;
  while (count_files(temporary, "[!.]*/root") == 0) { /* a mutant is being built */
    ck_assert_int_eq(waitpid(child, &status, WNOHANG), 0);
    usleep(20000);
  }
  kill(child, SIGINT);
  waitpid(child, &status, 0);
  ck_assert_int_eq(WEXITSTATUS(status), 3);
  while (waitpid(-1, &status, 0) > 0) /* a compiler's own children are ours to bury */
    ck_assert(WIFSIGNALED(status));
  ck_assert_uint_eq(count_files(temporary, "*"), 0);
  assert_file_contains("out/mutation.json", "\"complete\": false");
}
END_TEST

static const struct {
  const char *argument, *words;
  int code;
} refusals[] = {{"--backend=gpu", "emulator only", 2},  {"--min-score=101", "0 to 100", 2},
                {"--sample=0", "whole number", 2},      {"--resume", "needs the --out", 2},
                {"builtin", "needs the source", 2},     {"missing.cu", "cannot read", 2},
                {"--equivalent=missing", "missing", 2}, {"--mutants=nothing", "no score", 3}};

START_TEST(bad_usage_is_named) {
  const ran r = mutate(refusals[_i].argument);
  assert_exit(r, refusals[_i].code);
  assert_contains(r.err, refusals[_i].words);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("mutate", &tests);
  tcase_add_test(tests, each_status_is_told_apart_and_the_files_stay_as_they_were);
  tcase_add_test(tests, a_listed_mutant_that_fails_is_an_error);
  tcase_add_test(tests, a_stale_item_or_one_without_a_reason_is_an_error);
  tcase_add_test(tests, mutants_lie_in_a_subjects_headers_but_not_in_the_emulators);
  tcase_add_test(tests, a_subject_that_fails_unchanged_gets_no_score);
  tcase_add_test(tests, a_mutant_that_spins_on_the_host_is_killed);
  tcase_add_test(tests, a_header_included_by_its_absolute_path_is_mutated);
  tcase_add_test(tests, a_sample_has_its_size_and_does_not_depend_on_the_jobs);
  tcase_add_test(tests, a_users_pair_judges_the_mutants);
  tcase_add_test(tests, ctrl_c_leaves_no_file_and_no_process);
  tcase_add_loop_test(tests, bad_usage_is_named, 0, WC_COUNT(refusals));
  return suite;
}
