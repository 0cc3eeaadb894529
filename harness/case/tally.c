#include "case/tally.h"

#include "base/mix.h"

#include <string.h>

_Static_assert(WC_PATTERN_COUNT <= 64, "a case's patterns are the bits of one word");

uint32_t wc_size_class(uint64_t size) {
  return (uint32_t)wc_min(wc_bit_width(size), WC_SIZE_CLASSES - 1);
}

static void add_notes(wc_tally *tally, const wc_output_notes *notes) {
  for (uint32_t i = 0; i < notes->count; i++)
    wc_output_notes_add(&tally->outputs, &notes->items[i]);
}

void wc_tally_case(wc_tally *tally, const wc_record *record) {
  const uint32_t size = wc_size_class(record->size);
  tally->checked++;
  if (record->guards_only) {
    tally->largest_guarded = wc_max(tally->largest_guarded, record->size);
    return;
  }
  tally->largest_allowed = wc_max(tally->largest_allowed, record->most_size);
  add_notes(tally, &record->outputs);
  tally->nonempty += record->size > 0 && !record->vacuous;
  tally->largest = wc_max(tally->largest, record->size);
  tally->sizes[size]++;
  uint64_t seen = 0;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->role == WC_ROLE_PATTERN && !(seen >> draw->value & 1)) {
      seen |= UINT64_C(1) << draw->value;
      tally->patterns[draw->value][size]++;
    }
}

void wc_tally_skip(wc_tally *tally, const wc_record *record) {
  tally->skipped++;
  tally->largest_skipped = wc_max(tally->largest_skipped, record->size);
}

void wc_tally_single(wc_tally *tally, const wc_record *record) {
  *tally = (wc_tally){0};
  wc_tally_case(tally, record);
  tally->nonempty = 1;
}

void wc_tally_strict_place(wc_tally *tally, uint64_t offset, const char *file, uint32_t line) {
  wc_strict_place place = {.offset = offset, .line = line};
  const size_t length = strlen(file), kept = wc_min(length, sizeof place.file - 1);
  memcpy(place.file, file + length - kept, kept);
  for (uint32_t i = 0; i < tally->strict_count; i++)
    if (memcmp(&tally->strict_places[i], &place, sizeof place) == 0)
      return;
  if (tally->strict_count < WC_MAX_STRICT_PLACES)
    tally->strict_places[tally->strict_count++] = place;
}

void wc_tally_add(wc_tally *tally, const wc_tally *more) {
  for (const wc_strict_place *place = more->strict_places;
       place < more->strict_places + more->strict_count; place++)
    wc_tally_strict_place(tally, place->offset, place->file, place->line);
  tally->approximate |= more->approximate;
  tally->checked += more->checked;
  tally->skipped += more->skipped;
  tally->nonempty += more->nonempty;
  tally->too_slow += more->too_slow;
  tally->largest_skipped = wc_max(tally->largest_skipped, more->largest_skipped);
  tally->largest_allowed = wc_max(tally->largest_allowed, more->largest_allowed);
  tally->largest_guarded = wc_max(tally->largest_guarded, more->largest_guarded);
  add_notes(tally, &more->outputs);
  tally->largest = wc_max(tally->largest, more->largest);
  for (uint32_t size = 0; size < WC_SIZE_CLASSES; size++) {
    tally->sizes[size] += more->sizes[size];
    for (uint32_t pattern = 0; more->sizes[size] && pattern < WC_PATTERN_COUNT; pattern++)
      tally->patterns[pattern][size] += more->patterns[pattern][size];
  }
}
