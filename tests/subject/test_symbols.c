#include "subject/lines.h"
#include "tests/subject/building.h"

#include <dlfcn.h>
#include <unistd.h>

static const char *compile(const char *text) {
  const char *library = scratch_path("a b.so");
  run_tool((char *[]){"c++", "-g", "-O1", "-shared", "-fPIC", (char *)scratch_file("a.cc", text),
                      "-o", (char *)library, NULL});
  return library;
}

static void assert_holds(wc_strings *list, size_t count, const char *const expected[]) {
  ck_assert_uint_eq(list->count, count);
  for (size_t i = 0; i < count; i++) {
    size_t at = 0;
    while (at < count && strcmp(list->items[at], expected[i]) != 0)
      at++;
    ck_assert_msg(at < count, "%s is missing", expected[i]);
  }
  wc_strings_free(list);
}

START_TEST(exported_and_mangled_names_are_found) {
  const char *library = compile("extern \"C\" { void wck_theirs(); void other() {} }\n"
                                "extern \"C\" void wck_a() { wck_theirs(); }\n"
                                "extern \"C\" const char wck_traits[] = \"\";\n"
                                "void wck_b(const int *) {}\n"
                                "namespace n { int wck_c; }\n"
                                "template <class T> T wck_d(T x) { return x; }\n"
                                "template unsigned long wck_d(unsigned long);\n"
                                "struct wck_s { wck_s(); virtual void f() const; };\n"
                                "wck_s::wck_s() {} void wck_s::f() const {}\n"
                                "void takes(wck_s *) {} void not_wck_e() {}\n");
  wc_strings names = {0}, mangled = {0};
  wc_error error;
  ck_assert_msg(wc_exported_names(library, &names, &mangled, &error), "%s", error.text);
  assert_holds(&names, 2, (const char *[]){"wck_a", "wck_traits"});
  assert_holds(&mangled, 3,
               (const char *[]){"wck_b(int const*)", "n::wck_c",
                                "unsigned long wck_d<unsigned long>(unsigned long)"});

  ck_assert_int_eq(truncate(library, 200), 0);
  ck_assert(!wc_exported_names(library, &names, &mangled, &error));
  assert_contains(error.text, "cannot read the symbols");
  ck_assert(!wc_exported_names(scratch_path("a.cc"), &names, &mangled, &error));
  assert_contains(error.text, "is not a shared library");
}
END_TEST

START_TEST(names_are_guessed_from_code_alone) {
  wc_strings names = {0};
  wc_guess_names(scratch_file("a.cu", "// wck_no\n/* wck_no */ wck_a(\"\\\" // wck_no\", '\"');\n"
                                      "1'000 wck_b my_wck_no wck_a wck_scan_ ## T /* wck_no"),
                 &names);
  assert_holds(&names, 2, (const char *[]){"wck_a", "wck_b"});
}
END_TEST

START_TEST(an_address_leads_past_the_emulators_headers_to_the_users_line) {
  scratch_folder("emu-include");
  scratch_file("emu-include/e.h",
               "__attribute__((noinline)) static void *hook() {\n"
               "  asm volatile(\"\"); return __builtin_return_address(0); }\n"
               "__attribute__((always_inline)) inline void *intrinsic() { return hook(); }\n");
  const char *library = compile("#include \"emu-include/e.h\"\n"
                                "extern \"C\" void probe(void **out) {\n"
                                "  void *address = intrinsic();\n"
                                "  *out = address;\n"
                                "}\n");
  void *handle = dlopen(library, RTLD_NOW), *address = NULL;
  ck_assert_ptr_nonnull(handle);
  ((void (*)(void **))dlsym(handle, "probe"))(&address);
  Dl_info where;
  ck_assert(dladdr(address, &where));
  char *file = NULL;
  uint32_t line = 0;
  ck_assert(wc_source_line(library, (uintptr_t)address - (uintptr_t)where.dli_fbase, &file, &line));
  ck_assert_str_eq(file, scratch_path("a.cc"));
  ck_assert_uint_eq(line, 3);
  free(file);
  ck_assert(!wc_source_line(library, 1, &file, &line));
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("symbols and lines", &tests);
  tcase_add_test(tests, exported_and_mangled_names_are_found);
  tcase_add_test(tests, names_are_guessed_from_code_alone);
  tcase_add_test(tests, an_address_leads_past_the_emulators_headers_to_the_users_line);
  return suite;
}
