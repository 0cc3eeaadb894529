#include "tests/input/reading.h"

#define BYTES(text) text, sizeof(text) - 1

static const struct {
  const char *descr, *order, *shape, *data;
  size_t length;
  wc_type type;
  const char *column, *expected;
} arrays[] = {
    {"'<i2'", "False", "(2,)", BYTES("\xfe\xff\1\2"), WC_I64, NULL, "-2 513"},
    {"'>i2'", "False", "(2L,)", BYTES("\xff\xfe\1\2"), WC_F32, NULL, "-2 258"},
    {"'|b1'", "False", "(1, 2)", BYTES("\1\0"), WC_U32, NULL, "1 0"},
    {"'|u1'", "False", "()", BYTES("\xff"), WC_I32, NULL, "255"},
    {"'<f8'", "False", "(0,)", BYTES(""), WC_F64, NULL, ""},
    {"'>f2'", "False", "(3,)", BYTES("\xbe\0\0\1\x7c\0"), WC_F32, NULL, "-1.5 5.9604645e-08 inf"},
    {"'>f4'", "False", "(1,)", BYTES("\x7f\x80\0\1"), WC_F32, NULL, "nan(0x1)"},
    {"'>f8'", "False", "(1,)", BYTES("\x3f\xb9\x99\x99\x99\x99\x99\x9a"), WC_F32, NULL, "0.1"},
    {"'>u8'", "False", "(1,)", BYTES("\x7f\xff\xff\xff\xff\xff\xff\xff"), WC_I64, NULL,
     "9223372036854775807"},
    {"'|u1'", "False", "(2, 3)", BYTES("\1\2\3\4\5\6"), WC_U32, "2", "2 5"},
    {"'|u1'", "True", "(2, 3)", BYTES("\1\2\3\4\5\6"), WC_U32, "2", "3 4"},
    {"'|u1'", "False", "(2, 3)", BYTES("\1\2\3\4\5\6"), WC_U32, NULL, "!3 unnamed columns"},
    {"'|u1'", "False", "(2, 3)", BYTES("\1\2\3\4\5\6"), WC_U32, "4", "!3 unnamed columns"},
    {"'|u1'", "False", "(2,)", BYTES("\1\2"), WC_U32, "name", "!1 unnamed column"},
    {"'|u1'", "False", "(1, 1, 2)", BYTES("\1\2"), WC_U32, NULL, "!over two dimensions"},
    {"'|i1'", "False", "(2,)", BYTES("\1\xff"), WC_U64, NULL, "!-1, at index 1, is out of range"},
    {"'>u8'", "False", "(1,)", BYTES("\x80\0\0\0\0\0\0\0"), WC_I64, NULL, "!out of range for i64"},
    {"'>f8'", "False", "(1,)", BYTES("\x7e\0\0\0\0\0\0\0"), WC_F32, NULL, "!out of range for f32"},
    {"'>f4'", "False", "(1,)", BYTES("\x3f\xc0\0\0"), WC_I32, NULL, "!is not a whole number"},
    {"'<c8'", "False", "(0,)", BYTES(""), WC_F32, NULL, "!the dtype 'c8'"},
    {"[('a', '<f4')]", "False", "(0,)", BYTES(""), WC_F32, NULL, "!named fields"},
    {"'|u1'", "False", "(999999999999,)", BYTES("\1"), WC_U32, NULL, "!ends after 1 of"},
    {"'<u8'", "False", "(4294967296, 4294967296)", BYTES(""), WC_U32, "1", "!no valid shape"},
    {"'|u1'", "False", "(1,)", BYTES("\1\2"), WC_U32, NULL, "!more follows"}};

START_TEST(an_array_is_converted_or_refused_in_every_version) {
  char *header = wc_format("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", arrays[_i].descr,
                           arrays[_i].order, arrays[_i].shape);
  for (int version = 1; version <= 3; version++) {
    wc_text file = {0};
    wc_text_printf(&file, "\x93NUMPY%c", version);
    wc_text_add(&file, (uint8_t[]){0, (uint8_t)strlen(header), 0, 0, 0}, version == 1 ? 3 : 5);
    wc_text_add(&file, header, strlen(header));
    wc_text_add(&file, arrays[_i].data, arrays[_i].length);
    assert_reads(scratch_bytes(version == 1 ? "a.npy" : "a", file.data, file.length),
                 arrays[_i].type, (wc_input_options){.column = arrays[_i].column},
                 arrays[_i].expected);
    wc_text_free(&file);
  }
  free(header);
}
END_TEST

START_TEST(a_damaged_header_is_named) {
  const wc_input_options none = {0};
  assert_reads(scratch_file("a.npy", "1\n2\n3\n4\n5\n"), WC_F32, none, "!no .npy file");
  assert_reads(scratch_bytes("a", BYTES("\x93NUMPY\4\0")), WC_F32, none, "!version 4");
  assert_reads(scratch_bytes("a", BYTES("\x93NUMPY\1\0\x40\0{")), WC_F32, none, "!cut short");
  assert_reads(scratch_bytes("a", BYTES("\x93NUMPY\2\0\0\0\0\1")), WC_F32, none, "!the limit");
}
END_TEST

START_TEST(raw_bytes_are_whole_values_of_the_type) {
  const int32_t values[] = {1, -2, 3};
  const wc_input_options none = {0}, raw = {.format = "raw"}, text = {.format = "text"};
  assert_reads(scratch_bytes("a.BIN", values, sizeof values), WC_I32, none, "1 -2 3");
  assert_reads(scratch_bytes("a", values, sizeof values), WC_I32, raw, "1 -2 3");
  assert_reads(scratch_path("a"), WC_I64, raw, "!12 bytes are no whole number of i64");
  assert_reads(scratch_path("a"), WC_I32, none, "!give format=raw");
  assert_reads(scratch_path("a.BIN"), WC_I32, (wc_input_options){.column = "2"}, "!no columns");
  assert_reads(scratch_file("a.raw", "7\n"), WC_I32, text, "7");
}
END_TEST

#define ZIP_OF(length, member)                                                                     \
  BYTES("PK\3\4\x14\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0" length "\0\0\0" member)

static const struct {
  const char *bytes;
  size_t length;
  const char *expected;
} containers[] = {
    {ZIP_OF("\x0e", "model/data.pkl"), "!is a PyTorch archive"},
    {BYTES("\x80\2\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.\x80"), "!is a PyTorch archive"},
    {ZIP_OF("\6", "in.npy"), "!is a NumPy .npz archive"},
    {BYTES("\x38\0\0\0\0\0\0\0{\"x\":{\"dtype\":\"F32\","), "!is a safetensors file"}};

START_TEST(a_file_of_tensors_is_refused_whatever_it_is_called) {
  static const char *const names[] = {"a.bin", "a.npy", "a.csv", "a"};
  for (size_t i = 0; i < WC_COUNT(names); i++) {
    const char *path = scratch_bytes(names[i], containers[_i].bytes, containers[_i].length);
    assert_reads(path, WC_F32, (wc_input_options){0}, containers[_i].expected);
    assert_reads(path, WC_F32, (wc_input_options){.format = "raw"}, "!numpy.save");
  }
}
END_TEST

START_TEST(raw_values_that_only_start_like_a_container_are_read) {
  const uint64_t values[] = {56, '{' | '"' << 8};
  assert_reads(scratch_bytes("a.bin", values, sizeof values), WC_U64, (wc_input_options){0},
               "56 8827");
  const char *zip = scratch_bytes("b.bin", BYTES("PK\3\4"));
  assert_reads(zip, WC_U32, (wc_input_options){0}, "!is a zip archive");
  assert_reads(zip, WC_U32, (wc_input_options){.format = "raw"}, "67324752");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("binary input", &tests);
  tcase_add_loop_test(tests, an_array_is_converted_or_refused_in_every_version, 0,
                      WC_COUNT(arrays));
  tcase_add_test(tests, a_damaged_header_is_named);
  tcase_add_test(tests, raw_bytes_are_whole_values_of_the_type);
  tcase_add_loop_test(tests, a_file_of_tensors_is_refused_whatever_it_is_called, 0,
                      WC_COUNT(containers));
  tcase_add_test(tests, raw_values_that_only_start_like_a_container_are_read);
  return suite;
}
