/* What the build makes of other machines. Scripts stand in for their compilers and drivers. */
#include "base/files.h"
#include "base/process.h"
#include "tests/support/reading.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static wc_text out, err;

static int run_argv(const char *const *argv) {
  wc_text_free(&out);
  wc_text_free(&err);
  return wc_run_program((char *const *)argv, 0, &out, &err).code;
}

#define run(...) run_argv((const char *const[]){__VA_ARGS__, NULL})

/* Puts a program on PATH that prints `text`, whatever it is asked. */
static const char *stand_in(const char *name, const char *text) {
  const char *path = scratch_file(name, kept(wc_format("#!/bin/sh\nprintf '%s\\n'\n", text)));
  ck_assert_int_eq(chmod(path, 0700), 0);
  setenv("PATH", kept(wc_format("%s:%s", scratch_path("."), getenv("PATH"))), 1);
  return path;
}

static const struct {
  const char *cards, *archs, *note;
} machines[] = {{"7.5", "75\n", ""},
                {"9.0\n8.6\n9.0", "86\n90\n", ""},
                {"12.0\n9.0", "90\n", ""},
                {"6.1", "", "needs sm_75 or later"},
                {"No devices were found", "", ""}};

START_TEST(the_targets_are_the_gpus_that_are_present) {
  stand_in("nvidia-smi", machines[_i].cards);
  const char *nvcc = stand_in("nvcc", "compute_61\ncompute_75\ncompute_90\ncompute_80\ncompute_86");
  ck_assert_int_eq(run("sh", "mk/gpu-archs.sh", nvcc), 0);
  ck_assert_str_eq(wc_text_str(&out), machines[_i].archs);
  assert_contains(wc_text_str(&err), machines[_i].note);
}
END_TEST

static const struct {
  const char *kind, *answer, *refusal;
} compilers[] = {
    {"host", "__clang_major__ 11", NULL},
    {"host", "__clang_major__ 10", "is gcc 10, and warpcheck needs gcc 11 or later"},
    {"host", "14 4", NULL},
    {"host", "13 4", "is clang 13, and warpcheck needs clang 14 or later"},
    {"nvcc", "tools, release 12.0, V12.0.76", NULL},
    {"nvcc", "tools, release 11.8, V11.8.89", "is CUDA 11.8, and warpcheck needs 12.0"}};

START_TEST(a_compiler_that_is_too_old_is_refused_by_name) {
  const char *compiler = stand_in("compiler", compilers[_i].answer);
  const char *refusal = compilers[_i].refusal;
  ck_assert_int_eq(run("sh", "mk/check-compiler.sh", compilers[_i].kind, compiler),
                   refusal != NULL);
  assert_contains(wc_text_str(&err), refusal ? refusal : "");
}
END_TEST

/* The command is usr/bin/nvcc, and the compiler that it starts is in "a kit/bin". */
static const struct {
  const char *libraries, *root;
} toolkits[] = {{"a kit/lib64", "a kit"}, {"a kit/lib", "a kit"}, {"usr/lib", "usr"}};

START_TEST(the_toolkit_is_found_behind_a_wrapper) {
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("usr/bin"), &error));
  ck_assert(wc_make_folder(scratch_path("a kit/bin"), &error));
  ck_assert(wc_make_folder(scratch_path(toolkits[_i].libraries), &error));
  scratch_file(kept(wc_format("%s/libcudart_static.a", toolkits[_i].libraries)), "");
  const char *wrapper =
      stand_in("usr/bin/nvcc", kept(wc_format("#$ _HERE_=%s", scratch_path("a kit/bin"))));
  ck_assert_int_eq(run("sh", "mk/cuda-root.sh", wrapper), 0);
  const char *root = kept(realpath(scratch_path(toolkits[_i].root), NULL));
  ck_assert_str_eq(wc_text_str(&out), kept(wc_format("%s\n", root)));
}
END_TEST

/* A prefix of its own holds xxHash with no archive, as on Fedora, and only pkg-config knows it. */
START_TEST(a_shared_library_is_bundled_with_its_licence) {
  wc_error error;
  ck_assert(wc_make_folder(scratch_path("share/licenses/xxhash"), &error));
  ck_assert(wc_make_folder(scratch_path("lib"), &error));
  scratch_file("share/licenses/xxhash/LICENSE", "The terms.\n");
  scratch_file("lib/xxhash.h", "int XXH3_128bits(void);\n");
  ck_assert_int_eq(run("cc", "-shared", "-fPIC", "-Wl,-soname,libxxhash.so.7", "-o",
                       scratch_path("lib/libxxhash.so"),
                       scratch_file("hash.c", "int XXH3_128bits(void) { return 0; }\n")),
                   0);
  stand_in("pkg-config", scratch_path("lib"));
  setenv("CC", "cc", 1);
  ck_assert_int_eq(run("sh", "mk/fetch-deps.sh", scratch_path("deps"), "xxhash"), 0);
  ck_assert_int_eq(access(scratch_path("deps/bundled/libxxhash.so.7"), R_OK), 0);
  ck_assert_int_eq(access(scratch_path("deps/lib/libxxhash.so"), R_OK), 0);
  assert_contains(content_of(scratch_path("deps/include/xxhash.h")), "XXH3_128bits");
  assert_contains(content_of(scratch_path("deps/licenses/xxhash.txt")), "The terms.");
}
END_TEST

START_TEST(a_suite_that_lacks_nvcc_fails_only_if_all_tests_are_required) {
  setenv("NVCC", scratch_path("absent"), 1);
  setenv("WARPCHECK_TEST_ALL", _i ? "1" : "", 1);
  ck_assert_int_eq(run(build_path("tests/frontend/test_commands")), _i);
  assert_contains(wc_text_str(_i ? &err : &out), "cannot run nvcc");
}
END_TEST

START_TEST(the_tour_visits_every_algorithm) {
  const char *tour = content_of("mk/tour.mk");
  glob_t found;
  ck_assert_int_eq(glob("gpu/*/*.cu", 0, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *folder = found.gl_pathv[i] + strlen("gpu/");
    const char *name = kept(wc_format("%.*s", (int)strcspn(folder, "/"), folder));
    if (strcmp(folder, kept(wc_format("%s/%s.cu", name, name))) == 0)
      ck_assert_msg(fnmatch(kept(wc_format("*TOUR_ENTRIES :=* %s[ _\n]*TOUR_BACKEND :=*", name)),
                            tour, 0) == 0,
                    "the tour lacks %s", name);
  }
  globfree(&found);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("other machines", &tests);
  tcase_add_loop_test(tests, the_targets_are_the_gpus_that_are_present, 0, WC_COUNT(machines));
  tcase_add_loop_test(tests, a_compiler_that_is_too_old_is_refused_by_name, 0, WC_COUNT(compilers));
  tcase_add_loop_test(tests, the_toolkit_is_found_behind_a_wrapper, 0, WC_COUNT(toolkits));
  tcase_add_test(tests, a_shared_library_is_bundled_with_its_licence);
  tcase_add_loop_test(tests, a_suite_that_lacks_nvcc_fails_only_if_all_tests_are_required, 0, 2);
  tcase_add_test(tests, the_tour_visits_every_algorithm);
  return suite;
}
