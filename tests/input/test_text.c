#include "tests/input/reading.h"

#include <stdio.h>
#include <sys/resource.h>

typedef struct {
  const char *text, *expected;
  wc_input_options options;
} form;

#define CLEAN "1.5 -2 30"

static const form ordinary[] = {
    {"1.5\n-2\n30\n", CLEAN, {0}},
    {"\ufeff 1.5\r\n\r\n\t-2 \r\n+3e1", CLEAN, {0}},
    {"1.5\r\u22122\r\u00a030\u00a0\r", CLEAN, {0}},
    {"# one\n% two\n// three\n1.5 # first\n-2\n#7\n3.0D+01\n", CLEAN, {0}},
    {"\"1.5\"\n'-2\n=\"30\"\n", CLEAN, {0}},
    {"\uff11\uff0e\uff15\n-2\n30\n", CLEAN, {0}},
    {"x1\n1.5\n-2\n30\n", CLEAN, {0}},
    {"2024 results, by day\n\nColumn 1\n1.5\n-2\n30\n", CLEAN, {0}},
    {"Report\n\"\"\nvalue\n1.5\n-2\n30\n", CLEAN, {0}},
    {"1.5,\n-2,\n30,\n", CLEAN, {0}},
    {"1,5\n-2\n30\n", CLEAN, {0}},
    {"Wert\n1,5\n-2,0\n30,0\n", CLEAN, {0}},
    {"Wert\n1,5\n-2,0\n30,0\n", CLEAN, {.column = "Wert"}},
    {"1,5\n-2,0\n30,0\n", CLEAN, {.decimal = "comma"}},
    {"1,5\n2,7\n", "5 7", {.column = "2"}},
    {"day,v\n2024-01-01,1.5\n2024-01-02,-2\n2024-01-03,30\n", CLEAN, {0}},
    {"a,Temp Min\n1,1.5\n,\n2,-2\na,Temp Min\n3,30\n", CLEAN, {.column = "temp_min"}},
    {"v,V\n0,1.5\n0,-2\n0,30\n", CLEAN, {.column = "V"}},
    {"v,,\nYear,2024,\n,,\nn,v,w\n,(mm),(s)\nx,1.5,0\ny,-2,0\nz,30\n", CLEAN, {.column = "v"}},
    {"Report,,\nYear,2024,\nn,v,w\nx,1.5,0\ny,-2,0\nz,30,0\n", CLEAN, {.column = "2"}},
    {"n,v\n\"a,\n# \"\"b\"\"\",1.5\n5\" nail,-2\n\"#c\",30\n", CLEAN, {.column = "v"}},
    {"Wetter, 2024\nTag;v\na;1,5\nb;-2,0\nc;30,0\n", CLEAN, {.column = "2"}},
    {"sep=:\na:v\n1:1.5\n2:-2\n3:30\n", CLEAN, {.column = "v"}},
    {"a b\tv\n\t1.5\nx,y\t-2\nz\t30\n", CLEAN, {.column = "v"}},
    {"a|v\n1|1.5\n2|-2\n3|30\n", CLEAN, {.column = "v"}},
    {"# t v\n  0   1.5\n  1  -2 # low\n  2  30\n", CLEAN, {.column = "v"}},
    {"0,5 1,5\n0,5 -2,0\n0,5 30,0\n", CLEAN, {.column = "2"}},
    {"Item 1,5\nItem 2,7\n", "5 7", {.column = "2"}},
    {"id,tags,v\n1,1;2;3,1.5\n2,4;5;6,-2\n3,7;8;9,30\n", CLEAN, {.column = "v"}},
    {"n,2019,2020\na,0,1.5\nb,0,-2\nc,0,30\n", CLEAN, {.column = "2020"}},
    {",0\n0,1.5\n1,-2\n2,30\n", CLEAN, {.column = "2", .header = "yes"}},
    {"1.5,,0\n-2,7,0\n30,7,0\n", CLEAN, {.column = "1"}},
    {"NaN\n-nan(ind)\n1.#QNAN\n.nan\nINF\n-Infinity\n+\u221e\n-1.#INF00\n",
     "nan -nan nan nan inf -inf inf -inf",
     {0}},
    {"n,v\na,\"1,234\"\nb,\"1,234,567\"\nc,\"12,34,567.5\"\n", "1234 1234567 1234567.5", {0}},
    {"n;v\na;7\nb;1.234\nc;1.234,5\n", "7 1234 1234.5", {0}},
    {"a;v\n0,5;1.234\n0,5;2\n", "1234 2", {.column = "v"}},
    {"a,v\n0.5,\"1,234\"\n0.5,2\n", "1234 2", {.column = "v"}},
    {"1 234\n5\n1'234'567\n1\u202f000\n", "1234 5 1234567 1000", {0}},
    {"1.234\n5.678\n", "1.234 5.678", {0}}};

static const form refused[] = {
    {"", "!no numbers", {0}},
    {"a,b\n", "!line 1: no numbers follow", {.column = "b"}},
    {"1\n2\nabc\n3\n", "!line 3: \"abc\" is not a number", {0}},
    {"1.2.3\n4\n", "!line 1: \"1.2.3\" is not", {0}},
    {"O.5\n4\n", "!line 1: \"O.5\" is not", {0}},
    {"12abc\n4\n", "!line 1: \"12abc\" is not", {0}},
    {"about 5.0\n4\n5\n6\n", "!line 1: ", {0}},
    {"N/A\n4\n", "!line 1: \"N/A\" marks a missing value", {0}},
    {"4\n#DIV/0!\n", "!line 2: \"#DIV/0!\" marks a missing value", {0}},
    {"v\nabc\n4\n", "!line 2: \"abc\" is not", {0}},
    {"v\n4\n", "!line 1: \"v\" is not", {.header = "no"}},
    {"v\n\"\"\n4\n", "!line 2: the cell is empty", {0}},
    {"n,v\nx,abc\ny,2\n", "!line 2: \"abc\" is not", {.column = "2"}},
    {"x,1.2.3\ny,2\n", "!line 1: \"1.2.3\" is not", {.column = "2"}},
    {"x,\ny,2\nz,3\n", "!line 1: the cell is empty", {.column = "2"}},
    {"n,v\n\"a\nb\",1\nc,\n", "!line 4: the cell is empty", {.column = "v"}},
    {"n,v\na,1\nb\n", "!line 3: the row that starts \"b\" has 1 cell, not 2", {.column = "v"}},
    {"n,v\na,1\nb,1,234\n", "!line 3: the row that starts \"b\" has 3 cells", {.column = "v"}},
    {"a b c\n1 2 3\n4   6\n7 8 9\n", "!line 3: the row", {.column = "b"}},
    {"v,n\n1,\"a\n2,b\n3,\"c\"\n", "!line 2: a quote is not closed", {.column = "v"}},
    {"n,v\n#1,5\n#2,6\nx,7\n", "!line 2: this may be a comment or a row", {.column = "v"}},
    {"n,v\na,1\nb,2\nTotal,3\n", "!line 4: the last row looks like a total", {0}},
    {"a,b\n1,2\n", "!from 1 to 2, or one of \"a\", \"b\"", {0}},
    {"a,b\n1,2\n", "!no column \"c\"", {.column = "c"}},
    {"a,b\n1,2\n", "!no column \"3\"", {.column = "3"}},
    {"a,a\n1,2\n", "!several columns are named", {.column = "a"}},
    {"5 k\n2 M\n", "!more than one column", {0}},
    {",0\n0,1.5\n1,2\n", "!line 1: with \"\" above numbers", {.column = "2"}},
    {"id,tags\n1,2;3;4\n5,6;7;8\n",
     "!give delimiter=semicolon or delimiter=comma",
     {.column = "2"}},
    {"1,5\n2,7\n", "!line 1: \"1,5\" may be one number or 2 columns", {0}},
    {"v\n7\n1,234\n", "!line 3: \"1,234\" may have a decimal mark or a thousands", {0}},
    {"n;v\na;1.234\n", "!line 2: \"1.234\" may have a decimal mark", {0}},
    {"n;v\na;1.5\nb;2,5\n", "!line 3: \"2,5\" needs a decimal comma, but \"1.5\" on line 2", {0}},
    {"v\n\"1,23,4\"\n", "!line 2: \"1,23,4\" is not", {0}},
    {"1.5\n", "!try decimal=point", {.decimal = "comma"}},
    {"1\n1e999\n", "!line 2: \"1e999\" is out of range for f64", {0}},
    {"PK\3\4", "!save it as CSV", {0}},
    {"1\n", "!column=0 is no column", {.column = "0"}},
    {"1\n", "!use text, npy or raw", {.format = "xls"}}};

START_TEST(an_ordinary_form_gives_the_clean_result) {
  assert_reads(scratch_file("a.csv", ordinary[_i].text), WC_F64, ordinary[_i].options,
               ordinary[_i].expected);
}
END_TEST

START_TEST(a_doubtful_file_is_refused_with_its_line) {
  assert_reads(scratch_file("a.csv", refused[_i].text), WC_F64, refused[_i].options,
               refused[_i].expected);
}
END_TEST

static void assert_text(const char *text, wc_type type, const char *expected) {
  assert_reads(scratch_file("a", text), type, (wc_input_options){0}, expected);
}

START_TEST(integers_are_exact_or_refused) {
  assert_text("18446744073709551615\n0xff\n12.0\n1e3\n", WC_U64,
              "18446744073709551615 255 12 1000");
  assert_text("2147483648\n", WC_I32, "!line 1: \"2147483648\" is out of range for i32");
  assert_text("1\n-1\n", WC_U32, "!line 2: \"-1\" is out of range");
  assert_text("1.234\n5\n", WC_I64, "!line 1: \"1.234\" is not a whole number");
  assert_text("nan\n5\n", WC_I64, "!line 1: \"nan\" is not a whole number");
  assert_text("1.234\n1.234.567\n", WC_I64, "1234 1234567");
}
END_TEST

START_TEST(utf16_and_line_ends_survive_every_block_boundary) {
  enum { ROWS = 20000 };
  wc_text bytes = {0};
  const uint16_t row[] = {0xd83d, 0xde00, 'x', '\t', '7', '\r', '\n'};
  const uint16_t mark = _i ? 0xfffe : 0xfeff;
  wc_text_add(&bytes, &mark, 2);
  for (size_t i = 0; i < ROWS * WC_COUNT(row); i++) {
    const uint16_t unit = row[i % WC_COUNT(row)];
    wc_text_add(&bytes, &(uint16_t){_i ? __builtin_bswap16(unit) : unit}, 2);
  }
  wc_numbers numbers;
  wc_error error;
  ck_assert_msg(wc_input_read(scratch_bytes("a", bytes.data, bytes.length), WC_I32,
                              &(wc_input_options){0}, &numbers, &error),
                "%s", error.text);
  ck_assert_uint_eq(numbers.count, ROWS);
  ck_assert_int_eq(((const int32_t *)numbers.data)[ROWS - 1], 7);
  free(numbers.data);
  assert_reads(scratch_bytes("a", bytes.data, bytes.length + 1), WC_I32, (wc_input_options){0},
               "!line 20001: the UTF-16 is damaged");
  wc_text_free(&bytes);
}
END_TEST

START_TEST(limits_and_unreadable_files_are_named) {
  wc_text text = {0};
  wc_text_printf(&text, "1\n%03000d\n", 1);
  assert_text(text.data, WC_F32, "!over the limit of 2048 bytes");
  wc_text_printf(&text, "%02000000d\n", 1);
  assert_text(text.data, WC_F32, "!line 3: it is over the limit of 1048576 bytes");
  wc_text_free(&text);
  const wc_input_options none = {0};
  assert_reads(scratch_bytes("a", "1\n2\0\n", 5), WC_F32, none, "!line 2: a zero byte");
  assert_reads(scratch_path("absent"), WC_F32, none, "!No such file");
  assert_reads(scratch_path("."), WC_F32, none, "!Is a directory");
}
END_TEST

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

START_TEST(standard_input_streams_and_a_late_cell_settles_the_mark) {
  enum { ROWS = 32000 };
  FILE *file = fopen(scratch_path("a"), "w");
  ck_assert_ptr_nonnull(file);
  for (int i = 0; i < ROWS; i++)
    fprintf(file, "%1000s;%s\n", "x", i + 1 < ROWS ? "1.234" : "0,5");
  ck_assert_int_eq(fclose(file), 0);
  ck_assert_ptr_nonnull(freopen(scratch_path("a"), "r", stdin));
  const long before = peak_kib();
  wc_numbers numbers;
  wc_error error;
  ck_assert_msg(wc_input_read("-", WC_F32, &(wc_input_options){0}, &numbers, &error), "%s",
                error.text);
  ck_assert_int_lt(peak_kib() - before, ROWS / 2);
  ck_assert_uint_eq(numbers.count, ROWS);
  const float *values = numbers.data;
  ck_assert(values[0] == 1234 && values[ROWS - 1] == 0.5F);
  free(numbers.data);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("text input", &tests);
  tcase_add_loop_test(tests, an_ordinary_form_gives_the_clean_result, 0, WC_COUNT(ordinary));
  tcase_add_loop_test(tests, a_doubtful_file_is_refused_with_its_line, 0, WC_COUNT(refused));
  tcase_add_test(tests, integers_are_exact_or_refused);
  tcase_add_loop_test(tests, utf16_and_line_ends_survive_every_block_boundary, 0, 2);
  tcase_add_test(tests, limits_and_unreadable_files_are_named);
  tcase_add_test(tests, standard_input_streams_and_a_late_cell_settles_the_mark);
  return suite;
}
