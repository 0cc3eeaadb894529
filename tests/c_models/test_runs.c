/* Models in each command, and the faults that they find. */
#include "base/text.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"

#include <stdlib.h>
#include <string.h>

#define KERNELS "tests/c_models/kernels.cu"
#define MODELS "tests/c_models/models.c"
#define ON_SOURCE "--backend=emu", "--frontend=source"
#define run(...)                                                                                   \
  warpcheck("run", KERNELS, MODELS, ON_SOURCE, "--seed=1", "--cases=100", "--out",                 \
            scratch_path("out"), __VA_ARGS__)
#define WRONG_AT(index) "twice_backward<<<1, 32, 0, stream>>>(in, out, n, " #index ")"

static bool has_trait(const char *entry, const char *trait) {
  const json_t *traits =
      json_object_get(result_of(read_report(scratch_path("out")), entry), "traits");
  bool found = false;
  for (size_t i = 0; i < json_array_size(traits); i++)
    found |= strcmp(json_string_value(json_array_get(traits, i)), trait) == 0;
  return found;
}

START_TEST(right_kernels_pass_on_each_front_end) {
  const ran r = run(_i ? "--frontend=auto" : "--frontend=source");
  assert_exit(r, 0);
  assert_contains(r.out, "13 passed");
  const char *caveat = strstr(r.out, "not compared");
  ck_assert_msg(caveat && caveat > strstr(r.out, "pass  bare") &&
                    !strstr(caveat + 1, "not compared"),
                "%s", r.out);
  ck_assert(has_trait("without_stream", "default-stream"));
  ck_assert(!has_trait("with_stream", "default-stream") && !has_trait("twice", "default-stream"));
}
END_TEST

static const struct {
  const char *only, *option, *value, *words;
} faults[] = {
    {"twins", "--call", WRONG_AT(40), "n=41"},
    {"twins", "--against", WRONG_AT(3), "out[3]: expected"},
    {"bare", "--call", "twice<<<1, 32, 0, stream>>>(in, out, n - n / 9)", "out[8] is not written"},
    {"rows", "--call", "copy_rows<<<1, 32, 0, stream>>>(in, out, rows, stride, stride)",
     "leaves this element as it was"},
    {"twice", "--call", "twice<<<1, 2048, 0, stream>>>(in, out, count)", "cuda-error"},
    {"twice", "--call", "twice<<<count / 32, 32, 0, stream>>>(in, out, count)",
     "0 x 1 x 1 blocks of 32 x 1 x 1 threads was refused: a grid has"},
    {"twice", "--call", "twice<<<1, 32, 50000, stream>>>(in, out, count)",
     "50000 bytes of dynamic shared memory"},
    {"twice", "--call", "(void)stream, twice<<<1, 32>>>(in, out, count)", "stream"},
    {"with_stream", "--", "n=30..40", "cudaErrorInvalidValue"},
    {"promised", "--", "x=0.5..3", "crash"}};

START_TEST(a_fault_is_found_and_its_command_replays_it) {
  ran r = run("--only", faults[_i].only, faults[_i].option, faults[_i].value);
  assert_exit(r, 1);
  assert_contains(r.out, faults[_i].words);
  const char *file = case_file_of(scratch_path("out"), faults[_i].only);
  const bool is_option = faults[_i].option[2] != '\0';
  if (is_option)
    assert_contains(r.out, faults[_i].option);
  r = warpcheck("replay", file, "--backend=emu", is_option ? faults[_i].option : NULL,
                faults[_i].value);
  assert_exit(r, 1);
}
END_TEST

START_TEST(a_file_with_a_bom_and_crlf_is_the_same_file) {
  wc_text text = {0};
  wc_text_printf(&text, "\xEF\xBB\xBF");
  for (const char *c = content_of(MODELS); *c; c++)
    wc_text_printf(&text, *c == '\n' ? "\r%c" : "%c", *c);
  const ran r = warpcheck("run", KERNELS, scratch_file("a \"b\".c", text.data), ON_SOURCE,
                          "--cases=20", "--seed=1", "--out", scratch_path("out"));
  assert_exit(r, 0);
  assert_contains(r.out, "13 passed");
  wc_text_free(&text);
}
END_TEST

START_TEST(eval_finds_the_sizes_from_the_numbers) {
  const char *subject = "subject=" KERNELS, *model = "model=" MODELS;
  const char *numbers = scratch_file("x.csv", "x,y\n1,10\n2,20\n3,30\n4,40\n");
  ran r =
      warpcheck("eval", "axpy_f32", numbers, "column=x", "y=y", "a=0.5", subject, model, ON_SOURCE);
  assert_exit(r, 0);
  ck_assert_str_eq(r.out, "10.5\n21\n31.5\n42\n");
  r = warpcheck("eval", "rows", numbers, "column=y", "cols=2", "stride=2", subject, model,
                ON_SOURCE);
  assert_exit(r, 0);
  ck_assert_str_eq(r.out, "10\n20\n30\n40\n");
}
END_TEST

START_TEST(cover_and_mutate_take_a_model) {
  ran r = warpcheck("cover", KERNELS, MODELS, "--only=twice", "--cases=20", "--seed=1");
  assert_exit(r, 0);
  assert_contains(r.out, KERNELS);
  ck_assert_msg(!strstr(r.out, "<calls>"), "%s", r.out);
  r = warpcheck("mutate", KERNELS, MODELS, "--only=twice", "--cases=30", "--seed=1",
                "--mutants=*:twice:*", "--sample=2", "--min-score=50");
  assert_exit(r, 0);
}
END_TEST

START_TEST(a_bare_kernel_is_led_to_its_model) {
  const char *subject = scratch_file(
      "k.cu", "template <class T> __global__ void __launch_bounds__(256) neg(const T *x, T *y, "
              "unsigned n) {\n  const unsigned i = blockIdx.x * 256 + threadIdx.x;\n"
              "  if (i < n) y[i] = -x[i];\n}\n__global__ void other() {}\n");
  ran r = warpcheck("run", subject, ON_SOURCE);
  assert_exit(r, 3);
  assert_contains(r.out, "the kernels neg, other; next: ");
  assert_contains(r.out, "k.cu neg");
  assert_contains(warpcheck("new", "model", subject, "ne").err, "did you mean neg?");
  assert_exit(warpcheck("new", "model", subject, "neg", "--out", scratch_path(".")), 0);
  assert_contains(content_of(scratch_path("neg_ref.c")),
                  "void neg_ref(unsigned n, const float x[n], float y[n]);");
  r = warpcheck("run", subject, scratch_path("neg_ref.c"), ON_SOURCE, "--cases=20");
  assert_exit(r, 0);
  assert_contains(r.out, "pass  neg_f32");
}
END_TEST

START_TEST(a_pair_takes_a_range_and_is_shrunk_within_it) {
  ran r = warpcheck("run", "examples/scan_tile_bug.cu", ON_SOURCE, "--seed=1", "--cases=40",
                    "n=5,200..256");
  assert_exit(r, 0);
  assert_contains(r.out, "n up to 256");
  r = warpcheck("run", "examples/scan_tile_bug.cu", ON_SOURCE, "--seed=1", "n=100..1000:100",
                "--out", scratch_path("out"));
  assert_exit(r, 1);
  assert_contains(r.out, "smallest case: n=300,");
  assert_exit(warpcheck("run", "examples/scan_tile_bug.cu", ON_SOURCE, "n=9..1"), 2);
}
END_TEST

START_TEST(a_file_with_a_main_is_led_to_exec) {
  const char *text = _i ? "__global__ void k() {}\nint\nmain (void) {}\n"
                        : "__global__ void k() {} // no int main() here\n";
  const ran r = warpcheck("run", scratch_file("k.cu", text), ON_SOURCE);
  assert_contains(r.out, "has no model");
  ck_assert_int_eq(strstr(r.out, "`exec`") != NULL, _i);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("models in C", &tests);
  tcase_add_loop_test(tests, right_kernels_pass_on_each_front_end, 0, 2);
  tcase_add_loop_test(tests, a_fault_is_found_and_its_command_replays_it, 0, (int)WC_COUNT(faults));
  tcase_add_test(tests, a_file_with_a_bom_and_crlf_is_the_same_file);
  tcase_add_test(tests, eval_finds_the_sizes_from_the_numbers);
  tcase_add_test(tests, cover_and_mutate_take_a_model);
  tcase_add_test(tests, a_bare_kernel_is_led_to_its_model);
  tcase_add_loop_test(tests, a_file_with_a_main_is_led_to_exec, 0, 2);
  tcase_add_test(tests, a_pair_takes_a_range_and_is_shrunk_within_it);
  return suite;
}
