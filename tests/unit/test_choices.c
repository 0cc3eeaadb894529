/* A fuzzer's inputs: what they decode to, and how they are mutated. Nothing here needs libFuzzer.
 */
#include "case/fit.h"
#include "tests/support/support.h"
#include "tools/fuzz/mutator.h"
#include "trial/draw/draw.h"

#include <math.h>
#include <string.h>

enum { LENGTH = 8, MAGIC = 0x5eed1e55 };

static wc_choices choices;
static wc_shared_state shared_state;

/* A test at the start of `choices`. */
static wc_test *begin(void) {
  static const wc_case nothing;
  static const wc_entry entry;
  static const wc_plan plan;
  static wc_slot slot;
  static const wc_setup setup = {.plan = &plan,
                                 .entry = &entry,
                                 .overrides = &nothing,
                                 .choices = &choices,
                                 .mode = {WC_SOURCE_EXACT, WC_PURPOSE_CHECK},
                                 .shared_state = &shared_state};
  static wc_test t;
  shared_state.record.draw_count = 0;
  wc_arena_reset(&slot.memory);
  t = (wc_test){.setup = &setup, .slot = &slot};
  wc_draw_open(&t);
  return &t;
}

static void randomise(uint64_t seed) {
  uint8_t data[WC_MAX_CHOICES_SIZE];
  for (size_t i = 0; i < sizeof data; i++)
    data[i] = (uint8_t)wc_mix(wc_mix(seed) + i);
  wc_choices_read(&choices, data, sizeof data);
}

START_TEST(an_input_is_written_as_it_was_read) {
  const uint8_t data[] = {1, 2, 3, 4, 5, 6, 7, 1, 8, 7, 6, 5, 4, 3, 2, 1, 9, 1, 2, 3, 0xaa, 0xbb};
  wc_choices_read(&choices, data, sizeof data);
  ck_assert(choices.entry == 0x201 && choices.schedule == 0x6050403 && choices.widest == 7);
  const wc_patch *patch = choices.patches;
  ck_assert(choices.patch_count == 1 && patch->value == UINT64_C(0x102030405060708));
  ck_assert(patch->position == 0x109 && patch->length == 2 && patch->targets == 3);
  uint8_t again[sizeof data + 1] = {0};
  ck_assert_uint_eq(wc_choices_write(&choices, again, sizeof again), sizeof data);
  ck_assert_mem_eq(again, data, sizeof data);
  ck_assert_uint_eq(wc_choices_write(&choices, again, 5), 5);
}
END_TEST

START_TEST(an_empty_input_is_the_simplest_case) {
  wc_choices_read(&choices, NULL, 0);
  wc_test *t = begin();
  ck_assert_uint_eq(wc_integer(t, "a", 5, 900), 5);
  ck_assert_uint_eq(wc_choice(t, "b", "first second"), 0);
  ck_assert_uint_eq(wc_choice(t, "c", "never:0 second"), 1);
}
END_TEST

START_TEST(the_schedule_is_part_of_the_input) {
  choices.schedule = MAGIC;
  ck_assert_uint_eq(
      wc_resolve_number(begin(), "schedule", WC_DRAW_INTEGER, WC_ROLE_SCHEDULE, 0, UINT64_MAX, 1),
      MAGIC);
}
END_TEST

START_TEST(inputs_reach_all_that_a_pair_allows_and_nothing_else) {
  uint32_t labels = 0, integers = 0, sizes = 0;
  for (uint64_t seed = 0; seed < 4000; seed++) {
    randomise(seed);
    choices.patches[0] = (wc_patch){.value = seed % 40, .targets = UINT8_MAX};
    wc_test *t = begin();
    labels |= 1U << wc_choice(t, "label", "a:0 b:300 c d:0 e:2");
    integers |= 1U << wc_choose_number(t, WC_DRAW_INTEGER, WC_ROLE_OWN, 3, 9);
    sizes |= 1U << wc_choose_number(t, WC_DRAW_SIZE, WC_ROLE_OWN, 4, 15);
    ck_assert(!wc_chance(t, "never", 0) && wc_chance(t, "always", 1));
  }
  ck_assert_uint_eq(labels, 0x16);
  ck_assert_uint_eq(integers, 0x3f8);
  ck_assert_uint_eq(sizes, 0xfff0);
}
END_TEST

START_TEST(a_patch_sets_a_size_within_the_inputs_width) {
  choices = (wc_choices){.widest = 14, .patch_count = 1, .patches = {{12347, .targets = 2}}};
  wc_test *t = begin();
  ck_assert_uint_eq(wc_choose_number(t, WC_DRAW_SIZE, WC_ROLE_OWN, 0, WC_ANY), 0);
  ck_assert_uint_eq(wc_choose_number(t, WC_DRAW_SIZE, WC_ROLE_OWN, 0, WC_ANY), 12347);
  choices.widest = 13;
  choices.patches[0].targets = 1;
  ck_assert_uint_eq(wc_choose_number(begin(), WC_DRAW_SIZE, WC_ROLE_OWN, 0, WC_ANY), 0);
}
END_TEST

/* A run of three is aimed at zeros. */
static const struct {
  wc_type type;
  wc_domain domain;
  wc_scalar wanted, put;
  uint64_t count;
} patches[] = {
    {WC_U32, {0}, {.u32 = MAGIC}, {.u32 = MAGIC}, 3},
    {WC_U8, {.below = 3}, {.u8 = 2}, {.u8 = 2}, 3},
    {WC_U8, {.below = 3}, {.u8 = 4}, {0}, 0},
    {WC_U64, {.set_bits = 1}, {.u64 = 6}, {.u64 = 7}, 3},
    {WC_U64, {.random = true}, {.u64 = 6}, {0}, 0},
    {WC_I32, {.total = 100}, {.i32 = -50}, {.i32 = -50}, 2},
    {WC_I32, {.total = 100}, {.i32 = 101}, {0}, 0},
    {WC_F32, {.total = 100, .scale = -2}, {.f32 = 12.25F}, {.f32 = 12.25F}, 2},
    {WC_F32, {.total = 100, .scale = -2}, {.f32 = 0.125F}, {0}, 0},
    {WC_F32, {.total = 100}, {.f32 = INFINITY}, {.f32 = INFINITY}, 3},
    {WC_F32, {.no_nan = true}, {.u32 = 0x7fc00000}, {.u32 = 0x7f7fffff}, 3},
    {WC_F64, {.smallest = 1}, {.f64 = 0.5}, {0}, 0},
    {WC_F16, {.total = 5}, {.u16 = 0x4000}, {.u16 = 0x4000}, 2},
    {WC_I32, {.mark = WC_MARK_NONZERO}, {.i32 = 1}, {0}, 0},
    {WC_I32, {.mark = WC_MARK_BELOW, .pivot.i32 = 9}, {.i32 = -8}, {.i32 = -8}, 3},
    {WC_I32, {.mark = WC_MARK_BELOW, .pivot.i32 = 9}, {.i32 = 9}, {0}, 0},
    {WC_F64, {.mark = WC_MARK_BELOW, .pivot.f64 = 1}, {.f64 = -NAN}, {0}, 0},
};

START_TEST(a_patch_keeps_to_the_domain) {
  const wc_type type = patches[_i].type;
  const uint64_t mask = wc_all_bits(type);
  choices =
      (wc_choices){.patch_count = 1, .patches = {{patches[_i].wanted.bits, LENGTH + 2, 3, 1}}};
  uint64_t values[LENGTH] = {0};
  wc_choose_values(begin(), &(wc_recipe){.type = type, .n = LENGTH, .domain = patches[_i].domain},
                   values);
  for (uint64_t i = 0; i < LENGTH; i++)
    ck_assert_uint_eq(wc_element(type, values, i).bits,
                      i >= 2 && i < 2 + patches[_i].count ? patches[_i].put.bits & mask : 0);
}
END_TEST

static size_t flip_a_bit(uint8_t *bytes, size_t count, size_t room) {
  ck_assert(count > 0 && count <= room);
  bytes[count - 1] ^= 1;
  return count;
}

START_TEST(mutation_tries_the_constants_that_the_subject_compares_with) {
  static wc_guidance guidance;
  guidance.constants[77] = (wc_comparison){MAGIC, 5};
  uint32_t tried = 0;
  for (uint64_t seed = 0; seed < 1000; seed++) {
    choices = (wc_choices){.widest = UINT8_MAX};
    wc_mutate_choices(&choices, &guidance, flip_a_bit, seed, true);
    tried += choices.patch_count && choices.patches[0].value == MAGIC;
    ck_assert_uint_eq(choices.widest, WC_SMALL_SIZE_BITS);
  }
  ck_assert_uint_gt(tried, 100);
}
END_TEST

START_TEST(a_long_chain_of_mutations_stays_an_input) {
  static wc_guidance guidance;
  for (uint64_t seed = 0; seed < 20000; seed++) {
    if (seed % 20 == 0)
      randomise(seed);
    wc_mutate_choices(&choices, &guidance, flip_a_bit, seed, false);
    if (choices.patch_count > WC_MAX_PATCHES || choices.byte_count > WC_MAX_CHOICE_BYTES)
      ck_abort_msg("seed %d overfills it", (int)seed);
  }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("choices", &tests);
  tcase_add_test(tests, an_input_is_written_as_it_was_read);
  tcase_add_test(tests, an_empty_input_is_the_simplest_case);
  tcase_add_test(tests, the_schedule_is_part_of_the_input);
  tcase_add_test(tests, inputs_reach_all_that_a_pair_allows_and_nothing_else);
  tcase_add_test(tests, a_patch_sets_a_size_within_the_inputs_width);
  tcase_add_loop_test(tests, a_patch_keeps_to_the_domain, 0, WC_COUNT(patches));
  tcase_add_test(tests, mutation_tries_the_constants_that_the_subject_compares_with);
  tcase_add_test(tests, a_long_chain_of_mutations_stays_an_input);
  return suite;
}
