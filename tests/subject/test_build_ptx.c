/* This needs nvcc. */
#include "tests/subject/building.h"

START_TEST(a_subject_is_compiled_only_once) {
  use_private_folders();
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  const char *source = scratch_file("a.cu", "#include <memory>\nextern \"C\" void wck_one() {}\n");
  const wc_build_options options = {.backend = WC_BACKEND_EMU, .frontend = WC_FRONTEND_PTX};
  const ino_t first = build_exporting(source, &options, "wck_one");
  ck_assert_uint_eq(build_exporting(source, &options, "wck_one"), first);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("building for the ptx front end", &tests);
  tcase_add_test(tests, a_subject_is_compiled_only_once);
  return suite;
}
