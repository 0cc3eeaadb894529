/* Which mutants a text has. Nothing is compiled here. */
#include "base/memory.h"
#include "tests/support/support.h"
#include "tools/mutate/mutants.h"

#include <stdlib.h>

typedef struct {
  wc_sources sources;
  wc_mutants mutants;
} found;

/* Lines that start with "off" are those that the preprocessor drops. */
static bool find(const char *text, found *f, wc_error *error) {
  wc_source *source = wc_zalloc(1, sizeof *source);
  *f = (found){.sources = {source, 1}};
  *source = (wc_source){.path = wc_strdup("/my.cu"),
                        .shown = wc_strdup("my.cu"),
                        .compiled = wc_zalloc(strlen(text) + 2, sizeof(bool))};
  wc_text_printf(&source->text, "%s", text);
  for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0')
    source->compiled[++source->line_count] = strncmp(line, "off", 3) != 0;
  return wc_mutants_find(&f->sources, &f->mutants, error);
}

static found must_find(const char *text) {
  found f;
  wc_error error;
  ck_assert_msg(find(text, &f, &error), "%s", error.text);
  return f;
}

static void release(found *f) {
  wc_mutants_free(&f->mutants);
  wc_sources_free(&f->sources);
}

#define BODY(text) "void f() { " text " }"

static const struct {
  const char *text, *edits; /* "[old|new]" for each */
} texts[] = {
    {BODY("return a < b && c >= d;"), "[<|<=][&&|||][>=|>]"},
    {BODY("return a<b||c!=d;"), "[<|<=][|||&&][!=|==]"},
    {BODY("return a * b - c % d >> e;"), "[*|+][-|+][%|/][>>|<<]"},
    {BODY("return !a ? ~b : -c + *d;"), "[!|][~|][+|-]"},
    {BODY("return 0 ^ 32u ^ 0xffu ^ 1e-5 ^ .5f;"),
     "[0|1][^||][32u|33u][32u|31u][^||][0xffu|0xfeu][^||][^||]"},
    {BODY("return min(a, true);"), "[min|max][true|false]"},
    {BODY("T *p; T* q; const T &r = s; Pack<Pack<T>> x; auto y = cast<T *>(p);"), ""},
    {BODY("k<T><<<a, b>>>(c);"), "[k<T><<<a, b>>>(c);|{}]"},
    {BODY("if (a) b = c; else *d = e;"), "[b = c;|{}][*d = e;|{}]"},
    {BODY("for (i = a; go(i); i++) { continue; } return;"), "[++|--][continue;|{}][return;|{}]"},
    {BODY("switch (a) { case A: g(); break; }"), "[g();|{}][break;|{}]"},
    {BODY("assert(a < 2); static_assert(B > 1); /* a + 1 */ return \"a + 1\";"), ""},
    {BODY("return x.load(cuda::memory_order_acquire);"),
     "[memory_order_acquire|memory_order_relaxed]"},
    {BODY("return atomicOr_block(p, v);"),
     "[atomicOr_block|[](auto *p, auto v) { auto old = *p; *p = old | v; return old; }]"},
    {"constexpr int A = 1 + 2; struct alignas(8) S { int a = 3; S(int n = 4) : a{n + b} {} };",
     "[+|-]"},
    {"namespace n { template <int N = 1> auto f() -> T { return a + b; } }", "[+|-]"},
    {"struct S { bool operator()(int a) const { return a == b; } };", "[==|!=]"},
    {"#define A(x) \\\n  void g() { x + 1; \\\n" BODY(
         "") "\nvoid f() {\n#if 0\noff { a + 1;\n#else\n"
             "return a - b;\n#endif\n}",
     "[-|+]"},
};

START_TEST(each_construct_has_its_edits) {
  found f = must_find(texts[_i].text);
  wc_text edits = {0};
  for (const wc_mutant *m = f.mutants.items; m < f.mutants.items + f.mutants.count; m++)
    wc_text_printf(&edits, "[%.*s|%s]", (int)m->length, texts[_i].text + m->offset, m->replacement);
  ck_assert_str_eq(wc_text_str(&edits), texts[_i].edits);
  wc_text_free(&edits);
  release(&f);
}
END_TEST

START_TEST(barriers_and_fences_are_named) {
  found f = must_find(BODY("__syncthreads(); block.sync(); __threadfence_block(); g();"));
  const char *const changes[] = {"dropped barrier", "dropped barrier", "dropped fence",
                                 "dropped statement"};
  ck_assert_uint_eq(f.mutants.count, WC_COUNT(changes));
  for (size_t i = 0; i < WC_COUNT(changes); i++)
    ck_assert_str_eq(f.mutants.items[i].change, changes[i]);
  release(&f);
}
END_TEST

START_TEST(a_key_changes_only_with_its_own_line) {
  found first = must_find("int f() {\n  return a + b;\n}");
  found moved =
      must_find("// new\nint g() {\n  return a + b;\n}\nint f() {\n h();\nreturn a+b; // c\n}");
  found edited = must_find("int f() {\n  return a + c;\n}");
  found twice = must_find("void f() {\n  g();\n  g();\n}");
  const char *key = first.mutants.items[0].key;
  assert_contains(key, "my.cu:f:");
  ck_assert_str_eq(moved.mutants.items[2].key, key);
  ck_assert_str_ne(moved.mutants.items[0].key, key);
  ck_assert_str_ne(edited.mutants.items[0].key, key);
  ck_assert_str_ne(twice.mutants.items[0].key, twice.mutants.items[1].key);
  release(&first), release(&moved), release(&edited), release(&twice);
}
END_TEST

START_TEST(a_diff_has_context_and_counts_its_lines) {
  found f = must_find("//\n//\nvoid f() {\n  g(a,\n    b);\n}");
  wc_text diff = {0};
  wc_mutant_diff(&f.mutants.items[0], &f.sources, &diff);
  ck_assert_str_eq(diff.data, "--- my.cu\n+++ my.cu\n@@ -2,5 +2,4 @@\n //\n void f() {\n-  g(a,\n"
                              "-    b);\n+  {}\n }\n\\ No newline at end of file\n");
  wc_text_free(&diff);
  release(&f);
}
END_TEST

START_TEST(brackets_that_a_macro_closes_are_an_error) {
  found f;
  wc_error error;
  ck_assert(!find("#define END }\nvoid f() {\nEND", &f, &error));
  assert_contains(error.text, "my.cu:2: a bracket never closes");
  release(&f);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("edits", &tests);
  tcase_add_loop_test(tests, each_construct_has_its_edits, 0, WC_COUNT(texts));
  tcase_add_test(tests, barriers_and_fences_are_named);
  tcase_add_test(tests, a_key_changes_only_with_its_own_line);
  tcase_add_test(tests, a_diff_has_context_and_counts_its_lines);
  tcase_add_test(tests, brackets_that_a_macro_closes_are_an_error);
  return suite;
}
