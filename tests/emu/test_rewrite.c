#include "emu/front/source/translate/rewrite.h"
#include "tests/support/support.h"

#include <stdlib.h>

#define CONFIGURE "(::wc_emu::configure("

static const struct {
  const char *source, *expected; /* the source itself if NULL */
} rewrites[] = {
    {"k<<<1, 2>>>(a);", CONFIGURE "1, 2), k(a));"},
    {"a::template k<T, (1 > 2)><<<n >> 1, b<c<d>>>>>();",
     CONFIGURE "n >> 1, b<c<d>>), a::template k<T, (1 > 2)>());"},
    {"if (x) (*p)<<<1,1>>>(); else ::k<< <1,1>> >();",
     "if (x) " CONFIGURE "1,1), (*p)()); else " CONFIGURE "1,1), ::k  ());"},
    {"return s->all[i]<<<f<a<b<c>>>(n), 1>>>(0);",
     "return " CONFIGURE "f<a<b<c>>>(n), 1), s->all[i] (0));"},
    {"k<<<1,\n# 7 \"a.cu\" 3\n2>>>\n(x);", CONFIGURE "1, 2), k\n# 7 \"a.cu\" 3\n\n(x));"},
    {"s = \"<<<\\\"\"; c = '\"'; r = R\"x()\" <<< )x\"; n = 1'000; // <<<\n/* <<< */", NULL},
    {"friend int operator<<<T>(A, B); friend int operator<< <>(A, B);", NULL},
    {"#pragma message <<<\n__attribute__((__noinline__)) void f();", NULL},
    {"void host() { asm(\"nop\"); }", NULL},
    {WC_MARK_DEVICE " void f() { asm volatile(\"\" ::: \"memory\"); }",
     " void f() { asm volatile(\"\" ::: \"memory\"); }"},
};

static size_t count_lines(const char *text) {
  size_t lines = 0;
  for (; *text; text++)
    lines += *text == '\n';
  return lines;
}

/* Erased tokens leave their blanks behind. */
static void drop_blanks(char *text) {
  for (const char *from = text; (*text = *from); from++)
    text += *text != ' ';
}

START_TEST(launches_become_calls_on_the_same_lines) {
  const char *source = rewrites[_i].source;
  wc_text out = {0};
  wc_error error;
  ck_assert_msg(wc_emu_rewrite(source, strlen(source), &out, &error) == WC_REWRITE_OK, "%s",
                error.text);
  ck_assert_uint_eq(count_lines(out.data), count_lines(source));
  char *expected = wc_format("%s", rewrites[_i].expected ? rewrites[_i].expected : source);
  drop_blanks(expected);
  drop_blanks(out.data);
  ck_assert_str_eq(out.data, expected);
  free(expected);
  wc_text_free(&out);
}
END_TEST

static const struct {
  const char *source;
  wc_rewrite_status status;
  const char *message;
} refusals[] = {
    {"# 40 \"my.cu\"\n" WC_MARK_DEVICE " int f() {\n asm(\"mov.u32 %0, %laneid;\"); }",
     WC_REWRITE_UNSUPPORTED, "my.cu:41: the emulator lacks inline PTX"},
    {WC_MARK_MANAGED " int x;", WC_REWRITE_UNSUPPORTED, "__managed__"},
    {"void f() { " WC_MARK_SHARED " union { int a; }; }", WC_REWRITE_UNSUPPORTED,
     "named variables"},
    {"void f() { " WC_MARK_SHARED " int a = 1; }", WC_REWRITE_MALFORMED, "initialiser"},
    {"k<<<1, 2>>(a);", WC_REWRITE_MALFORMED, "not followed by >>>"},
    {"<<<1, 2>>>(a);", WC_REWRITE_MALFORMED, "no kernel"},
    {"\nf(a];", WC_REWRITE_MALFORMED, ":2: a bracket has no partner"},
    {"{", WC_REWRITE_MALFORMED, "never closes"},
    {"R\"x(", WC_REWRITE_MALFORMED, "a quote never closes"},
};

START_TEST(what_cannot_be_rewritten_is_named_with_its_line) {
  const char *source = refusals[_i].source;
  wc_text out = {0};
  wc_error error;
  ck_assert_int_eq(wc_emu_rewrite(source, strlen(source), &out, &error), refusals[_i].status);
  assert_contains(error.text, refusals[_i].message);
}
END_TEST

START_TEST(a_source_cut_off_anywhere_keeps_its_lines_or_is_refused) {
  static const char source[] =
      "template <int N> " WC_MARK_GLOBAL " void " WC_MARK_BOUNDS "(N,\n2) k(int *p) {\n"
      "extern " WC_MARK_SHARED " T a[], (*b)[2];\n}\n" WC_MARK_DEVICE " int x = 1, y[2];\n"
      "void f() { k<1><<<1, 1>>>(\"\"); }";
  for (size_t first = 0; first < sizeof source; first++)
    for (size_t end = first; end < sizeof source; end++) {
      char *piece = strndup(source + first, end - first);
      wc_text out = {0};
      wc_error error = {""};
      const bool ok = wc_emu_rewrite(piece, end - first, &out, &error) == WC_REWRITE_OK;
      if (ok ? count_lines(wc_text_str(&out)) != count_lines(piece) : !*error.text)
        ck_abort_msg("%s", piece);
      wc_text_free(&out);
      free(piece);
    }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("rewriter", &tests);
  tcase_add_loop_test(tests, launches_become_calls_on_the_same_lines, 0, WC_COUNT(rewrites));
  tcase_add_loop_test(tests, what_cannot_be_rewritten_is_named_with_its_line, 0,
                      WC_COUNT(refusals));
  tcase_add_test(tests, a_source_cut_off_anywhere_keeps_its_lines_or_is_refused);
  return suite;
}
