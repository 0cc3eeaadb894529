/* The order models, and the spacings of ranks. */
#include "pairs/order.h"
#include "pairs/ranks.h"
#include "tests/support/support.h"

#include "base/memory.h"
#include "case/recipe.h"

#include <math.h>
#include <string.h>

START_TEST(nans_come_first_and_zeros_tie) {
  const float in[] = {-0.0F, 1, -NAN, -INFINITY, 0, INFINITY, NAN, -0x1p-149F};
  const uint64_t order[] = {2, 6, 5, 1, 0, 4, 7, 3};
  float values[8];
  uint64_t indices[8];
  wck_ref_item work[8];
  wck_ref_topk(&wck_ref_order_f32, in, 8, 8, values, indices, work);
  ck_assert_mem_eq(indices, order, sizeof order);
  for (size_t i = 0; i < 8; i++)
    ck_assert_mem_eq(&values[i], &in[order[i]], sizeof(float));
}
END_TEST

START_TEST(ranks_are_answered_in_the_order_asked) {
  const int64_t in[] = {5, INT64_MIN, -1, INT64_MAX, 5};
  const uint64_t ranks[] = {5, 1, 3, 4, 2, 5};
  const int64_t expected[] = {INT64_MIN, INT64_MAX, 5, -1, 5, INT64_MIN};
  int64_t out[6];
  wck_ref_item work[5];
  wck_ref_multiselect(&wck_ref_order_i64, in, 5, ranks, 6, out, work);
  ck_assert_mem_eq(out, expected, sizeof expected);
}
END_TEST

START_TEST(levels_order_as_the_comparison_does) {
  enum { N = 200 };
  const wc_type type = (wc_type)_i;
  const wck_ref_order *order = wc_order_of(type);
  wc_recipe recipe = {
      .type = type, .pattern = WC_PATTERN_BITS, .n = N, .special_odds = UINT64_MAX / 2};
  uint64_t values[N];
  wc_recipe_finish(&recipe);
  wc_recipe_make(&recipe, 0, N, values);
  for (size_t i = 0; i < (size_t)N * N; i++) {
    const wc_scalar a = wc_element(type, values, i / N), b = wc_element(type, values, i % N);
    const uint64_t x = order->level(&a), y = order->level(&b);
    if (order->compare(&a, &b) != (x > y) - (x < y))
      ck_abort_msg("%#lx and %#lx are ordered in two ways", a.bits, b.bits);
  }
}
END_TEST

/* The harness turns the bits into a number in a way of its own. */
START_TEST(every_16_bit_float_stands_where_its_value_does) {
  const wc_type type = (wc_type)_i;
  for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
    const wc_scalar element = {bits};
    const double value = wc_to_real(type, element);
    if (wc_order_of(type)->level(&element) != wck_ref_order_f64.level(&value))
      ck_abort_msg("%#x does not stand where %a does", bits, value);
  }
}
END_TEST

START_TEST(each_row_has_its_own_top_and_the_gaps_have_no_part) {
  const float in[] = {1, 3, 2, INFINITY, -0.0F, -1, 0, NAN, 5, NAN, 5};
  const uint32_t columns[] = {1, 2, 0, 2, 1, 0};
  float values[6];
  uint32_t indices[6];
  wck_ref_item work[3];
  wck_ref_topk_rows(&wck_ref_order_f32, in, 3, 3, 4, 2, values, indices, work);
  ck_assert_mem_eq(indices, columns, sizeof columns);
  for (size_t i = 0; i < 6; i++)
    ck_assert_mem_eq(&values[i], &in[i / 2 * 4 + columns[i]], sizeof(float));
}
END_TEST

START_TEST(counting_adds_up_over_pieces) {
  const double in[] = {3, NAN, -0.0, 7, 0, -4, 1, 3, 2}, marks[] = {3, 0};
  const uint64_t levels[] = {wck_ref_order_f64.level(&marks[0]),
                             wck_ref_order_f64.level(&marks[1])};
  const uint64_t expected[] = {2, 2, 2, 2};
  uint64_t counts[4] = {0};
  wck_ref_count_levels(&wck_ref_order_f64, in, 4, levels, 2, counts);
  wck_ref_count_levels(&wck_ref_order_f64, in + 4, 5, levels, 2, counts);
  ck_assert_mem_eq(counts, expected, sizeof expected);
}
END_TEST

enum { K = 900 };

START_TEST(every_spacing_stays_within_the_input) {
  static const uint64_t sizes[] = {1, 2, 8, K, (UINT64_C(1) << 48) - 1};
  uint64_t ranks[K];
  for (size_t size = 0; size < WC_COUNT(sizes); size++)
    for (uint64_t k = 1; k <= K; k *= 30) {
      wc_make_ranks((wc_spacing)_i, k, sizes[size], k, ranks);
      for (size_t i = 0; i < k; i++)
        if (ranks[i] < 1 || ranks[i] > sizes[size])
          ck_abort_msg("rank %lu of %lu", ranks[i], sizes[size]);
    }
}
END_TEST

START_TEST(spacings_are_what_their_names_say) {
  const uint64_t n = UINT64_C(1) << 40;
  uint64_t ranks[WC_SPACING_COUNT][K];
  for (wc_spacing spacing = 0; spacing < WC_SPACING_COUNT; spacing++)
    wc_make_ranks(spacing, 1, n, K, ranks[spacing]);
  size_t central[WC_SPACING_COUNT] = {0}, consecutive[WC_SPACING_COUNT] = {0};
  for (size_t s = 0; s < WC_SPACING_COUNT; s++)
    for (size_t i = 0; i < K; i++) {
      central[s] += ranks[s][i] > n / 3 && ranks[s][i] < 2 * n / 3;
      consecutive[s] += i > 0 && ranks[s][i] == ranks[s][i - 1] + 1;
    }
  ck_assert(ranks[WC_SPACING_FIRST][K - 1] == 1 && ranks[WC_SPACING_LAST][0] == n);
  ck_assert(ranks[WC_SPACING_EVEN][0] == 1 && ranks[WC_SPACING_EVEN][K - 1] == n);
  ck_assert_uint_eq(central[WC_SPACING_EVEN], K / 3);
  ck_assert(central[WC_SPACING_RANDOM] > K / 4 && central[WC_SPACING_RANDOM] < K / 2);
  ck_assert_uint_gt(central[WC_SPACING_NORMAL], K * 9 / 10);
  ck_assert_uint_eq(consecutive[WC_SPACING_CLUSTERS], K - K / 9);
  ck_assert_uint_eq(consecutive[WC_SPACING_RUN], K - 1);
  ck_assert_uint_eq(wc_sort_distinct(ranks[WC_SPACING_REPEATS], K), 4);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("order", &tests);
  tcase_add_test(tests, nans_come_first_and_zeros_tie);
  tcase_add_test(tests, ranks_are_answered_in_the_order_asked);
  tcase_add_loop_test(tests, levels_order_as_the_comparison_does, WC_I32, WC_F64 + 1);
  tcase_add_loop_test(tests, levels_order_as_the_comparison_does, WC_U16, WC_BF16 + 1);
  tcase_add_loop_test(tests, every_16_bit_float_stands_where_its_value_does, WC_F16, WC_BF16 + 1);
  tcase_add_test(tests, each_row_has_its_own_top_and_the_gaps_have_no_part);
  tcase_add_test(tests, counting_adds_up_over_pieces);
  tcase_add_loop_test(tests, every_spacing_stays_within_the_input, 0, WC_SPACING_COUNT);
  tcase_add_test(tests, spacings_are_what_their_names_say);
  return suite;
}
