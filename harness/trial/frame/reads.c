#include "trial/frame/reads.h"

#include "base/mix.h"
#include "trial/frame/state.h"

#include <string.h>

enum { WORD = 64, LARGEST_WITH_BITS = 1 << 22 };

void wc_track_reads(wc_test *t) {
  const wc_frame *frame = t->frames->latest;
  for (size_t i = 0; i < frame->count; i++) {
    const wc_array *array = frame->arrays[i];
    wc_reads *reads = &t->frames->reads[i];
    if (array->n == 0 || !wc_is_result(array))
      continue;
    reads->output = array->input ? array->sharing : array;
    if (array->n <= LARGEST_WITH_BITS)
      reads->bits = wc_alloc(t, array->n / WORD + 1, sizeof *reads->bits);
  }
}

void wc_mark_read(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  wc_reads *reads = &t->frames->latest->test->frames->reads[array->buffer];
  if (!reads->bits) {
    reads->count += count;
    return;
  }
  for (uint64_t at = first, part = 0; at < first + count; at += part) {
    part = wc_min(WORD - at % WORD, first + count - at);
    reads->bits[at / WORD] |= wc_low_bits((uint32_t)part) << at % WORD;
  }
}

void wc_mark_unread(wc_test *t, const wc_array *array) {
  t->frames->reads[array->buffer].bits = NULL;
  t->frames->reads[array->buffer].count = 0;
}

void wc_note_reads(wc_test *t) {
  for (const wc_reads *reads = t->frames->reads; reads < t->frames->reads + WC_MAX_BUFFERS;
       reads++) {
    if (!reads->output)
      continue;
    uint64_t count = reads->count;
    for (uint64_t i = 0; reads->bits && i <= reads->output->n / WORD; i++)
      count += (uint64_t)__builtin_popcountll(reads->bits[i]);
    wc_output_note note = {.compared = count > 0, .ignored = count < reads->output->n};
    memcpy(note.name, reads->output->name, sizeof note.name);
    wc_output_notes_add(&t->setup->shared_state->record.outputs, &note);
  }
  wc_forget_reads(t);
}

void wc_forget_reads(wc_test *t) { memset(t->frames->reads, 0, sizeof t->frames->reads); }
