/* Declaring a call's arrays, and reading them on the host. */
#include "base/mix.h"
#include "trial/call/frame.h"
#include "trial/draw/values.h"
#include "trial/judge/misuse.h"
#include "trial/test.h"

#include <inttypes.h>
#include <string.h>

static void draw_placement(wc_test *t, wc_array *array) {
  static const char labels[] = "aligned:4 +1:3 +2:2 +3:2 +4:1 +7:1 +17:1 page-start:3 page-end:6";
  static const size_t offsets[] = {0, 1, 2, 3, 4, 7, 17};
  enum { PAGE_START = WC_COUNT(offsets), PAGE_END };
  const size_t size = wc_type_size(array->type);
  uint32_t place = wc_random_label(t, labels);
  if (t->all_aligned && place != PAGE_START && (place != PAGE_END || array->n * size % 16))
    place = 0;
  wc_record *record = &t->setup->shared_state->record;
  const uint32_t draw = record->draw_count;
  place =
      wc_resolve_label(t, wc_field(t, array->name, "place").text, WC_ROLE_OFFSET, labels, place);
  array->placement = (wc_placement){.alignment = wc_max(size, t->setup->entry->traits.align)};
  if (place < PAGE_START)
    array->placement.offset = offsets[place] * size;
  else {
    if (draw < record->draw_count) /* else an earlier call has drawn it */
      record->draws[draw].role = WC_ROLE_GUARD;
    array->placement.edge = place == PAGE_START ? WC_AT_START : WC_AT_END;
  }
}

static wc_array *new_array(wc_test *t, const char *name, wc_type type, uint64_t n) {
  if (t->pending_count == WC_MAX_CALL_ARRAYS)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": a call has at most %d arrays", name, WC_MAX_CALL_ARRAYS);
  if (strlen(name) >= WC_NAME_SIZE || type >= WC_TYPE_COUNT)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": the name is too long, or the type is none", name);
  if (n > UINT64_C(1) << 48)
    wc_reject(t, "%s would have %" PRIu64 " elements; the limit is 2^48", name, n);
  wc_array *array = wc_alloc(t, 1, sizeof *array);
  *array = (wc_array){.type = type, .n = n, .buffer = t->pending_count, .call = t->calls + 1};
  stpcpy(array->name, name);
  return array;
}

static wc_array *add_buffer(wc_test *t, wc_array *array) {
  draw_placement(t, array);
  return t->pending[t->pending_count++] = array;
}

wc_array *wc_input(wc_test *t, const char *name, wc_type type, uint64_t n,
                   const wc_domain *domain) {
  wc_array *array = new_array(t, name, type, n);
  array->input = true;
  wc_draw_values(t, array, domain);
  return add_buffer(t, array);
}

const wc_array *wc_values(wc_test *t, const char *name, wc_type type, uint64_t n,
                          const wc_domain *domain) {
  wc_array *array = new_array(t, name, type, n);
  array->input = true;
  array->call = UINT64_MAX;
  wc_draw_values(t, array, domain);
  return array;
}

wc_array *wc_input_of(wc_test *t, const char *name, const wc_array *values) {
  if (!values->input)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is made from the output %s", name, values->name);
  wc_array *array = new_array(t, name, values->type, values->n);
  array->input = true;
  array->generated = values->generated;
  array->recipe = values->recipe;
  array->data = values->data;
  return add_buffer(t, array);
}

wc_array *wc_input_from(wc_test *t, const char *name, wc_type type, uint64_t n, const void *data) {
  if (!data && n)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is made from a NULL pointer", name);
  wc_array *array = new_array(t, name, type, n);
  array->input = true;
  array->data = n ? data : "";
  return add_buffer(t, array);
}

wc_array *wc_output(wc_test *t, const char *name, wc_type type, uint64_t n) {
  wc_array *array = new_array(t, name, type, n);
  array->poison = wc_draw_poison(t, name);
  return add_buffer(t, array);
}

wc_array *wc_output_over(wc_test *t, const char *name, wc_array *input) {
  if (!input->input || input->sharing || input->call != t->calls + 1)
    wc_end(t, WC_PAIR_ERROR, "%s cannot go over %s, which is no free input of the next call", name,
           input->name);
  wc_array *array = new_array(t, name, input->type, input->n);
  array->buffer = input->buffer;
  array->sharing = input;
  return input->sharing = array;
}

wc_array *wc_output_like(wc_test *t, const char *name, wc_array *input) {
  if (t->setup->entry->traits.inplace &&
      wc_resolve_flag(t, wc_field(t, name, "inplace").text, WC_ROLE_IN_PLACE, wc_one_in(t, 3)))
    return wc_output_over(t, name, input);
  return wc_output(t, name, input->type, input->n);
}

bool wc_in_place(const wc_array *output) { return output->sharing != NULL; }

static void check_range(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  if (!array)
    wc_end(t, WC_PAIR_ERROR, "an array is NULL; declare it with wc_input or wc_output first");
  if (first > array->n || count > array->n - first)
    wc_end(t, WC_PAIR_ERROR, "%" PRIu64 " elements from %s[%" PRIu64 "] on, but it has %" PRIu64,
           count, array->name, first, array->n);
}

static void regenerate(wc_test *t, const wc_recipe *recipe, uint64_t first, uint64_t count,
                       uint8_t *to) {
  enum { PIECE = 1 << 18 };
  wc_slot *slot = t->slot;
  if (!slot->backend->regenerate || count <= WC_MADE_ON_HOST) {
    wc_recipe_make(recipe, first, count, to);
    return;
  }
  wc_region staging = slot->staging;
  if (!staging.base)
    wc_device_check(t, slot->backend->map(&staging, PIECE * sizeof(uint64_t)), "placing a buffer");
  slot->staging = staging;
  for (uint64_t done = 0; done < count; done += PIECE)
    wc_device_check(t,
                    slot->backend->regenerate(to + done * wc_type_size(recipe->type), staging.base,
                                              recipe, first + done, wc_min(PIECE, count - done)),
                    "generating an input");
}

const void *wc_before(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  check_range(t, array, first, count);
  if (!array->input && array->sharing)
    array = array->sharing;
  const size_t size = wc_type_size(array->type);
  if (array->data)
    return (const uint8_t *)array->data + first * size;
  void *values = wc_take(t, &t->slot->memory, count, size);
  if (array->input)
    regenerate(t, &array->recipe, first, count, values);
  else
    memset(values, array->poison, count * size);
  return values;
}

/* Each read waits for the device, so one that follows on from the last, as when a pair goes row by
 * row, reads further and further ahead. */
static void move_window(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  enum { NEAR = 1 << 12, MOST_AHEAD = 1 << 18 };
  wc_window *window = &t->windows[array->buffer];
  if (window->bytes && first >= window->first && first <= window->first + window->count + NEAR)
    count = wc_max(count, wc_min(wc_min(2 * window->count + NEAR, MOST_AHEAD), array->n - first));
  const size_t size = wc_type_size(array->type);
  const wc_move move = {.to = wc_take(t, &t->slot->memory, count, size),
                        .from = t->frame->buffers[array->buffer].buffer.pointer + first * size,
                        .bytes = count * size};
  if (count)
    wc_device_check(t, t->slot->backend->copy(&move), "reading a result");
  *window = (wc_window){first, count, move.to};
}

const void *wc_after(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  check_range(t, array, first, count);
  if (array->call != t->calls)
    wc_end(t, WC_PAIR_ERROR, "%s is read, but it is no array of the latest call", array->name);
  if ((!array->input || array->sharing) && t->setup->shared_state->phase == WC_PHASE_PAIR) {
    atomic_store_explicit(&t->frame->test->read_results, true, memory_order_relaxed);
    if (count)
      atomic_store_explicit(&t->frame->test->read_elements, true, memory_order_relaxed);
  }
  const wc_frame_buffer *placed = &t->frame->buffers[array->buffer];
  const size_t size = wc_type_size(array->type);
  if (placed->inside)
    return placed->inside + first * size;
  const wc_window *window = &t->windows[array->buffer];
  if (!window->bytes || first < window->first || first + count > window->first + window->count)
    move_window(t, array, first, count);
  return window->bytes + (first - window->first) * size;
}

void *wc_device(const wc_launch *launch, const wc_array *array) {
  wc_note_passed(array);
  return launch->frame->buffers[array->buffer].buffer.pointer;
}
