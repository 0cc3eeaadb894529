/* The values that an array holds after the call. */
#include "base/mix.h"
#include "trial/draw/declare.h"
#include "trial/frame/reads.h"
#include "trial/frame/state.h"
#include "trial/frame/strided.h"

/* Each read waits for the device. So when a pair reads in sequence, row by row for example, the
 * window doubles each time. */
static void move_window(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  enum { NEAR = 1 << 12, MOST_AHEAD = 1 << 18 };
  wc_window *window = &t->frames->windows[array->buffer];
  if (window->bytes && first >= window->first && first <= window->first + window->count + NEAR)
    count = wc_max(count, wc_min(wc_min(2 * window->count + NEAR, MOST_AHEAD), array->n - first));
  const size_t size = wc_type_size(array->type);
  const wc_move move = {.to = wc_take(t, &t->slot->memory, count, size),
                        .from =
                            t->frames->latest->buffers[array->buffer].buffer.pointer + first * size,
                        .bytes = count * size};
  if (count)
    wc_device_check(t, t->slot->backend->copy(&move), "reading a result");
  *window = (wc_window){first, count, move.to};
}

static void check_part(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  wc_check_range(t, array, first, count);
  if (array->call != wc_call_count(t))
    wc_end(t, WC_PAIR_ERROR, "%s is read, but it is no array of the latest call", array->name);
}

void wc_unspecified(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  check_part(t, array, first, count);
  wc_mark_read(t, array, first, count);
}

const void *wc_after(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  check_part(t, array, first, count);
  if (wc_is_result(array) && t->setup->shared_state->phase == WC_PHASE_PAIR) {
    wc_frame_state *whole = t->frames->latest->test->frames;
    atomic_store_explicit(&whole->read, true, memory_order_relaxed);
    wc_mark_read(t, array, first, count);
    if (count)
      atomic_store_explicit(&whole->elements_read, true, memory_order_relaxed);
  }
  const wc_frame_buffer *placed = &t->frames->latest->buffers[array->buffer];
  const size_t size = wc_type_size(array->type);
  if (array->strided) {
    void *values = wc_take(t, &t->slot->memory, count, size);
    wc_gather(array, placed->inside, first, count, values);
    return values;
  }
  if (placed->inside)
    return placed->inside + first * size;
  const wc_window *window = &t->frames->windows[array->buffer];
  if (!window->bytes || first < window->first || first + count > window->first + window->count)
    move_window(t, array, first, count);
  return window->bytes + (first - window->first) * size;
}

wc_output_use wc_outputs_used(const wc_test *t) {
  return (wc_output_use){t->frames->has_outputs, t->frames->read, t->frames->elements_read};
}
