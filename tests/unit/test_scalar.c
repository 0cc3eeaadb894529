#include "base/scalar.h"
#include "tests/support/support.h"

static const struct {
  const char *text;
  wc_type type;
  wc_number_status status;
  uint64_t bits;
} readings[] = {
    {"-2147483648", WC_I32, WC_NUMBER_OK, 0x80000000},
    {"2147483648", WC_I32, WC_NUMBER_OUT_OF_RANGE, 0},
    {"-1", WC_U64, WC_NUMBER_OUT_OF_RANGE, 0},
    {"-0", WC_U32, WC_NUMBER_OK, 0},
    {"18446744073709551615", WC_U64, WC_NUMBER_OK, UINT64_MAX},
    {"18446744073709551616", WC_U64, WC_NUMBER_OUT_OF_RANGE, 0},
    {"9007199254740993.000", WC_I64, WC_NUMBER_OK, 9007199254740993},
    {"1.25e2", WC_U8, WC_NUMBER_OK, 125},
    {"1.25e1", WC_U8, WC_NUMBER_NOT_WHOLE, 0},
    {"1e99999999999999999999", WC_U64, WC_NUMBER_OUT_OF_RANGE, 0},
    {"010", WC_U32, WC_NUMBER_OK, 10},
    {"0xff", WC_U8, WC_NUMBER_OK, 255},
    {"", WC_I32, WC_NUMBER_MALFORMED, 0},
    {"1e", WC_I32, WC_NUMBER_MALFORMED, 0},
    {"1e39", WC_F32, WC_NUMBER_OUT_OF_RANGE, 0},
    {"1e-60", WC_F32, WC_NUMBER_OUT_OF_RANGE, 0},
    {"1e-45", WC_F32, WC_NUMBER_OK, 1},
    {"-nan(0x1)", WC_F32, WC_NUMBER_OK, 0xff800001},
    {"1.5x", WC_F64, WC_NUMBER_MALFORMED, 0},
};

START_TEST(text_is_read_exactly_or_refused) {
  wc_scalar value;
  ck_assert_int_eq(wc_scalar_parse(readings[_i].type, readings[_i].text, &value),
                   readings[_i].status);
  if (readings[_i].status == WC_NUMBER_OK)
    ck_assert_uint_eq(value.bits, readings[_i].bits);
}
END_TEST

START_TEST(every_value_reads_back_to_the_same_bits) {
  const wc_type type = (wc_type)_i;
  uint64_t state = 1;
  for (int i = 0; i < 20000; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    const wc_scalar value = {state >> (64 - 8 * wc_type_size(type))};
    wc_scalar back;
    if (wc_scalar_parse(type, wc_scalar_format(type, value).text, &back) != WC_NUMBER_OK ||
        back.bits != value.bits)
      ck_abort_msg("%s does not read back", wc_scalar_format(type, value).text);
  }
}
END_TEST

START_TEST(numbers_print_in_their_short_form) {
  const wc_number_text tenth = wc_scalar_format(WC_F32, (wc_scalar){.f32 = -1.1F});
  const wc_number_text count = wc_count_format(1258291200);
  ck_assert_str_eq(tenth.text, "-1.1");
  ck_assert_str_eq(count.text, "1,258,291,200");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("scalar", &tests);
  tcase_add_loop_test(tests, text_is_read_exactly_or_refused, 0, WC_COUNT(readings));
  tcase_add_loop_test(tests, every_value_reads_back_to_the_same_bits, 0, WC_TYPE_COUNT);
  tcase_add_test(tests, numbers_print_in_their_short_form);
  return suite;
}
