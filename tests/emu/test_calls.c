/* The CUDA runtime's answers on both front ends, with no harness around the emulator. */
#include "device/backend.h"
#include "emu/front/source/source.h"
#include "subject/build.h"
#include "tests/support/support.h"
#include "tests/support/tools.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

/* What calls/probes.cu exports. */
const char *probe_name(int index);
const char *run_probe(const char *name);
void misuse(int which);
int count_multiprocessors(void);
int launch_with_much_shared_memory(bool opts_in);

static const wc_frontend frontends[] = {WC_FRONTEND_SOURCE, WC_FRONTEND_PTX};

static void *emulator, *probes;
static const char *expected_finding; /* a part of its message */
static bool ends_at_finding;

static void on_finding(const wc_finding *finding) {
  ck_assert_msg(expected_finding && strstr(finding->message, expected_finding), "%s",
                finding->message);
  if (ends_at_finding)
    _exit(0);
}

/* The library is loaded first, so its static constructors call a runtime that is not open yet. */
static void load(wc_frontend frontend) {
  char *path = NULL;
  wc_error error;
  const wc_build_options options = {.frontend = frontend};
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  ck_assert_msg(wc_build("tests/emu/calls/probes.cu", &options, &path, &error) == WC_BUILD_OK,
                "%.3000s", error.text);
  emulator = dlopen(build_path("lib/warpcheck/" WC_EMU_LIBRARY), RTLD_NOW | RTLD_GLOBAL);
  probes = dlopen(path, RTLD_NOW);
  free(path);
  ck_assert_msg(emulator && probes, "%s", dlerror());
  ck_assert(FUNCTION(emulator, emu_open)(&(emu_settings){.sink = on_finding}));
}

static void assert_child_passes(const char *name) {
  int status = 1;
  wait(&status);
  ck_assert_msg(status == 0, "%s failed", name);
}

START_TEST(each_probe_gets_an_h100s_answers) {
  load(frontends[_i]);
  const char *name;
  int count = 0;
  for (; (name = FUNCTION(probes, probe_name)(count)); count++) {
    if (check_fork() == 0) {
      expected_finding = strstr(name, "a_trap")      ? "trapped"
                         : strstr(name, "an_assert") ? "assertion failed"
                                                     : NULL;
      const char *mismatches = FUNCTION(probes, run_probe)(name);
      fputs(mismatches, stderr);
      _exit(*mismatches != '\0');
    }
    assert_child_passes(name);
  }
  ck_assert_int_ge(count, 33);
}
END_TEST

START_TEST(a_misuse_is_reported_and_a_lacking_call_is_named) {
  static const char *const findings[] = {"overlap",
                                         "writes 4100 bytes",
                                         "lacks clusters",
                                         "the device cannot reach",
                                         "lacks cudaDestroyTextureObject",
                                         "cudaLimitStackSize"};
  load(frontends[_i]);
  ends_at_finding = true;
  for (int i = 0; i < (frontends[_i] == WC_FRONTEND_PTX ? 6 : 3); i++) {
    expected_finding = findings[i];
    if (check_fork() == 0) {
      FUNCTION(probes, misuse)(i);
      _exit(1);
    }
    assert_child_passes(findings[i]);
  }
}
END_TEST

START_TEST(a_static_constructor_runs_kernels_and_settings_change_between_cases) {
  load(frontends[_i]);
  ck_assert_int_eq(*(const int *)dlsym(probes, "early_result"), 42);
  ck_assert_int_eq(FUNCTION(probes, count_multiprocessors)(), 4);
  FUNCTION(emulator, emu_set_multiprocessors)(132);
  ck_assert_int_eq(FUNCTION(probes, count_multiprocessors)(), 132);
  ck_assert_int_eq(FUNCTION(probes, launch_with_much_shared_memory)(true), WC_CUDA_SUCCESS);
  ck_assert_int_eq(FUNCTION(probes, launch_with_much_shared_memory)(false), WC_CUDA_SUCCESS);
  FUNCTION(emulator, emu_reset_function_attributes)();
  ck_assert_int_eq(FUNCTION(probes, launch_with_much_shared_memory)(false), WC_CUDA_INVALID_VALUE);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("runtime calls", &tests);
  const int count = has_nvcc() ? 2 : 1;
  tcase_add_loop_test(tests, each_probe_gets_an_h100s_answers, 0, count);
  tcase_add_loop_test(tests, a_misuse_is_reported_and_a_lacking_call_is_named, 0, count);
  tcase_add_loop_test(tests, a_static_constructor_runs_kernels_and_settings_change_between_cases, 0,
                      count);
  return suite;
}
