#include "ref/set_batch.h"
#include "tests/support/support.h"

#include <string.h>

enum { MOST_OPS = 5, KEYS = 2, OUTCOMES = WCK_SET_OP_COUNT * WCK_SET_RESULT_COUNT };

static const uint64_t keys[KEYS] = {0, UINT64_MAX};

typedef struct {
  size_t n;
  wck_ref_set_event events[2 * MOST_OPS];
} history;

/* A set of the two keys is a mask. */
static wck_ref_set set_of_mask(unsigned mask, uint64_t room[KEYS]) {
  wck_ref_set set = {room, 0, KEYS};
  for (size_t k = 0; k < KEYS; k++)
    if (mask >> k & 1)
      room[set.count++] = keys[k];
  return set;
}

static unsigned mask_of(const wck_ref_set *set) {
  unsigned mask = 0;
  for (size_t i = 0; i < set->count; i++)
    mask |= set->keys[i] == keys[0] ? 1U : 2U;
  return mask;
}

/* Runs the sequential model in every order. Returns a bit for each state that one can end in. */
static unsigned brute_force(const history *h, unsigned start) {
  unsigned states[1 << MOST_OPS] = {1U << start}; /* by the operations made so far */
  for (unsigned made = 0; made < 1U << h->n; made++)
    for (unsigned mask = 0; states[made] >> mask; mask++)
      for (size_t i = 0; states[made] >> mask & 1 && i < h->n; i++) {
        const wck_ref_set_event event = h->events[i];
        uint64_t room[KEYS];
        wck_ref_set set = set_of_mask(mask, room);
        const bool refused = event.op == WCK_SET_INSERT && event.result == WCK_SET_FULL;
        if (!(made >> i & 1) &&
            (refused || wck_ref_set_apply(&set, event.op, event.key) == event.result))
          states[made | 1U << i] |= 1U << mask_of(&set);
      }
  return states[(1U << h->n) - 1];
}

static unsigned judge(history h, unsigned start) {
  uint64_t old[KEYS], new[KEYS];
  const wck_ref_set before = set_of_mask(start, old);
  wck_ref_set after = {new, 0, KEYS};
  wck_ref_set_tally culprit;
  return wck_ref_set_judge(&before, h.events, h.n, &after, &culprit) ? 1U << mask_of(&after) : 0;
}

START_TEST(the_judge_agrees_with_brute_force_on_every_small_history) {
  history h = {.n = (size_t)_i};
  size_t count = 1, explained = 0;
  for (size_t i = 0; i < h.n; i++)
    count *= (size_t)KEYS * OUTCOMES;
  for (size_t code = 0; code < count; code++) {
    for (size_t i = 0, rest = code; i < h.n; i++, rest /= (size_t)KEYS * OUTCOMES)
      h.events[i] = (wck_ref_set_event){keys[rest % KEYS], (uint8_t)(rest / KEYS % 3),
                                        (uint8_t)(rest / KEYS / 3 % 3)};
    for (unsigned start = 0; start < 1 << KEYS; start++) {
      const unsigned expected = brute_force(&h, start);
      if (judge(h, start) != expected)
        ck_abort_msg("they differ on history %zu from state %u", code, start);
      explained += expected != 0;
    }
  }
  ck_assert(explained > 0 && (h.n == 0 || explained < count << KEYS));
}
END_TEST

START_TEST(a_long_sequential_history_is_explained_and_one_wrong_result_is_not) {
  enum { N = 20000 };
  static wck_ref_set_event events[2 * N], copy[2 * N];
  static uint64_t sequential[N], judged[N];
  wck_ref_set set = {sequential, 0, N}, after = {judged, 0, N};
  const wck_ref_set empty = {sequential, 0, 0};
  uint64_t random = 1;
  for (size_t i = 0; i < N; i++) {
    random = random * 6364136223846793005U + 1442695040888963407U;
    const uint64_t key = (random >> 54)
                         << (random >> 30) % 55; /* every digit of the sort differs */
    const wck_set_op op = (random >> 20) % WCK_SET_OP_COUNT;
    events[i] = (wck_ref_set_event){key, (uint8_t)op, (uint8_t)wck_ref_set_apply(&set, op, key)};
  }
  wck_ref_set_tally culprit;
  memcpy(copy, events, sizeof events);
  ck_assert(wck_ref_set_judge(&empty, copy, N, &after, &culprit));
  ck_assert_uint_eq(after.count, set.count);
  ck_assert_mem_eq(judged, sequential, set.count * sizeof *judged);

  events[N] = (wck_ref_set_event){sequential[set.count / 2], WCK_SET_INSERT, WCK_SET_YES};
  static wck_ref_set_event longer[2 * (N + 1)];
  memcpy(longer, events, (N + 1) * sizeof *events);
  ck_assert(!wck_ref_set_judge(&empty, longer, N + 1, &after, &culprit));
  ck_assert_uint_eq(culprit.key, events[N].key);
}
END_TEST

START_TEST(the_model_keeps_its_capacity_and_both_ends_of_a_range) {
  uint64_t room[3];
  wck_ref_set set = {room, 0, 3};
  size_t start = 0;
  ck_assert_int_eq(wck_ref_set_apply(&set, WCK_SET_INSERT, UINT64_MAX), WCK_SET_YES);
  ck_assert_int_eq(wck_ref_set_apply(&set, WCK_SET_INSERT, 0), WCK_SET_YES);
  ck_assert_int_eq(wck_ref_set_apply(&set, WCK_SET_INSERT, 7), WCK_SET_YES);
  ck_assert_int_eq(wck_ref_set_apply(&set, WCK_SET_INSERT, 7), WCK_SET_NO);
  ck_assert_int_eq(wck_ref_set_apply(&set, WCK_SET_INSERT, 8), WCK_SET_FULL);
  ck_assert_uint_eq(wck_ref_set_range(&set, 0, UINT64_MAX, &start), 3);
  ck_assert_uint_eq(wck_ref_set_range(&set, 8, 6, &start), 0);
  ck_assert_uint_eq(wck_ref_set_range(&set, 1, 6, &start), 0);
  ck_assert_uint_eq(wck_ref_set_range(&set, 7, 7, &start), 1);
  ck_assert_uint_eq(start, 1);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("set model", &tests);
  tcase_add_loop_test(tests, the_judge_agrees_with_brute_force_on_every_small_history, 0,
                      MOST_OPS + 1);
  tcase_add_test(tests, a_long_sequential_history_is_explained_and_one_wrong_result_is_not);
  tcase_add_test(tests, the_model_keeps_its_capacity_and_both_ends_of_a_range);
  return suite;
}
