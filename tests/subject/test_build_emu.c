#include "tests/subject/building.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const wc_build_options plain = {.backend = WC_BACKEND_EMU};

static void set_up(void) {
  use_private_folders();
  setenv("NVCC", scratch_path("no-nvcc"), 1);
}

START_TEST(a_subject_is_compiled_again_only_when_its_text_changes) {
  const char *source = scratch_file("-a \"b\" $c,d.cu", "#include \"name.h\"\n"
                                                        "__global__ void kernel(int *) {}\n"
                                                        "extern \"C\" void NAME() {\n"
                                                        "  kernel<<<BLOCKS, 1>>>(nullptr);\n"
                                                        "}\n");
  wc_build_options options = plain;
  wc_strings_add(&options.preprocessor, "-DBLOCKS=(1 + 1)");
  wc_strings_add(&options.nvcc_flags, "-I");
  wc_strings_add(&options.nvcc_flags, scratch_folder("far"));
  wc_strings_add(&options.nvcc_flags, "--extended-lambda");
  const char *header = scratch_file("far/name.h", "#define NAME wck_one\n");
  const ino_t first = build_exporting(source, &options, "wck_one");
  ck_assert_uint_eq(build_exporting(source, &options, "wck_one"), first);

  struct stat before;
  ck_assert_int_eq(stat(header, &before), 0);
  scratch_file("far/name.h", "#define NAME wck_two\n");
  utimensat(AT_FDCWD, header, (struct timespec[]){before.st_atim, before.st_mtim}, 0);
  build_exporting(source, &options, "wck_two");
  scratch_file("name.h", "#define NAME wck_near\n");
  build_exporting(source, &options, "wck_near");
  wc_strings_free(&options.preprocessor);
  wc_strings_free(&options.nvcc_flags);
}
END_TEST

static const struct {
  const char *text;
  wc_build_status status;
  const char *named;
} refusals[] = {
    {"#include <cub/cub.cuh>\n", WC_BUILD_NOT_RUN, "cub/cub.cuh"},
    {"#include \"cuda_utils.h\"\n", WC_BUILD_FAILED, "cuda_utils.h"},
    {"__global__ void k() { asm volatile(\"membar.gl;\"); }\n", WC_BUILD_NOT_RUN, "PTX"},
    {"__global__ void k(float *x) { *x = __frsqrt_rn(*x); }\n", WC_BUILD_NOT_RUN, "__frsqrt_rn"},
    {"\n__global__ void k(int *x) { *x = 1 }\n", WC_BUILD_FAILED, "bad.cu:2"},
    {"extern \"C\" int cudaGLStop(); int f() { return cudaGLStop(); }\n", WC_BUILD_NOT_RUN,
     "cudaGLStop"},
    {"int helper(); int f() { return helper(); }\n", WC_BUILD_FAILED, "helper"}};

START_TEST(a_users_error_is_told_from_what_the_emulator_lacks) {
  assert_refused(scratch_file("bad.cu", refusals[_i].text), &plain, refusals[_i].status,
                 refusals[_i].named);
}
END_TEST

START_TEST(half_floats_compile_beside_the_warp_intrinsics) {
  build_exporting(scratch_file("a.cu",
                               "#include <cuda_bf16.h>\n"
                               "extern \"C\" __global__ void wck_k(half *a, nv_bfloat162 *b) {\n"
                               "  *a += __shfl_down_sync(~0U, *a, 1);\n"
                               "  *b = __shfl_xor_sync(~0U, *b, threadIdx.x);\n"
                               "}\n"),
                  &plain, "wck_k");
}
END_TEST

START_TEST(missing_sources_and_compilers_are_named) {
  assert_refused(scratch_path("absent.cu"), &plain, WC_BUILD_FAILED, "absent.cu: No such file");
  assert_refused(scratch_folder("folder.cu"), &plain, WC_BUILD_FAILED, "not a regular file");
  unsetenv("CXX");
  setenv("PATH", scratch_folder("empty"), 1);
  assert_refused(scratch_file("a.cu", ""), &plain, WC_BUILD_NOT_RUN, "package g++");
}
END_TEST

static int build_in_child(const void *source) {
  char *library = NULL;
  wc_error error;
  return (int)wc_build(source, &plain, &library, &error);
}

START_TEST(the_next_build_clears_up_after_a_killed_one) {
  const char *source = scratch_file("a.cu", "#error stop\n");
  const char *killer = scratch_file("killer", "#!/bin/sh\nkill -KILL $PPID\n");
  ck_assert_int_eq(chmod(killer, 0700), 0);
  setenv("CXX", killer, 1);
  wc_text output = {0};
  ck_assert_int_eq(wc_run_function(build_in_child, source, 0, &output, &output).code,
                   128 + SIGKILL);
  wc_text_free(&output);
  ck_assert_int_eq(count_files(scratch_path("tmp")), 1);
  unsetenv("CXX");
  assert_refused(source, &plain, WC_BUILD_FAILED, "stop");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("building for the emulator", &tests);
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, a_subject_is_compiled_again_only_when_its_text_changes);
  tcase_add_loop_test(tests, a_users_error_is_told_from_what_the_emulator_lacks, 0,
                      WC_COUNT(refusals));
  tcase_add_test(tests, half_floats_compile_beside_the_warp_intrinsics);
  tcase_add_test(tests, missing_sources_and_compilers_are_named);
  tcase_add_test(tests, the_next_build_clears_up_after_a_killed_one);
  return suite;
}
