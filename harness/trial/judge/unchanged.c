#include "trial/judge/unchanged.h"

#include "base/mix.h"
#include "trial/frame/frame.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
  const wc_array *array;
  _Atomic uint64_t hash;
} sweep;

static void compare_chunk(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  wc_expect_unchanged(chunk, ((const sweep *)state)->array, first, count);
}

static void expect_unchanged(wc_test *t, const wc_array *array, wc_fault_kind kind,
                             const char *message) {
  const bool had_failed = wc_failed(t);
  wc_in_chunks(t, array->n, compare_chunk, &(sweep){.array = array});
  if (!had_failed && t->outcome->verdict == WC_FAILED &&
      wc_is_suppressed(t->setup->plan, t->setup->entry, kind))
    *t->outcome = (wc_outcome){.verdict = WC_PASSED};
  if (wc_failed(t)) {
    t->outcome->kind = kind;
    snprintf(t->outcome->message, sizeof t->outcome->message, "%s", message);
    wc_end_now(t);
  }
}

/* True if an input that the GPU generated is unchanged, which the GPU itself checks. The host also
 * generates the last elements, to confirm that its generator agrees with the GPU's. */
static bool is_verified(wc_test *t, const wc_array *input) {
  const wc_frame *frame = wc_latest_frame(t);
  const wc_backend *backend = t->slot->backend;
  if (input->data || input->strided || !backend->verify)
    return false;
  uint8_t *differs = memset(wc_take(t, &t->slot->images, 1, 1), 0, 1);
  const void *device = frame->buffers[input->buffer].buffer.pointer;
  wc_device_check(t, backend->verify(frame->stream, device, &input->recipe, differs),
                  "comparing an input");
  const uint64_t count = wc_min(input->n, WC_MADE_ON_HOST), first = input->n - count;
  const void *end = wc_before(t, input, first, count);
  wc_device_check(t, backend->wait(frame->stream), "comparing an input");
  return !*differs &&
         memcmp(end, wc_after(t, input, first, count), count * wc_type_size(input->type)) == 0;
}

void wc_check_inputs(wc_test *t) {
  const wc_frame *frame = wc_latest_frame(t);
  for (size_t i = 0; !t->setup->entry->traits.clobbers_input && i < frame->count; i++) {
    const wc_array *array = frame->arrays[i];
    if (!wc_is_written(array) && !is_verified(t, array))
      expect_unchanged(t, array, WC_FAULT_INPUT_CHANGED,
                       "the call changed an input; if it works in place, declare that array as an "
                       "output that starts as an input");
  }
}

void wc_check_untouched(wc_test *t, const char *message) {
  const wc_frame *frame = wc_latest_frame(t);
  for (size_t i = 0; i < frame->count; i++)
    expect_unchanged(t, frame->arrays[i], WC_FAULT_NOT_VALIDATED, message);
}

static void hash_chunk(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  sweep *all = state;
  all->hash += XXH3_64bits_withSeed(wc_after(chunk, all->array, first, count),
                                    count * wc_type_size(all->array->type), first);
}

void wc_hash_outputs(wc_test *t, uint64_t hashes[WC_MAX_BUFFERS]) {
  const wc_frame *frame = wc_latest_frame(t);
  for (size_t i = 0; i < frame->count; i++) {
    sweep all = {.array = frame->arrays[i]};
    if (wc_is_result(all.array))
      wc_in_chunks(t, all.array->n, hash_chunk, &all);
    hashes[i] = all.hash;
  }
}
