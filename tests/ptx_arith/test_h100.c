/* The emulator's arithmetic against an H100's recorded answers. `make record-ptx-arith` records
 * them again, and shows the operands on which a form differs. */
#include "base/files.h"
#include "tests/ptx_arith/answers.h"
#include "tests/ptx_arith/bounds.h"
#include "tests/ptx_arith/emulate.h"
#include "tests/ptx_arith/operands.h"
#include "tests/support/support.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Calls `check` with each exact form, or with each approximate one, and the words of its line. */
static void each_form(bool approximate, void (*check)(const form *, char *, manner), manner how) {
  wc_text file = {0};
  wc_error error;
  ck_assert_msg(wc_read_file("tests/ptx_arith/h100.txt", 1 << 20, &file, &error), "%s", error.text);
  size_t count, checked = 0;
  const form *forms = all_forms(&count);
  char *rest = file.data;
  for (const form *f = forms; f < forms + count; f++) {
    const char *text = strsep(&rest, "\t");
    ck_assert_msg(rest && !strcmp(text, f->text), "h100.txt has no answers for %s", f->text);
    char *words = strsep(&rest, "\n");
    if (f->approximate == approximate) {
      check(f, words, how);
      checked++;
    }
  }
  ck_assert_uint_gt(checked, 0);
  wc_text_free(&file);
}

static uint64_t *answers_of(const form *f, manner how) {
  uint64_t *answers = emulate(f, how);
  ck_assert_msg(answers, "%s is refused", f->text);
  return answers;
}

static void has_the_hash(const form *f, char *words, manner how) {
  uint64_t *answers = answers_of(f, how);
  ck_assert_msg(answers_hash(f, answers) == strtoull(words, NULL, 16), "%s differs", f->text);
  free(answers);
}

START_TEST(exact_forms_agree_bit_for_bit) { each_form(false, has_the_hash, (manner)_i); }
END_TEST

/* Zeros, infinities and NaNs must be the card's. Other results must be as near to the card's as the
 * ISA wants them to the truth, even where it states no bound, as for the sine of a large angle. */
static void is_near_the_samples(const form *f, char *words, manner how) {
  uint64_t *answers = answers_of(f, how);
  for (size_t i = 0; i < SAMPLES; i++) {
    uint64_t card = strtoull(words, &words, 16), ours = answers[sample_index(f, i)];
    for (unsigned half = 0; half < halves_of(f); half++) {
      long double x = element_value(f, card, half), y = element_value(f, ours, half);
      uint64_t mask = halves_of(f) == 2 ? UINT64_C(0xffff) << 16 * half : UINT64_MAX;
      bool ordinary = isnormal(x) && isnormal(y);
      if (((card ^ ours) & mask) && !(ordinary && fabsl(x - y) <= least_allowed(f, x)))
        ck_abort_msg("%s of %" PRIx64 " is %" PRIx64 ", but %" PRIx64 " on the card", f->text,
                     source_of(f, form_inputs(f), sample_index(f, i), 0), ours, card);
    }
  }
  free(answers);
}

START_TEST(approximate_forms_follow_the_card) { each_form(true, is_near_the_samples, WHOLE_WARPS); }
END_TEST

static void is_within_bounds(const form *f) {
  uint64_t *answers = answers_of(f, WHOLE_WARPS);
  const uint64_t *inputs = form_inputs(f);
  size_t judged = 0;
  for (size_t i = 0; i < output_words(f); i++)
    for (unsigned half = 0; half < halves_of(f); half++) {
      uint64_t a = source_of(f, inputs, i, 0), b = source_of(f, inputs, i, f->inputs - 1);
      expectation e = expect(f, a, b, half);
      if (isinf(e.allowed))
        continue;
      judged++;
      if (!(fabsl(element_value(f, answers[i], half) - e.exact) <= e.allowed))
        ck_abort_msg("%s of %" PRIx64 " is %" PRIx64 ", far from %La", f->text, a, answers[i],
                     e.exact);
    }
  ck_assert_uint_gt(judged, output_words(f) / 4);
  free(answers);
}

START_TEST(approximate_forms_keep_the_bounds_of_the_isa) {
  size_t count;
  const form *forms = all_forms(&count);
  for (const form *f = forms; f < forms + count; f++)
    if (f->approximate)
      is_within_bounds(f);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("ptx_arith/h100", &tests);
  tcase_add_loop_test(tests, exact_forms_agree_bit_for_bit, 0, MANNERS);
  tcase_add_test(tests, approximate_forms_follow_the_card);
  tcase_add_test(tests, approximate_forms_keep_the_bounds_of_the_isa);
  return suite;
}
