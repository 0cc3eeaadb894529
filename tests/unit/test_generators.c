#include "base/scalar.h"
#include "case/bits.h"
#include "case/recipe.h"
#include "tests/support/support.h"
#include "trial/draw/sizes.h"

#include <math.h>
#include <xxhash.h>

enum { N = 1500 };

static uint64_t values[N];

static wc_recipe make(wc_type type, int pattern, wc_domain domain) {
  wc_recipe recipe = {.type = type,
                      .pattern = (wc_pattern)pattern,
                      .n = N,
                      .seed = 42,
                      .special_odds = UINT64_MAX / 8,
                      .domain = domain};
  wc_recipe_finish(&recipe);
  wc_recipe_make(&recipe, 0, N, values);
  return recipe;
}

static double at(wc_type type, uint64_t i) { return wc_to_real(type, wc_element(type, values, i)); }

START_TEST(any_part_of_an_array_can_be_made_alone) {
  const wc_recipe recipe = make(WC_F64, _i, (wc_domain){0});
  uint64_t part[601];
  wc_recipe_make(&recipe, 333, WC_COUNT(part), part);
  ck_assert_mem_eq(part, values + 333, sizeof part);
}
END_TEST

/* Case files of very large arrays rely on this. A new pattern gets a test of its own. */
START_TEST(released_patterns_never_change) {
  static const wc_domain domains[] = {{0},
                                      {.total = 100},
                                      {.total = 1 << 23, .scale = -3},
                                      {.largest = 1e6, .no_nan = true},
                                      {.mark = WC_MARK_BELOW, .marked = 77, .pivot = {100}},
                                      {.mark = WC_MARK_NONZERO, .marked = 5}};
  uint64_t hash = 0;
  for (int pattern = 0; pattern <= WC_PATTERN_MOSTLY_NAN; pattern++)
    for (wc_type type = WC_U8; type <= WC_F64; type++)
      for (size_t d = 0; d < WC_COUNT(domains); d++) {
        make(type, pattern, domains[d]);
        hash = XXH3_64bits_withSeed(values, N * wc_type_size(type), hash);
      }
  ck_assert_uint_eq(hash, UINT64_C(16031280192685358579));
}
END_TEST

START_TEST(magnitudes_keep_within_the_total) {
  for (uint64_t total = 7; total < 1U << 30; total *= 50)
    for (wc_type type = WC_I32; type <= WC_F64; type++) {
      make(type, _i, (wc_domain){.total = total});
      double sum = 0;
      for (uint64_t i = 0; i < N; i++)
        sum += isfinite(at(type, i)) ? fabs(at(type, i)) : 0;
      ck_assert_double_le(sum, (double)total);
    }
}
END_TEST

START_TEST(banned_floats_never_appear) {
  for (wc_type type = WC_F32; type <= WC_F64; type++) {
    make(type, _i,
         (wc_domain){.no_nan = true, .no_inf = true, .no_subnormal = true, .largest = 1e9});
    for (uint64_t i = 0; i < N; i++)
      if (!(fabs(at(type, i)) <= 1e9) || wc_is_subnormal(type, wc_element(type, values, i).bits))
        ck_abort_msg("element %lu is %g", i, at(type, i));
  }
}
END_TEST

START_TEST(exactly_the_marked_count_lies_below_the_pivot) {
  for (wc_type type = WC_I32; type <= WC_F64; type++) {
    const int64_t pivot = wc_type_is_float(type) ? 0 : 3;
    make(type, _i,
         (wc_domain){.mark = WC_MARK_BELOW, .marked = 257, .pivot = {wc_whole_bits(type, pivot)}});
    uint64_t below = 0;
    for (uint64_t i = 0; i < N; i++)
      below += at(type, i) < (double)pivot;
    ck_assert_uint_eq(below, 257);
  }
}
END_TEST

static const struct {
  wc_backend_kind backend;
  wc_tier tier;
  uint32_t power;
} tiers[] = {{WC_BACKEND_EMU, WC_TIER_QUICK, 17},
             {WC_BACKEND_EMU, WC_TIER_STANDARD, 20},
             {WC_BACKEND_GPU, WC_TIER_QUICK, 22},
             {WC_BACKEND_GPU, WC_TIER_STANDARD, 26},
             {WC_BACKEND_GPU, WC_TIER_HUGE, 26}};

START_TEST(a_default_campaign_passes_every_power_of_two_of_its_tier) {
  const wc_plan plan = {
      .backend = tiers[_i].backend, .tier = tiers[_i].tier, .entries = {.count = 100}};
  uint64_t size = 1, powers = 0, largest = 0;
  ck_assert(wc_fixed_size(plan.backend, plan.tier, 0, &size) && size == 0);
  for (uint64_t i = 0; i < wc_default_cases(&plan); i++)
    if (wc_fixed_size(plan.backend, plan.tier, i, &size) && size > 1) {
      powers |= (size - 1) & (size - 2) ? 0 : size - 1;
      largest = wc_max(largest, size);
    }
  ck_assert_uint_eq(powers, wc_low_bits(tiers[_i].power + 1));
  ck_assert((largest > UINT32_MAX) == (plan.tier == WC_TIER_HUGE));
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("generators", &tests);
  tcase_add_loop_test(tests, any_part_of_an_array_can_be_made_alone, 0, WC_PATTERN_COUNT);
  tcase_add_test(tests, released_patterns_never_change);
  tcase_add_loop_test(tests, magnitudes_keep_within_the_total, 0, WC_PATTERN_COUNT);
  tcase_add_loop_test(tests, banned_floats_never_appear, 0, WC_PATTERN_COUNT);
  tcase_add_loop_test(tests, exactly_the_marked_count_lies_below_the_pivot, 0, WC_PATTERN_COUNT);
  tcase_add_loop_test(tests, a_default_campaign_passes_every_power_of_two_of_its_tier, 0,
                      WC_COUNT(tiers));
  return suite;
}
