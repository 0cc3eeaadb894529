#include "base/mix.h"
#include "pairs/filter.h"
#include "tests/support/support.h"

typedef wck_ref_filter_item item;

/* Worked out from the formulas in docs/filter.md with unbounded integers. */
static const struct {
  uint64_t key;
  uint32_t segments, buckets, bits;
  size_t first, second;
  uint32_t fingerprint;
} known[] = {{0, 1, 7, 8, 2, 1, 36},
             {1, 4096, 4096, 16, 1214588, 1213242, 14715},
             {UINT64_MAX, 3, 1001, 32, 1232, 1832, 3213603998}};

START_TEST(the_hash_is_the_documented_one) {
  const wck_ref_filter filter = {
      .segments = known[_i].segments, .buckets = known[_i].buckets, .bits = known[_i].bits};
  const item first = wck_ref_filter_hash(&filter, known[_i].key);
  const item second = wck_ref_filter_flip(&filter, first);
  ck_assert_uint_eq(first.fingerprint, known[_i].fingerprint);
  ck_assert_uint_eq(first.bucket, known[_i].first);
  ck_assert_uint_eq(second.bucket, known[_i].second);
  ck_assert_uint_eq(wck_ref_filter_flip(&filter, second).bucket, first.bucket);
}
END_TEST

enum { MOST_BUCKETS = 6, MOST_ITEMS = 2 * MOST_BUCKETS + 1 };

/* Tries every choice of buckets. */
static bool can_be_placed(const wck_ref_filter *filter, const item *items, size_t count) {
  for (uint32_t choice = 0; choice < 1U << count; choice++) {
    uint32_t loads[MOST_BUCKETS] = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++)
      fits = ++loads[(choice >> i & 1 ? wck_ref_filter_flip(filter, items[i]) : items[i]).bucket] <=
             filter->slots;
    if (fits)
      return true;
  }
  return false;
}

START_TEST(an_insert_is_refused_only_if_no_placement_has_room) {
  for (uint64_t trial = 0; trial < 300; trial++) {
    uint32_t table[2 * MOST_BUCKETS] = {0};
    size_t work[2 * MOST_BUCKETS] = {0}, count = 0;
    const uint32_t segments = 1 + trial % 2, slots = 1 + trial / 2 % 2;
    const uint32_t buckets = 1 + (uint32_t)(trial / 4 % (MOST_BUCKETS / segments));
    wck_ref_filter filter = {segments, buckets, slots, 8, table, work};
    item held[MOST_ITEMS];
    for (uint64_t i = 0; i < 20; i++) {
      held[count] = wck_ref_filter_hash(&filter, trial * 100 + wc_mix(trial + i) % 16);
      const bool possible = can_be_placed(&filter, held, count + 1);
      ck_assert(wck_ref_filter_insert(&filter, held[count]) == possible);
      count += possible;
    }
    for (size_t i = 0; i < count; i++)
      ck_assert(wck_ref_filter_contains(&filter, held[i]) &&
                wck_ref_filter_erase(&filter, held[i]));
    for (size_t i = 0; i < count; i++)
      ck_assert(!wck_ref_filter_contains(&filter, held[i]) &&
                !wck_ref_filter_erase(&filter, held[i]));
  }
}
END_TEST

/* The exact chance of `events` or more. */
static double binomial_tail(uint64_t events, uint64_t trials, double rate) {
  double term = 1, tail = 0;
  for (uint64_t i = 0; i < trials; i++)
    term *= 1 - rate;
  for (uint64_t k = 0; k <= trials; k++) {
    tail += k >= events ? term : 0;
    term *= (double)(trials - k) / (double)(k + 1) * rate / (1 - rate);
  }
  return tail;
}

START_TEST(a_rate_fails_on_strong_evidence_and_no_less) {
  static const struct {
    uint64_t trials;
    double rate;
  } rows[] = {{870, 0.01}, {20000, 0.01}, {2048, 0x1p-12}, {2048, 0x1p-30}, {500, 0.5}};
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    uint64_t events = 0;
    while (!wc_filter_exceeds(events, rows[i].trials, rows[i].rate))
      events++;
    ck_assert_double_lt(binomial_tail(events, rows[i].trials, rows[i].rate), 1e-12);
    ck_assert_double_gt(binomial_tail(events - 1, rows[i].trials, rows[i].rate), 1e-14);
  }
  ck_assert(!wc_filter_exceeds(0, 0, 0.01));
  ck_assert(wc_filter_exceeds(100, 100, 0.5));
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("filter model", &tests);
  tcase_add_loop_test(tests, the_hash_is_the_documented_one, 0, sizeof known / sizeof *known);
  tcase_add_test(tests, an_insert_is_refused_only_if_no_placement_has_room);
  tcase_add_test(tests, a_rate_fails_on_strong_evidence_and_no_less);
  return suite;
}
