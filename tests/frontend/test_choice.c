/* Which front end a subject gets, and what the source front end says of itself. A script stands in
 * for nvcc: it tells its release, and rejects every file. */
#include "base/files.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"

#include <stdlib.h>
#include <sys/stat.h>

#define BUGGY "examples/scan_tile_bug.cu"
#define REJECTED "error: the stand-in ran"

static void use_nvcc_of(const char *release) {
  char *script = wc_format("#!/bin/sh\n"
                           "[ \"$1\" = --version ] && echo 'tools, release %s, V' && exit\n"
                           "echo 'a.cu(1): " REJECTED "'; exit 1\n",
                           release);
  const char *path = scratch_file("nvcc", script);
  free(script);
  ck_assert_int_eq(chmod(path, 0700), 0);
  setenv("NVCC", path, 1);
}

static void set_up(void) {
  unsetenv("WARPCHECK_FRONTEND");
  use_nvcc_of("13.0");
}

#define run(...) warpcheck("run", "--backend=emu", "--seed=1", "--shrink=0", __VA_ARGS__)

static const char *including_the_example(const char *name, const char *before) {
  char *example = realpath(BUGGY, NULL);
  const char *path = scratch_file(name, kept(wc_format("%s#include \"%s\"\n", before, example)));
  free(example);
  return path;
}

START_TEST(auto_takes_ptx_if_there_is_an_nvcc) {
  const ran r = run(BUGGY);
  assert_exit(r, 2);
  assert_contains(r.out, "\nfrontend ptx: " BUGGY " (nvcc 13.0)\n");
  assert_contains(r.err, REJECTED);
}
END_TEST

START_TEST(without_a_fit_nvcc_auto_takes_source_and_ptx_is_not_run) {
  const char *reason = _i ? "needs CUDA 12 or later" : "which NVCC names";
  if (_i)
    use_nvcc_of("11.5");
  else
    setenv("NVCC", scratch_path("absent"), 1);
  ran r = run(BUGGY, "--out", scratch_path("out"));
  assert_exit(r, 1);
  assert_contains(r.out, "\nfrontend source: " BUGGY " (");
  assert_contains(r.out, reason);
  ck_assert_str_eq(text_at(read_report(scratch_path("out")), "frontend"), "source");
  r = run(BUGGY, "builtin", "--frontend=ptx");
  assert_exit(r, 3);
  ck_assert_int_eq(occurrences(r.out, reason), 2);
}
END_TEST

START_TEST(a_file_that_tests_the_emulators_macro_gets_source) {
  scratch_file("tiles.h", "#if defined(__WARPCHECK_EMU__)\n#endif\n");
  static const char *const texts[] = {"#ifdef __WARPCHECK_EMU__\n#endif\n", "#include <tiles.h>\n",
                                      "// __WARPCHECK_EMU__\n"};
  const ran r = warpcheck("list", "--backend=emu", including_the_example("a.cu", texts[_i]), "-I",
                          scratch_path(""));
  assert_exit(r, _i < 2 ? 0 : 2);
}
END_TEST

START_TEST(builtin_gets_source_and_its_report_says_what_that_leaves_out) {
  const ran r = run("--only=scan_exclusive_u32", "--cases=8", "--out", scratch_path("out"));
  assert_exit(r, 0);
  assert_contains(r.out, "\nfrontend source: builtin (with small tiles)\n");
  const char *page = content_of(scratch_path("out/report.html"));
  assert_contains(page, "small tiles were used");
  assert_contains(page, "fused multiply-add");
}
END_TEST

static const char *edited(const char *path, const char *key, const char *value) {
  json_t *tree = json_load_file(path, 0, NULL);
  ck_assert_str_eq(text_at(tree, "frontend"), "source");
  ck_assert_int_eq(
      value ? json_object_set_new(tree, key, json_string(value)) : json_object_del(tree, key), 0);
  ck_assert_int_eq(json_dump_file(tree, path, 0), 0);
  json_decref(tree);
  return path;
}

static const struct {
  const char *frontend;
  int code;
  const char *said;
} saved_frontends[] = {{"source", 1, "frontend source"},
                       {NULL, 1, "frontend source"},
                       {"ptx", 2, REJECTED},
                       {"sass", 2, "\"frontend\" is neither"}};

START_TEST(a_case_replays_on_its_own_front_end) {
  const char *out = scratch_path("out");
  assert_exit(run(BUGGY, "--frontend=source", "--out", out), 1);
  const char *path =
      edited(case_file_of(out, "scan_exclusive_u32"), "frontend", saved_frontends[_i].frontend);
  const ran r = warpcheck("replay", path, "--backend=emu");
  assert_exit(r, saved_frontends[_i].code);
  assert_contains(r.code == 1 ? r.out : r.err, saved_frontends[_i].said);
}
END_TEST

START_TEST(a_saved_schedule_keeps_a_run_on_source) {
  static const char format[] = "{\"format\": 1, \"backend\": \"emu\", \"entry\": "
                               "\"scan_exclusive_u32\", \"values\": {\"schedule\": \"%d\"}}";
  const char *saved = scratch_file("old.case", kept(wc_format(format, _i)));
  const ran r = run(BUGGY, "--regressions", saved, "--out", scratch_path("out"));
  assert_contains(r.out, _i ? "\nfrontend source" : "\nfrontend ptx");
}
END_TEST

START_TEST(merge_leaves_out_a_shard_of_the_other_front_end) {
  const char *folders[] = {scratch_path("0"), scratch_path("1")};
  for (int i = 0; i < 2; i++)
    assert_exit(run("--only=scan_exclusive_u32", "--cases=16", i ? "--shard=1/2" : "--shard=0/2",
                    "--out", folders[i]),
                0);
  edited(scratch_path("0/report.json"), "frontend", NULL);
  assert_exit(warpcheck("merge", folders[0], folders[1]), 0);
  edited(scratch_path("1/report.json"), "frontend", "ptx");
  const ran r = warpcheck("merge", folders[0], folders[1]);
  assert_exit(r, 3);
  assert_contains(kept(wc_format("%s%s", r.out, r.err)), ": frontend");
}
END_TEST

static const char *const refusals[][2] = {
    {"\n#include <cub/cub.cuh>\n", "a.cu:2: the source front end lacks the header cub/cub.cuh"},
    {"\n\n#include <cublasLt.h>\n", "a.cu:3: the source front end lacks the header cublasLt.h"},
    {"#include \"own.h\"\n", "own.h:2: the source front end lacks the header cublasLt.h"},
    {"\ncudaTextureObject_t t;\n", "a.cu:2: the source front end lacks cudaTextureObject_t"},
    {"\n__global__ void k() { asm(\"exit;\"); }\n", "a.cu:2: "}};

/* The folder stands for a toolkit's, whose headers are found but do not compile. */
START_TEST(a_refusal_has_its_line_and_says_how_to_get_nvcc) {
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("include/crt"), &error));
  scratch_file("include/crt/host_config.h", "");
  scratch_file("include/cublasLt.h", "#include \"vector_types.h\"\n");
  scratch_file("include/vector_types.h", "struct int2 {};\n");
  scratch_file("own.h", "\n#include <cublasLt.h>\n");
  setenv("NVCC", scratch_path("absent"), 1);
  const ran r = run(scratch_file("a.cu", refusals[_i][0]), "--frontend=source", "-I",
                    scratch_path("include"));
  assert_exit(r, 3);
  assert_contains(r.out, refusals[_i][1]);
  assert_contains(r.out, "make toolkit");
}
END_TEST

START_TEST(source_follows_the_preprocessors_flags) {
  const char *header = scratch_file("first.h", "#define FIRST 1\n");
  const char *source =
      including_the_example("a.cu", "static_assert(FIRST && __CUDA_ARCH__ == 800);\n");
  assert_exit(warpcheck("list", source, "--backend=emu", "--frontend=source", "--nvcc-flags",
                        kept(wc_format("-include %s -arch=sm_80", header))),
              0);
  const ran r = run(BUGGY, "--frontend=source", "--nvcc-flags=--use_fast_math");
  assert_exit(r, 3);
  assert_contains(r.out, "cannot follow --use_fast_math");
}
END_TEST

START_TEST(an_unknown_front_end_is_bad_usage) {
  assert_exit(run("--frontend=sass"), 2);
  setenv("WARPCHECK_FRONTEND", "sass", 1);
  const ran r = run(BUGGY);
  assert_exit(r, 2);
  assert_contains(r.err, "WARPCHECK_FRONTEND: \"sass\" is none of");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("choosing a front end", &tests);
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, auto_takes_ptx_if_there_is_an_nvcc);
  tcase_add_loop_test(tests, without_a_fit_nvcc_auto_takes_source_and_ptx_is_not_run, 0, 2);
  tcase_add_loop_test(tests, a_file_that_tests_the_emulators_macro_gets_source, 0, 3);
  tcase_add_test(tests, builtin_gets_source_and_its_report_says_what_that_leaves_out);
  tcase_add_loop_test(tests, a_case_replays_on_its_own_front_end, 0, WC_COUNT(saved_frontends));
  tcase_add_loop_test(tests, a_saved_schedule_keeps_a_run_on_source, 0, 2);
  tcase_add_test(tests, merge_leaves_out_a_shard_of_the_other_front_end);
  tcase_add_loop_test(tests, a_refusal_has_its_line_and_says_how_to_get_nvcc, 0,
                      WC_COUNT(refusals));
  tcase_add_test(tests, source_follows_the_preprocessors_flags);
  tcase_add_test(tests, an_unknown_front_end_is_bad_usage);
  return suite;
}
