/* The emulator as a library: no backend table, no worker and no pair. */
#include "device/backend.h"
#include "emu/front/source/source.h"
#include "subject/build.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <stdlib.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

static unsigned found[WC_FAULT_KIND_COUNT], total;

static void count(const wc_finding *finding) {
  found[finding->kind]++;
  total++;
}

static void run_program(bool faulty) {
  char *path = NULL;
  wc_error error;
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  ck_assert_msg(wc_build("tests/emu/alone.cu", &(wc_build_options){0}, &path, &error) ==
                    WC_BUILD_OK,
                "%.3000s", error.text);
  void *emulator = dlopen(build_path("lib/warpcheck/" WC_EMU_LIBRARY), RTLD_NOW | RTLD_GLOBAL);
  ck_assert_ptr_nonnull(emulator);
  ck_assert(FUNCTION(emulator, emu_open)(&(emu_settings){.sink = count}));
  ck_assert(FUNCTION(emulator, emu_source_open)());
  void *program = dlopen(path, RTLD_NOW);
  free(path);
  ck_assert(FUNCTION(emulator, emu_source_attach)(program));
  int ends[2];
  ck_assert_int_eq(((int (*)(bool, int *))dlsym(program, "run"))(faulty, ends), 0);
  ck_assert_int_eq(ends[0], 63);
  ck_assert_int_eq(ends[1], 0);
}

START_TEST(one_run_gives_two_findings_and_goes_on) {
  run_program(true);
  ck_assert_uint_gt(found[WC_FAULT_RACE], 0);
  ck_assert_uint_eq(found[WC_FAULT_OUT_OF_BOUNDS], 1);
  ck_assert_uint_eq(total, found[WC_FAULT_RACE] + 1);
}
END_TEST

START_TEST(its_correct_twin_gives_none) {
  run_program(false);
  ck_assert_uint_eq(total, 0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("emulator alone", &tests);
  tcase_add_test(tests, one_run_gives_two_findings_and_goes_on);
  tcase_add_test(tests, its_correct_twin_gives_none);
  return suite;
}
