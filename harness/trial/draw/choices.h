/* A fuzzer's input. Its bytes stand in for the random numbers behind a case's draws, in the order
 * of the draws, and its patches put exact values among the generated ones. Any input is a valid
 * call, and where the bytes run out every draw takes its simplest value. */
#ifndef WC_TRIAL_DRAW_CHOICES_H
#define WC_TRIAL_DRAW_CHOICES_H

#include "case/case.h"

#include <warpcheck/pair.h>

enum { WC_MAX_PATCHES = 15, WC_MAX_CHOICE_BYTES = 512 };

typedef struct {
  uint64_t value;
  uint16_t position; /* in an array, modulo its length */
  uint8_t length;    /* of the run in an array; with 0 it sets sizes and integers instead */
  uint8_t targets;   /* bit i selects the arrays or numbers whose ordinal modulo 8 is i */
} wc_patch;

typedef struct wc_choices {
  uint16_t entry;
  uint32_t schedule;
  uint8_t widest; /* a size exceeds its least value by a number of at most this many bits */
  uint8_t patch_count;
  wc_patch patches[WC_MAX_PATCHES];
  size_t byte_count;
  uint8_t bytes[WC_MAX_CHOICE_BYTES];
} wc_choices;

/* As a file, it is those fields in that order, little-endian and without gaps or `byte_count`. */
enum { WC_MAX_CHOICES_SIZE = 8 + WC_MAX_PATCHES * 12 + WC_MAX_CHOICE_BYTES };
void wc_choices_read(wc_choices *choices, const uint8_t *data, size_t size);
/* Returns the size, having left out what `room` does not hold. */
size_t wc_choices_write(const wc_choices *choices, uint8_t *data, size_t room);

/* How many elements a case of several dimensions may have in all. */
uint64_t wc_choices_budget(const wc_choices *choices);

/* How far one run of a case has come through its choices. */
typedef struct {
  size_t next_byte;
  uint32_t numbers, arrays; /* how many draws so far a patch could have set */
} wc_choice_cursor;

uint64_t wc_choose_number(wc_test *t, wc_draw_kind kind, wc_role role, uint64_t least,
                          uint64_t most);
/* A number below the sum of a choice's weights, or 0 if that is 0. */
uint64_t wc_choose_weight(wc_test *t, wc_role role, uint64_t total);
/* Applies the patches that aim at these `recipe->n` values, which are in the recipe's domain and
 * stay so. Returns whether any applied. */
bool wc_choose_values(wc_test *t, const wc_recipe *recipe, void *values);

static inline bool wc_patch_aims_at(const wc_patch *patch, uint32_t ordinal) {
  return patch->targets >> ordinal % 8 & 1;
}

#endif
