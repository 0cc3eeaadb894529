#include "ref/philox.h"
#include "ref/scan.h"
#include "ref/select.h"
#include "ref/sum.h"
#include "tests/support/support.h"

#include <float.h>
#include <math.h>

/* The known answers that Random123 publishes for philox4x32 with 10 rounds. */
static const struct {
  uint32_t counter[4], key[2], out[4];
} philox_answers[] = {
    {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {{~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
     {0xa4093822, 0x299f31d0},
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
};

START_TEST(philox_gives_the_published_answers) {
  uint32_t out[4];
  wck_ref_philox_block(philox_answers[_i].counter, philox_answers[_i].key, out);
  ck_assert_mem_eq(out, philox_answers[_i].out, sizeof out);
}
END_TEST

START_TEST(the_philox_counter_carries_into_its_second_word) {
  uint32_t stream[8], block[4];
  wck_ref_philox(UINT64_C(7) << 32 | 5, UINT32_MAX, 2, stream);
  wck_ref_philox_block((const uint32_t[]){0, 1, 0, 0}, (const uint32_t[]){5, 7}, block);
  ck_assert_mem_eq(stream + 4, block, sizeof block);
}
END_TEST

START_TEST(scans_start_from_init_wrap_and_work_in_place) {
  uint32_t data[] = {1, UINT32_MAX, 5}, out[3];
  const uint32_t exclusive[] = {10, 11, 10}, inclusive[] = {1, 0, 5};
  ck_assert_uint_eq(wck_ref_scan_inclusive_u32(data, out, 3, 0), 5);
  ck_assert_mem_eq(out, inclusive, sizeof out);
  ck_assert_uint_eq(wck_ref_scan_exclusive_u32(data, data, 3, 10), 15);
  ck_assert_mem_eq(data, exclusive, sizeof data);
}
END_TEST

START_TEST(affine_maps_apply_the_earlier_first) {
  const uint64_t twice_plus_one = UINT64_C(2) << 32 | 1, thrice_plus_five = UINT64_C(3) << 32 | 5;
  ck_assert_uint_eq(wck_ref_affine_then(twice_plus_one, thrice_plus_five), UINT64_C(6) << 32 | 8);
}
END_TEST

START_TEST(select_follows_c_and_keeps_bits) {
  const float keys[] = {NAN, -0.0F, -1, 0, -INFINITY}, values[] = {1, 2, -0.0F, 4, -NAN};
  const float expected[] = {-0.0F, -NAN};
  float out[5] = {0, 0, 9};
  ck_assert_uint_eq(wck_ref_select_less_f32(keys, values, out, 5, 0), 2);
  ck_assert_mem_eq(out, expected, sizeof expected);
  ck_assert_uint_eq(wck_ref_select_flagged_f32((const int32_t[]){0, 0, -1, 0, 256}, values, out, 5),
                    2);
  ck_assert_mem_eq(out, expected, sizeof expected);
  ck_assert_float_eq(out[2], 9);
}
END_TEST

static const struct {
  double terms[3], result;
  bool allowed;
} sums[] = {
    {{1, 2, 3}, 6, true},
    {{1, 2, 3}, 6 + 0x1p-21, false}, /* exact in every order, so no tolerance */
    {{1, -1, 0}, -0.0, true},
    {{0x1p24, 1, 1}, 0x1p24, true},
    {{0x1p24, 1, 1}, 0x1p24 + 2, true},
    {{0x1p24, 1, 1}, 0x1p24 + 6, false},
    {{0x1p24, 1, 1}, NAN, false},
    {{0x1p24, 1, 1}, INFINITY, false},
    {{0x1p-149, 0x1p-149, 0}, 0, false},
    {{INFINITY, 1, 1}, INFINITY, true},
    {{INFINITY, 1, 1}, NAN, false},
    {{INFINITY, 1, 1}, -INFINITY, false},
    {{INFINITY, -INFINITY, 1}, -NAN, true},
    {{NAN, 1, 1}, 2, false},
};

START_TEST(a_float_sum_allows_what_some_order_could_give) {
  wck_ref_sum sum = {0}, rest = {0};
  wck_ref_sum_add(&sum, sums[_i].terms[0]);
  wck_ref_sum_add(&rest, sums[_i].terms[1]);
  wck_ref_sum_add(&rest, sums[_i].terms[2]);
  wck_ref_sum_merge(&sum, &rest);
  ck_assert(wck_ref_sum_allows(&sum, FLT_MANT_DIG, sums[_i].result) == sums[_i].allowed);
}
END_TEST

START_TEST(no_order_of_addition_is_a_false_alarm) {
  enum { TERMS = 6 };
  for (uint64_t trial = 0; trial < 100000; trial++) {
    uint32_t random[4 * TERMS];
    float terms[TERMS];
    wck_ref_sum sum = {0};
    wck_ref_philox(trial, 0, TERMS, random);
    for (size_t i = 0; i < TERMS; i++) {
      terms[i] = ldexpf((float)((int32_t)random[i] >> (trial % 24)), (int)(random[TERMS + i] % 3));
      wck_ref_sum_add(&sum, terms[i]);
    }
    for (size_t left = TERMS - 1; left > 0; left--) /* a random tree */
      terms[random[TERMS + TERMS + left] % left] += terms[left];
    if (!wck_ref_sum_allows(&sum, FLT_MANT_DIG, terms[0]))
      ck_abort_msg("trial %lu", trial);
  }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("models", &tests);
  tcase_add_loop_test(tests, philox_gives_the_published_answers, 0, WC_COUNT(philox_answers));
  tcase_add_test(tests, the_philox_counter_carries_into_its_second_word);
  tcase_add_test(tests, scans_start_from_init_wrap_and_work_in_place);
  tcase_add_test(tests, affine_maps_apply_the_earlier_first);
  tcase_add_test(tests, select_follows_c_and_keeps_bits);
  tcase_add_loop_test(tests, a_float_sum_allows_what_some_order_could_give, 0, WC_COUNT(sums));
  tcase_add_test(tests, no_order_of_addition_is_a_false_alarm);
  return suite;
}
