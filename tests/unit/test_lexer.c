#include "base/lexer.h"
#include "base/memory.h"
#include "base/text.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <string.h>

/* Each lexeme is a letter for its kind, its line, a "?" if it is not closed, and [its text]. */
static const struct {
  const char *source, *lexemes;
} sources[] = {
    {" \r\n\t", ""},
    {"a::b->c<<=\n$d", "n1[a]m1[::]n1[b]m1[->]n1[c]m1[<]m1[<]m1[=]n2[$d]"},
    {"1'000u 0x1p3 1.5e-3", "d1[1'000u]d1[0x1p3]d1[1.5e]m1[-]d1[3]"},
    {"case'\"':u8\"a\\\"//\\\\\"", "n1[case]q1['\"']m1[:]n1[u8]q1[\"a\\\"//\\\\\"]"},
    {"R\"x(\n)\" )x\" a", "r1[R\"x(\n)\" )x\"]n2[a]"},
    {"a // \"\n/*/\n*/ b", "n1[a]c1[// \"]c2[/*/\n*/]n3[b]"},
    {"\xEF\xBB\xBF#if A\nb # c", "#1[#if A]n2[b]m2[#]n2[c]"},
    {"/**/ #define A \\\r\n b /*\n*/ \"/*\"\nc",
     "c1[/**/]#1[#define A \\\r\n b /*\n*/ \"/*\"]n4[c]"},
    {"#error don't\na", "#1[#error don't]n2[a]"},
    {"\"a\\\nb\" 'c\nd /* e", "q1[\"a\\\nb\"]q2?['c]n3[d]c3?[/* e]"},
    {"R\"(a\n\"", "r1?[R\"(a\n\"]"},
};

static void assert_lexemes(wc_lexer lexer, const char *expected) {
  wc_text found = {0};
  for (wc_lexeme lexeme; (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;)
    wc_text_printf(&found, "%c%u%s[%.*s]", "-ndqrmc#"[lexeme.kind], lexeme.line,
                   lexeme.unclosed ? "?" : "", (int)lexeme.length, lexeme.text);
  ck_assert_str_eq(wc_text_str(&found), expected);
  wc_text_free(&found);
}

START_TEST(a_source_is_split_into_its_lexemes) {
  assert_lexemes(wc_lexer_of(sources[_i].source, strlen(sources[_i].source)), sources[_i].lexemes);
}
END_TEST

START_TEST(a_directive_can_be_read_from_inside) {
  static const char source[] = "\n#define S(x) \\\n #x // y\nz";
  wc_lexer lexer = wc_lexer_of(source, sizeof source - 1);
  assert_lexemes(wc_lexer_of_directive(wc_lex(&lexer)),
                 "n2[define]n2[S]m2[(]n2[x]m2[)]m3[#]n3[x]c3[// y]");
}
END_TEST

/* Each copy has no terminator, so that the sanitized build sees a read past its end. */
START_TEST(a_source_that_is_cut_anywhere_is_read_to_its_end) {
  for (size_t length = 1; length <= strlen(sources[_i].source); length++) {
    char *copy = memcpy(wc_zalloc(length, 1), sources[_i].source, length);
    wc_lexer lexer = wc_lexer_of(copy, length);
    for (wc_lexeme lexeme; (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;)
      ck_assert_uint_gt(lexeme.length, 0);
    ck_assert_ptr_eq(lexer.next, copy + length);
    free(copy);
  }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("lexer", &tests);
  tcase_add_loop_test(tests, a_source_is_split_into_its_lexemes, 0, WC_COUNT(sources));
  tcase_add_test(tests, a_directive_can_be_read_from_inside);
  tcase_add_loop_test(tests, a_source_that_is_cut_anywhere_is_read_to_its_end, 0,
                      WC_COUNT(sources));
  return suite;
}
