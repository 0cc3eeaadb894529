/* These need nvcc, but no GPU. */
#include "tests/subject/building.h"
#include "tests/support/tools.h"

#include <stdio.h>

static const wc_build_options plain = {.backend = WC_BACKEND_GPU, .architecture = 80};

/* A shim whose functions show, by being linked, that the subject's calls were wrapped. */
static void set_up(void) {
  use_private_folders();
  setenv("WARPCHECK_LIB", scratch_folder("my $lib"), 1);
  const char *shim = scratch_file("shim.c", "void __wrap___cudaRegisterFunction(void) {}\n"
                                            "int __real_cudaMalloc(void);\n"
                                            "int __wrap_cudaMalloc(void) {\n"
                                            "  return __real_cudaMalloc();\n"
                                            "}\n");
  run_tool((char *[]){"cc", "-fPIC", "-c", (char *)shim, "-o",
                      (char *)scratch_path("my $lib/" WC_GPU_SHIM), NULL});
}

START_TEST(odd_names_stay_text_and_host_only_headers_are_in_the_key) {
  const char *source = scratch_file("-a 'b' $(c) `d`,e.cu", "#ifndef __CUDA_ARCH__\n"
                                                            "#include <name.h>\n"
                                                            "#endif\n"
                                                            "static_assert(sizeof TEXT == 7);\n"
                                                            "__global__ void kernel() {}\n");
  wc_build_options options = plain;
  wc_strings_add(&options.preprocessor, "-DTEXT=\"$x, 'y\"");
  wc_strings_add(&options.nvcc_flags, "-I");
  wc_strings_add(&options.nvcc_flags, scratch_folder("in, $x"));
  scratch_file("in, $x/name.h", "extern \"C\" void wck_one() {}\n");
  const ino_t first = build_exporting(source, &options, "wck_one");
  ck_assert_uint_eq(build_exporting(source, &options, "wck_one"), first);
  scratch_file("in, $x/name.h", "extern \"C\" void wck_one() { undefined(); }\n");
  assert_refused(source, &options, WC_BUILD_FAILED, "name.h(1)");
  wc_strings_free(&options.preprocessor);
  wc_strings_free(&options.nvcc_flags);
}
END_TEST

START_TEST(what_nvcc_would_interpret_is_refused) {
  assert_refused(scratch_file("a\"b.cu", ""), &plain, WC_BUILD_FAILED, "double quote");
  wc_build_options options = plain;
  wc_strings_add(&options.nvcc_flags, "-Xcompiler=$HOME");
  assert_refused(scratch_file("a.cu", ""), &options, WC_BUILD_FAILED, "interpret the $");
  wc_strings_free(&options.nvcc_flags);
  options.architecture = 990;
  assert_refused(scratch_file("a.cu", ""), &options, WC_BUILD_NOT_RUN, "this machine's GPU");
}
END_TEST

START_TEST(nvcc_exposes_a_misspelt_intrinsic_to_the_emulators_build) {
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  const wc_build_options emulated = {.backend = WC_BACKEND_EMU};
  assert_refused(scratch_file("a.cu", "__global__ void k() { __syncthread(); }\n"), &emulated,
                 WC_BUILD_FAILED, "__syncthread");
}
END_TEST

START_TEST(a_missing_nvcc_is_named) {
  setenv("NVCC", scratch_path("no-nvcc"), 1);
  assert_refused(scratch_file("a.cu", ""), &plain, WC_BUILD_NOT_RUN, "no-nvcc");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("building for a GPU", &tests);
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, a_missing_nvcc_is_named);
  if (has_nvcc()) {
    tcase_add_test(tests, odd_names_stay_text_and_host_only_headers_are_in_the_key);
    tcase_add_test(tests, what_nvcc_would_interpret_is_refused);
    tcase_add_test(tests, nvcc_exposes_a_misspelt_intrinsic_to_the_emulators_build);
  }
  return suite;
}
