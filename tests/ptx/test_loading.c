/* Loading and linking PTX, and refusing what is not. */
#include "base/text.h"
#include "tests/ptx/driver.h"
#include "tests/support/support.h"

#include <stdlib.h>
#include <sys/stat.h>

#define HEAD ".version 8.0\n.target sm_80\n.address_size 64\n"

/* The message of whichever refuses it: loading, or preparing the kernel k. */
static const char *refusal_of(const char *text, size_t bytes) {
  static ptx_error error;
  ptx_module *module = ptx_module_load(&(ptx_text){"a.ptx", text, bytes}, 1, &error);
  ck_assert(!module || !ptx_kernel_prepare(ptx_module_kernel(module, 0, "k"), &error));
  ptx_module_free(module);
  return error.text;
}

static const struct {
  const char *text, *message;
} malformed[] = {
    {"", "a.ptx:1: expected .version, but the text ends"},
    {"\177ELF", "a.ptx:1: byte 0x7f is not PTX text"},
    {".version 8.0\n.address_size 32", "a.ptx:2: expected 64-bit addresses"},
    {HEAD ".entry k() {\nret;", "a.ptx:4: this '{' is never closed"},
    {HEAD "/* and so on", "a.ptx:4: this comment never ends"},
    {HEAD ".file 1 \"a.cu\n", "a.ptx:4: this string never ends"},
    {HEAD ".global .b8 a[2] = {1, 2, 3};", "a.ptx:4: the initialiser does not fit a"},
    {HEAD ".global .u64 a = b;", "a.ptx:4: expected a function, or a global"},
    {HEAD ".global .b32 a[65536][65536];", "a.ptx:4: a variable has more than"},
    {HEAD ".global .b8 big[3221225472];", "has more than 1073741824 bytes: big"},
    {HEAD ".global .align 3 .b8 a;", "a.ptx:4: an alignment must be a power of two"},
    {HEAD ".func f() {}\n.func f() {}", "a.ptx:5: f is defined twice"},
    {HEAD ".entry k() {\n\nbra L;\n}", "a.ptx:6: there is no label L"},
    {HEAD ".entry k() {\nret\n}", "a.ptx:6: expected a number, not '}'"},
    {HEAD ".entry k() {\n@p ret;\n}", "a.ptx:5: expected a predicate register"},
    {HEAD ".entry k() {\n.reg .b32 r<9999999>;\n}", "a.ptx:5: 9999999 is more than the limit"},
    {HEAD ".entry k() {\n.local .b8 a[600000];\n}", "a.ptx:5: local variables take more than"},
    {HEAD ".entry k() {\n.reg .b32 r; mov.b32 r, 0f3F80;\n}", "a.ptx:5: expected a float with all"},
    {HEAD ".func f() {\n?\n}\n.entry k() { call f; }", "a.ptx:5: expected an instruction"},
};

START_TEST(malformed_text_is_refused_with_its_line) {
  assert_contains(refusal_of(malformed[_i].text, strlen(malformed[_i].text)),
                  malformed[_i].message);
}
END_TEST

START_TEST(size_and_nesting_have_limits) {
  assert_contains(refusal_of(HEAD, (size_t)PTX_MAX_TEXT_BYTES + 1), "more than 512 MiB");
  static const char *const starts[] = {"{", "{ mov.b32 r, ", "{ mov.b32 r, "};
  wc_text text = {0};
  wc_text_printf(&text, HEAD ".entry k() %s", starts[_i]);
  for (int i = 0; i < 100000; i++)
    wc_text_add(&text, &"{(["[_i], 1);
  wc_text_printf(&text, "}");
  assert_contains(refusal_of(text.data, text.length), "nest more than 64 deep");
  wc_text_free(&text);
}
END_TEST

START_TEST(a_kernel_says_what_a_launch_needs) {
  ptx_module *module = load_text(
      HEAD ".shared .align 8 .b8 used[24];\n.shared .b8 unused[1000];\n"
           ".func f() { st.shared.u8 [used], 0; }\n.func broken() { ? }\n"
           ".entry k(.param .u8 a, .param .align 16 .b8 b[20], .param .u64 .ptr .align 1 c)\n"
           ".maxntid 128, 2 .minnctapersm 3 {\n"
           ".local .b32 frame[5]; .shared .b8 own[3]; st.shared.u8 [own], 0; call f; }");
  ptx_error error;
  const ptx_kernel_info *info = ptx_kernel_prepare(ptx_module_kernel(module, 0, "k"), &error);
  ck_assert_msg(info, "%s", error.text);
  static const ptx_parameter parameters[] = {{0, 1}, {16, 20}, {40, 8}};
  ck_assert_uint_eq(info->parameter_count, 3);
  ck_assert_mem_eq(info->parameters, parameters, sizeof parameters);
  ck_assert_uint_eq(info->parameter_bytes, 48);
  ck_assert_mem_eq(info->max_threads, ((uint32_t[]){128, 2, 1}), sizeof info->max_threads);
  ck_assert(info->min_blocks == 3 && info->target == 80 && !info->required_threads[0]);
  ck_assert_uint_eq(info->shared_bytes, 32);
  ck_assert_uint_eq(info->local_bytes, 20);
  ck_assert_ptr_null(ptx_module_kernel(module, 0, "f"));
  ptx_module_free(module);
}
END_TEST

START_TEST(variables_start_with_their_values) {
  ptx_module *module =
      load_text(HEAD ".const .u8 packed[3] = {7, 0xFF(generic(f)+4), 0xFF00(f)};\n"
                     ".global .attribute(.managed) .f32 f[3] = {-1.5, 0f40000000};");
  const ptx_variable *packed = ptx_module_variable(module, 0, "packed");
  const ptx_variable *f = ptx_module_variable(module, 0, "f");
  ck_assert(packed->constant && !packed->managed && f->managed && f->bytes == 12);
  const float *values = f->address;
  ck_assert(values[0] == -1.5F && values[1] == 2 && values[2] == 0);
  const uintptr_t address = (uintptr_t)f->address;
  ck_assert_mem_eq(packed->address,
                   ((uint8_t[]){7, (uint8_t)(address + 4), (uint8_t)(address >> 8)}), 3);
  ptx_module_free(module);
}
END_TEST

START_TEST(texts_share_what_they_export_and_keep_the_rest) {
  static const char first[] =
      HEAD ".global .u32 own = 1;\n.weak .global .u32 common = 10;\n"
           ".extern .func (.param .b32 r) get();\n"
           ".entry k(.param .u64 words) { .reg .b32 a, b; .reg .b64 p; .param .b32 r;\n"
           "call (r), get, (); ld.param.u32 a, [r]; ld.global.u32 b, [own]; add.u32 a, a, b;\n"
           "ld.global.u32 b, [common]; add.u32 a, a, b; ld.param.u64 p, [words]; st.u32 [p], a; }";
  static const char second[] =
      HEAD ".global .u32 own = 200;\n.visible .global .u32 common = 3000;\n"
           ".visible .func (.param .b32 r) get() {\n"
           ".reg .b32 a; ld.global.u32 a, [own]; st.param.u32 [r], a; }";
  ptx_error error;
  ptx_module *module = ptx_module_load(
      (ptx_text[]){{"a", first, sizeof first}, {"b", second, sizeof second}}, 2, &error);
  ck_assert_msg(module, "%s", error.text);
  ck_assert_uint_eq(run_kernel(module, (launch){"k", .threads = 1})->words[0], 3201);
  ck_assert_ptr_ne(ptx_module_variable(module, 0, "own"), ptx_module_variable(module, 1, "own"));
}
END_TEST

/* The place of a stray store in the file `innermost`, which is inlined `depth` deep. Each call is
 * on the next line, the last `users` of them in the user's file. */
static wc_site stray_store(const char *innermost, int depth, int users) {
  wc_text text = {0};
  wc_text_printf(&text, HEAD ".file 1 \"%s\"\n.file 2 \"/src/a_long_name_of_mine.cu\"\n",
                 innermost);
  wc_text_printf(&text, ".entry k(.param .u64 words) { .reg .b64 p; ld.param.u64 p, [words];\n");
  wc_text_printf(&text, ".loc 2 %d 1\n", depth);
  for (int line = depth - 1; line > 0; line--)
    wc_text_printf(&text, ".loc %d %d 1, function_name f, inlined_at %d %d 1\n",
                   1 + (line > depth - users), line, 1 + (line + 1 > depth - users), line + 1);
  wc_text_printf(&text, "st.global.u32 [p+%d], 0; }", WORDS * 4);
  const wc_site site =
      run_kernel(load_text(text.data), (launch){"k", .threads = 1})->first.sites[0];
  wc_text_free(&text);
  return site;
}

START_TEST(a_copy_of_cub_is_not_the_users_code) {
  ck_assert_int_eq(mkdir(scratch_path("cub"), 0700), 0);
  const char *header = scratch_path("cub/load.cuh");
  ck_assert_str_eq(stray_store(header, 6, 2).file, header);
  scratch_file("cub/version.cuh", "");
  const wc_site site = stray_store(header, 6, 2);
  ck_assert_str_eq(site.file, "/src/a_long_name_of_mine.cu");
  ck_assert_uint_eq(site.line, 5);
  ck_assert_str_eq(site.chain, "in load.cuh:1, from load.cuh:4, from a_long_name_of_mine.cu:6");
}
END_TEST

START_TEST(a_long_chain_keeps_the_kernels_line) {
  const wc_site site = stray_store("/src/unused.cuh", 40, 40);
  assert_contains(site.chain, "from a_long_name_of_mine.cu:2, ");
  assert_contains(site.chain, ", ..., from a_long_name_of_mine.cu:40");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("PTX loading", &tests);
  tcase_add_loop_test(tests, malformed_text_is_refused_with_its_line, 0, WC_COUNT(malformed));
  tcase_add_loop_test(tests, size_and_nesting_have_limits, 0, 3);
  tcase_add_test(tests, a_kernel_says_what_a_launch_needs);
  tcase_add_test(tests, variables_start_with_their_values);
  tcase_add_test(tests, texts_share_what_they_export_and_keep_the_rest);
  tcase_add_test(tests, a_copy_of_cub_is_not_the_users_code);
  tcase_add_test(tests, a_long_chain_keeps_the_kernels_line);
  return suite;
}
