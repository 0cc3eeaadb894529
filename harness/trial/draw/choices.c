#include "trial/draw/choices.h"

#include "base/mix.h"
#include "trial/draw/state.h"

#include <string.h>

enum {
  WIDEST_SIZE = 13,           /* in bits */
  WIDEST_PATCHED = 17,        /* of a size that a patch may set */
  FIRST_COSTLY_BYTE = 256 - 8 /* a costly condition is chosen by bytes from this up */
};

/* Past the end it reads zeros. */
static uint64_t read_number(const uint8_t *data, size_t size, size_t *at, size_t bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes && *at < size; i++)
    number |= (uint64_t)data[(*at)++] << 8 * i;
  return number;
}

static void write_number(uint8_t *data, size_t room, size_t *at, size_t bytes, uint64_t number) {
  for (size_t i = 0; i < bytes && *at < room; i++)
    data[(*at)++] = (uint8_t)(number >> 8 * i);
}

void wc_choices_read(wc_choices *choices, const uint8_t *data, size_t size) {
  size_t at = 0;
  choices->entry = (uint16_t)read_number(data, size, &at, 2);
  choices->schedule = (uint32_t)read_number(data, size, &at, 4);
  choices->widest = (uint8_t)read_number(data, size, &at, 1);
  choices->patch_count = (uint8_t)(read_number(data, size, &at, 1) % (WC_MAX_PATCHES + 1));
  for (wc_patch *patch = choices->patches; patch < choices->patches + choices->patch_count;
       patch++) {
    patch->value = read_number(data, size, &at, 8);
    patch->position = (uint16_t)read_number(data, size, &at, 2);
    patch->length = (uint8_t)read_number(data, size, &at, 1);
    patch->targets = (uint8_t)read_number(data, size, &at, 1);
  }
  choices->byte_count = wc_min(size - at, WC_MAX_CHOICE_BYTES);
  if (choices->byte_count)
    memcpy(choices->bytes, data + at, choices->byte_count);
}

size_t wc_choices_write(const wc_choices *choices, uint8_t *data, size_t room) {
  size_t at = 0;
  write_number(data, room, &at, 2, choices->entry);
  write_number(data, room, &at, 4, choices->schedule);
  write_number(data, room, &at, 1, choices->widest);
  write_number(data, room, &at, 1, choices->patch_count);
  for (const wc_patch *patch = choices->patches; patch < choices->patches + choices->patch_count;
       patch++) {
    write_number(data, room, &at, 8, patch->value);
    write_number(data, room, &at, 2, patch->position);
    write_number(data, room, &at, 1, patch->length);
    write_number(data, room, &at, 1, patch->targets);
  }
  const size_t count = wc_min(choices->byte_count, room - at);
  memcpy(data + at, choices->bytes, count);
  return at + count;
}

uint64_t wc_choices_budget(const wc_choices *choices) {
  return UINT64_C(1) << wc_min(UINT64_C(2) * choices->widest, WIDEST_PATCHED);
}

static uint64_t take(wc_test *t, size_t bytes) {
  const wc_choices *choices = t->setup->choices;
  return read_number(choices->bytes, choices->byte_count, &t->draw->cursor.next_byte, bytes);
}

static uint64_t take_up_to(wc_test *t, wc_role role, uint64_t most) {
  if (wc_roles[role].costly) {
    const uint64_t byte = take(t, 1);
    return byte < FIRST_COSTLY_BYTE || !most ? 0 : 1 + (byte - FIRST_COSTLY_BYTE) % most;
  }
  const uint64_t number = take(t, (wc_bit_width(most) + 7) / 8);
  return most == UINT64_MAX ? number : number % (most + 1);
}

/* The size gets the lesser of two bit widths, so that most cases are small. */
static uint64_t take_size(wc_test *t, uint64_t most) {
  const uint64_t widths = take(t, 1);
  const uint64_t width =
      wc_min(wc_min(widths % 16, widths / 16), wc_min(t->setup->choices->widest, WIDEST_SIZE));
  const uint64_t size = take(t, 2) & wc_low_bits((uint32_t)width);
  return size <= most ? size : size % (most + 1);
}

uint64_t wc_choose_number(wc_test *t, wc_draw_kind kind, wc_role role, uint64_t least,
                          uint64_t most) {
  const wc_choices *choices = t->setup->choices;
  if (role == WC_ROLE_SCHEDULE)
    return choices->schedule;
  const uint64_t span = role == WC_ROLE_RECIPE ? wc_min(most - least, UINT16_MAX) : most - least;
  uint64_t value = least + (kind == WC_DRAW_SIZE ? take_size(t, span) : take_up_to(t, role, span));
  if (role != WC_ROLE_OWN)
    return value;
  const uint64_t largest =
      kind == WC_DRAW_SIZE
          ? wc_min(most, wc_low_bits((uint32_t)wc_min(choices->widest, WIDEST_PATCHED)))
          : most;
  for (const wc_patch *patch = choices->patches; patch < choices->patches + choices->patch_count;
       patch++)
    if (patch->length == 0 && wc_patch_aims_at(patch, t->draw->cursor.numbers) &&
        patch->value >= least && patch->value <= largest)
      value = patch->value;
  t->draw->cursor.numbers++;
  return value;
}

uint64_t wc_choose_weight(wc_test *t, wc_role role, uint64_t total) {
  return total ? take_up_to(t, role, total - 1) : 0;
}
