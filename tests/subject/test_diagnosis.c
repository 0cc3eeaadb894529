/* The wordings of gcc, clang and the linker, judged with no nvcc to ask; and the user's flags. */
#include "subject/diagnosis_emu.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const struct {
  const char *complaint, *missing; /* NULL for the user's own error */
} complaints[] = {
    {"fatal error: 'thrust/scan.h' file not found", "the header thrust/scan.h"},
    {"fatal error: cuda/barrier: No such file or directory", "the header cuda/barrier"},
    {"fatal error: curand_kernel.h: No such file or directory", "the header curand_kernel.h"},
    {"fatal error: cuda/helpers.cuh: No such file or directory", NULL},
    {"fatal error: cube.h: No such file or directory", NULL},
    {"error: 'cudaTextureObject_t' does not name a type", "cudaTextureObject_t"},
    {"error: 'cublasHandle_t' does not name a type", "cublasHandle_t"},
    {"error: 'CUBLAS_CHECK' was not declared in this scope", NULL},
    {"error: use of undeclared identifier 'erfinvf'", "erfinvf"},
    {"error: there are no arguments to '__isGlobal' that depend on a template", "__isGlobal"},
    {"error: 'reduce' is not a member of 'cg'", "cg::reduce"},
    {"error: 'barrier' in namespace 'cuda' does not name a template type", "cuda::barrier"},
    {"error: no template named 'pipeline' in namespace 'cuda'", "cuda::pipeline"},
    {"error: 'struct cudaDeviceProp' has no member named 'luid'", "cudaDeviceProp::luid"},
    {"error: 'const class cooperative_groups::grid_group' has no member named 'x'",
     "cooperative_groups::grid_group::x"},
    {"error: no matching function for call to 'atomicAdd(half*&, half&)'",
     "an overload of atomicAdd"},
    {"error: no matching function for call to 'atomicAdd(long int*&, int)'", NULL},
    {"error: no matching function for call to 'mine(half*&)'", NULL},
    {"error: 'sort' is not a member of 'std'", NULL},
    {"error: 'struct tile' has no member named '__x'", NULL},
    {"error: 'CUDA_CHECK' was not declared in this scope", NULL},
    {"error: 'cuont' was not declared in this scope; did you mean '__count'?", NULL},
    {"error: expected ';' before '}'\na.cu:2:1: error: '__x' was not declared in this scope", NULL},
    {"warning: unused\n  1 | f(\"x error: '__x' was not declared\");\na.cu:2:1: error: no", NULL}};

START_TEST(the_first_error_decides) {
  setenv("NVCC", scratch_path("no-nvcc"), 1);
  wc_build_job job;
  wc_error error;
  ck_assert(wc_build_job_open(&job, scratch_file("a.cu", ""), &(wc_build_options){0}, &error) ==
            WC_BUILD_OK);
  wc_text_printf(&job.output, "a.cu: In function 'f':\na.cu:1:1: %s\n", complaints[_i].complaint);
  const wc_build_status status = wc_diagnose_emu(&job, WC_STEP_COMPILE);
  wc_build_job_close(&job);
  const char *missing = complaints[_i].missing;
  ck_assert_msg(status == (missing ? WC_BUILD_NOT_RUN : WC_BUILD_FAILED), "%s", error.text);
  char *expected = missing ? wc_format("lacks %s,", missing) : wc_format("compile: a.cu:");
  assert_contains(error.text, expected);
  free(expected);
}
END_TEST

static void assert_words(const wc_strings *words, const char *expected) {
  wc_text joined = {0};
  for (size_t i = 0; i < words->count; i++)
    wc_text_printf(&joined, "[%s]", words->items[i]);
  ck_assert_str_eq(wc_text_str(&joined), expected);
  wc_text_free(&joined);
}

START_TEST(words_are_split_and_nothing_is_expanded) {
  wc_strings words = {0};
  wc_error error;
  ck_assert(wc_split_words(" a\t'b \\c' \"d\\\"\\e\"f g\\ h '' $X * ", &words, &error));
  assert_words(&words, "[a][b \\c][d\"\\ef][g h][][$X][*]");
  ck_assert(!wc_split_words("a 'b", &words, &error));
  ck_assert(!wc_split_words("a\\", &words, &error));
  ck_assert(!wc_split_words("\"a\\", &words, &error));
  wc_strings_free(&words);
}
END_TEST

START_TEST(flags_for_the_preprocessor_are_picked_out) {
  wc_build_options options = {0};
  wc_build_job job;
  wc_error error;
  ck_assert(wc_split_words("-D A=1 --include-path=/b -UC --std c++20 -Xptxas -DX -O2",
                           &options.nvcc_flags, &error));
  const char *source = scratch_file("a.cu", "");
  ck_assert(wc_build_job_open(&job, source, &options, &error) == WC_BUILD_OK);
  assert_words(&job.preprocessor, "[-DA=1][-I/b][-UC]");
  assert_words(&job.nvcc_flags, "[-Xptxas][-DX][-O2]");
  ck_assert_str_eq(job.standard, "-std=c++20");
  wc_build_job_close(&job);
  wc_strings_add(&options.nvcc_flags, "-I");
  ck_assert(wc_build_job_open(&job, source, &options, &error) == WC_BUILD_FAILED);
  assert_contains(error.text, "-I needs a value");
  wc_build_job_close(&job);
  wc_strings_free(&options.nvcc_flags);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("diagnosis and flags", &tests);
  tcase_add_loop_test(tests, the_first_error_decides, 0, WC_COUNT(complaints));
  tcase_add_test(tests, words_are_split_and_nothing_is_expanded);
  tcase_add_test(tests, flags_for_the_preprocessor_are_picked_out);
  return suite;
}
