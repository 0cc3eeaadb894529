/* What warpcheck makes of nvcc's flags, before any compiler runs. */
#include "subject/nvcc_flags.h"
#include "subject/source_flags.h"
#include "tests/support/support.h"

#include <stdlib.h>

static wc_strings words_of(const char *text) {
  wc_strings words = {0};
  wc_error error;
  ck_assert(wc_split_words(text, &words, &error));
  return words;
}

static const char *const architectures[][2] = {
    {"-O3", "90"},
    {"-arch=native", "90"},
    {"-arch sm_80", "80"},
    {"--gpu-architecture=sm_90a", "90a"},
    {"-arch=compute_75 -code=sm_86", "75"},
    {"-gencode code=sm_86,arch=compute_80", "80"},
    {"-gencode arch=compute_100,code=sm_100 --generate-code=arch=compute_89,code=[sm_89] "
     "-gencode=arch=compute_75,code=sm_75",
     "89"},
    {"-gencode arch=compute_120,code=sm_120 -gencode arch=compute_100,code=sm_100", "100"},
    {"-Xptxas -arch=sm_75", "90"}};

START_TEST(the_newest_architecture_that_the_device_runs_is_emulated) {
  wc_strings words = words_of(architectures[_i][0]);
  char *chosen = wc_emulated_architecture(&words);
  ck_assert_str_eq(chosen, architectures[_i][1]);
  free(chosen);
  wc_strings_free(&words);
}
END_TEST

static const struct {
  const char *flags, *followed, *refused;
} source_flags[] = {
    {"-O3 -lineinfo -lm -Wno-deprecated-gpu-targets --expt-relaxed-constexpr -Xptxas -v", "", NULL},
    {"--fmad=false -ftz false --default-stream legacy -Xcompiler=-Wall,-fPIC -t 4", "", NULL},
    {"-include a.h,b.h --system-include=/c", "-include a.h -include b.h -isystem /c ", NULL},
    {"-DA=1,B -DF(x,y)=x -DL=1,2 -I/a,/b", "-DA=1 -DB -DF(x,y)=x -DL=1,2 -I/a -I/b ", NULL},
    {"-Xcompiler -DA,-O2 -arch=sm_80", "-D__CUDA_ARCH__=800 -DA ", NULL},
    {"--use_fast_math", NULL, "follow --use_fast_math in"},
    {"--ftz=true", NULL, "follow -ftz true in"},
    {"--default-stream per-thread", NULL, "follow -default-stream per-thread in"},
    {"-Xcompiler -Wall,-funsigned-char", NULL, "follow -Xcompiler -funsigned-char in"},
    {"-rdc=true more.cu", NULL, "follow more.cu in"},
    {"--of-a-later-release", NULL, "follow --of-a-later-release in"}};

START_TEST(the_source_front_end_follows_a_flag_or_names_it) {
  wc_build_options options = {.nvcc_flags = words_of(source_flags[_i].flags)};
  wc_build_job job;
  wc_error error;
  wc_strings followed = {0};
  wc_text joined = {0};
  ck_assert(wc_build_job_open(&job, scratch_file("a.cu", ""), &options, &error) == WC_BUILD_OK);
  ck_assert_int_eq(wc_add_source_flags(&job, &followed), !source_flags[_i].refused);
  for (size_t i = 0; i < followed.count; i++)
    wc_text_printf(&joined, "%s ", followed.items[i]);
  if (source_flags[_i].refused)
    assert_contains(error.text, source_flags[_i].refused);
  else
    ck_assert_str_eq(wc_text_str(&joined), source_flags[_i].followed);
  wc_text_free(&joined);
  wc_strings_free(&followed);
  wc_build_job_close(&job);
  wc_strings_free(&options.nvcc_flags);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("nvcc's flags", &tests);
  tcase_add_loop_test(tests, the_newest_architecture_that_the_device_runs_is_emulated, 0,
                      WC_COUNT(architectures));
  tcase_add_loop_test(tests, the_source_front_end_follows_a_flag_or_names_it, 0,
                      WC_COUNT(source_flags));
  return suite;
}
