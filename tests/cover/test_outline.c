#include "base/text.h"
#include "tests/support/support.h"
#include "tools/cover/outline.h"

#include <stdlib.h>

/* A part is f for a function or g for a group, then its lines. */
static const struct {
  const char *source, *parts;
} sources[] = {
    {"", ""},
    {"void host() {\n}\n__global__ void\nk(int n) {\n  if (n) { }\n}\n", "f3-6 "},
    {"__device__ int f();\n__device__ int table[] = {1, 2};\n__device__ int x = g(), y{2};", ""},
    {"__device__ constexpr int f() { return 1; }\nconstexpr __device__ int g() { return 1; }", ""},
    {"constexpr int N = 1;\n__device__ int f(S s = {}) { return 1; }", "f2-2 "},
    {"__device__ S::S() : a{1}, b(2), c{3}\n{\n}\n", "f1-3 "},
    {"__device__ S &operator=(S s) {\n}\n__device__ S() = default;\nint g() {}", "f1-2 "},
    {"__device__ void f() { // }\n  p(\"}\\\"}\", '}', 1'000); /* }\n */\n}\n", "f1-4 "},
    {"// __global__ void k() {}\nint my__device__() {}\n#define K __global__ void k() \\\n {}\n",
     ""},
    {"void host() {\n  run([] __device__(int i) {\n  });\n}\n", "f2-3 "},
    {"__device__ void f() {\n#if __CUDA_ARCH__ < 800\n  a();\n#elif X\n  b();\n#else\n#endif\n}",
     "f1-8 g3-3 g5-5 "},
    {"__device__ void f() {\n#ifdef DEBUG\n  a();\n# ifndef __WARPCHECK_EMU__\n  b();\n# endif\n"
     "#endif\n}",
     "f1-8 g5-5 "},
    {"#ifdef __CUDA_ARCH__\nusing T = int;\n#endif\n#endif\n#else", ""},
    {"__device__ void f() { /* never closed", ""},
    {"__device__ void f() { \"never closed\\", ""},
    {"}}) __device__ ) #", ""},
};

START_TEST(the_parts_of_a_source_are_found) {
  const wc_outline outline = wc_outline_of(sources[_i].source);
  wc_text found = {0};
  for (size_t i = 0; i < outline.count; i++)
    wc_text_printf(&found, "%c%zu-%zu ", outline.items[i].kind == WC_PART_GROUP ? 'g' : 'f',
                   outline.items[i].first, outline.items[i].last);
  ck_assert_str_eq(wc_text_str(&found), sources[_i].parts);
  wc_text_free(&found);
  free(outline.items);
}
END_TEST

START_TEST(conditions_nested_past_the_limit_are_passed_over) {
  wc_text source = {0};
  for (int i = 0; i < 2000; i++)
    wc_text_printf(&source, i < 1000 ? "#if __CUDA_ARCH__\n" : "#endif\n");
  wc_text_printf(&source, "__global__ void k() {}");
  const wc_outline outline = wc_outline_of(source.data);
  ck_assert(outline.count == 1 && outline.items[0].first == 2001);
  wc_text_free(&source);
  free(outline.items);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("outline", &tests);
  tcase_add_loop_test(tests, the_parts_of_a_source_are_found, 0, WC_COUNT(sources));
  tcase_add_test(tests, conditions_nested_past_the_limit_are_passed_over);
  return suite;
}
