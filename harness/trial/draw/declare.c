#include "trial/draw/declare.h"

#include "base/mix.h"
#include "case/probe.h"
#include "trial/draw/state.h"
#include "trial/draw/values.h"

#include <inttypes.h>
#include <string.h>

static void draw_placement(wc_test *t, wc_array *array) {
  static const char labels[] = "aligned:4 +1:3 +2:2 +3:2 +4:1 +7:1 +17:1 page-start:3 page-end:6";
  static const size_t offsets[] = {0, 1, 2, 3, 4, 7, 17};
  enum { PAGE_START = WC_COUNT(offsets), PAGE_END };
  const size_t size = wc_type_size(array->type);
  uint32_t place = wc_random_label(t, labels);
  if (t->draw->all_aligned && place != PAGE_START &&
      (place != PAGE_END || wc_shape_span(&array->shape) * size % 16))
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
  const uint64_t probed = wc_probe_number(t->setup->overrides, WC_PROBE_OFFSET);
  if (probed && (place || wc_probe_number(t->setup->overrides, WC_PROBE_ALL_OFFSETS)))
    array->placement = (wc_placement){.offset = wc_max(probed, array->placement.alignment),
                                      .alignment = array->placement.alignment};
}

static wc_array *new_array(wc_test *t, const char *name, wc_type type, wc_shape shape) {
  if (t->draw->pending_count == WC_MAX_CALL_ARRAYS)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": a call has at most %d arrays", name, WC_MAX_CALL_ARRAYS);
  if (strlen(name) >= WC_NAME_SIZE || type >= WC_TYPE_COUNT)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": the name is too long, or the type is none", name);
  if (!wc_shape_is_valid(&shape))
    wc_end(t, WC_PAIR_ERROR,
           "\"%s\" needs 1 to %d extents, and strides that keep its elements apart", name,
           WC_MAX_RANK);
  const uint64_t span = wc_shape_span(&shape);
  if (span > UINT64_C(1) << 48)
    wc_reject(t, "%s would have %" PRIu64 " elements; the limit is 2^48", name, span);
  wc_array *array = wc_alloc(t, 1, sizeof *array);
  *array = (wc_array){.type = type,
                      .shape = shape,
                      .n = wc_shape_count(&shape),
                      .strided = !wc_shape_is_contiguous(&shape),
                      .buffer = t->draw->pending_count,
                      .call = t->draw->calls + 1};
  stpcpy(array->name, name);
  return array;
}

static wc_array *add_buffer(wc_test *t, wc_array *array) {
  draw_placement(t, array);
  t->draw->pending[t->draw->pending_count++] = array;
  return array;
}

wc_array *wc_shaped_input(wc_test *t, const char *name, wc_type type, wc_shape shape,
                          const wc_domain *domain) {
  wc_array *array = new_array(t, name, type, shape);
  array->input = true;
  wc_draw_values(t, array, domain);
  return add_buffer(t, array);
}

wc_array *wc_limited_input(wc_test *t, const char *name, wc_type type, wc_shape shape,
                           const wc_limits *limits) {
  wc_array *array = new_array(t, name, type, shape);
  array->input = true;
  array->recipe.limits = *limits;
  wc_draw_values(t, array, NULL);
  return add_buffer(t, array);
}

wc_array *wc_input(wc_test *t, const char *name, wc_type type, uint64_t n,
                   const wc_domain *domain) {
  return wc_shaped_input(t, name, type, wc_shape_of_length(n), domain);
}

const wc_array *wc_values(wc_test *t, const char *name, wc_type type, uint64_t n,
                          const wc_domain *domain) {
  wc_array *array = new_array(t, name, type, wc_shape_of_length(n));
  array->input = true;
  array->call = UINT64_MAX;
  wc_draw_values(t, array, domain);
  return array;
}

wc_array *wc_input_of(wc_test *t, const char *name, const wc_array *values) {
  if (!values->input)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is made from the output %s", name, values->name);
  wc_array *array = new_array(t, name, values->type, values->shape);
  array->input = true;
  array->generated = values->generated;
  array->recipe = values->recipe;
  array->data = values->data;
  return add_buffer(t, array);
}

wc_array *wc_input_from(wc_test *t, const char *name, wc_type type, uint64_t n, const void *data) {
  if (!data && n)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is made from a NULL pointer", name);
  wc_array *array = new_array(t, name, type, wc_shape_of_length(n));
  array->input = true;
  array->data = n ? data : "";
  return add_buffer(t, array);
}

wc_array *wc_shaped_output(wc_test *t, const char *name, wc_type type, wc_shape shape) {
  wc_array *array = new_array(t, name, type, shape);
  array->poison = wc_draw_poison(t, name);
  return add_buffer(t, array);
}

wc_array *wc_output(wc_test *t, const char *name, wc_type type, uint64_t n) {
  return wc_shaped_output(t, name, type, wc_shape_of_length(n));
}

wc_array *wc_scratch(wc_test *t, const char *name, wc_type type, uint64_t n) {
  wc_array *array = wc_output(t, name, type, n);
  array->scratch = true;
  return array;
}

wc_array *wc_output_over(wc_test *t, const char *name, wc_array *input) {
  if (!input->input || input->sharing || input->call != t->draw->calls + 1)
    wc_end(t, WC_PAIR_ERROR, "%s cannot go over %s, which is no free input of the next call", name,
           input->name);
  wc_array *array = new_array(t, name, input->type, input->shape);
  array->buffer = input->buffer;
  array->sharing = input;
  return input->sharing = array;
}

wc_array *wc_output_like(wc_test *t, const char *name, wc_array *input) {
  if (t->setup->entry->traits.inplace &&
      wc_resolve_flag(t, wc_field(t, name, "inplace").text, WC_ROLE_IN_PLACE, wc_one_in(t, 3)))
    return wc_output_over(t, name, input);
  return wc_shaped_output(t, name, input->type, input->shape);
}

bool wc_in_place(const wc_array *output) { return output->sharing != NULL; }

void wc_size_by_inputs(wc_test *t) {
  wc_record *record = &t->setup->shared_state->record;
  for (size_t i = 0; i < t->draw->pending_count; i++)
    if (t->draw->pending[i]->input)
      record->size = wc_max(record->size, t->draw->pending[i]->n);
}

const wc_array *wc_pending_array(const wc_test *t, size_t index) {
  return index < t->draw->pending_count ? t->draw->pending[index] : NULL;
}

size_t wc_take_arrays(wc_test *t, const wc_array *arrays[WC_MAX_CALL_ARRAYS]) {
  wc_record *record = &t->setup->shared_state->record;
  const size_t count = t->draw->pending_count;
  record->elements = 0;
  for (size_t i = 0; i < count; i++) {
    arrays[i] = t->draw->pending[i];
    record->elements += arrays[i]->n;
    if (!t->draw->sized) /* a test that draws no size is as large as its longest array */
      record->size = wc_max(record->size, arrays[i]->n);
  }
  t->draw->pending_count = 0;
  t->draw->calls++;
  return count;
}

uint64_t wc_call_count(const wc_test *t) { return t->draw->calls; }
