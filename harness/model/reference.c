#include "model/reference.h"

#include "model/arrays.h"
#include "model/host_arrays.h"

#include <string.h>

static void copy_as(wc_type from, wc_type to, const void *values, uint64_t n, void *out) {
  if (from == to && n)
    memcpy(out, values, n * wc_type_size(to));
  for (uint64_t i = 0; from != to && i < n; i++)
    wc_set_element(to, out, i, wc_convert(from, to, wc_element(from, values, i)));
}

void wc_prepare_reference(const wc_model_case *c, bool at_start, wc_reference_run *run) {
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_type own = c->arguments[i].type;
    const wc_type type = c->model->callbacks.compute ? c->model->parameters[i].model_type : own;
    wc_argument *argument = &run->arguments[i];
    *argument = (wc_argument){type, wc_convert(own, type, c->arguments[i].value), NULL,
                              c->arguments[i].shape};
    if (!c->arrays[i])
      continue;
    argument->data = wc_host_array(i, c->arrays[i]->n * wc_type_size(type), at_start);
    if (!argument->data)
      wc_skip(c->t, "out of host memory for the model's %s", c->arrays[i]->name);
    copy_as(own, type, c->before[i], c->arrays[i]->n, argument->data);
  }
}

void wc_run_reference(const wc_model_case *c, const wc_reference_run *run) {
  const wc_model *model = c->model;
  wc_error error;
  if (!model->callbacks.compute) {
    wc_call_again(c, WC_AGAINST, run->arguments, -1);
    return;
  }
  wc_shared_state_enter(c->t->setup->shared_state, WC_PHASE_PAIR); /* each run has its own limit */
  wc_model_begin(c->t);
  const bool computed = model->callbacks.compute(model, run->arguments, &error);
  wc_model_end(c->t);
  if (!computed)
    wc_end(c->t, WC_PAIR_ERROR, "%.500s", error.text);
}

/* Another poison for element i. Adding a number to it makes a difference, and so does moving it. */
static wc_scalar other_poison(const wc_array *array, wc_type type, uint64_t i) {
  const uint64_t byte = (array->poison / 16 == 4 ? 0x30 : 0x40) + i % 13;
  const uint64_t bytes = byte * UINT64_C(0x0101010101010101);
  return wc_convert(array->type, type, wc_element(array->type, &bytes, 0));
}

static void check_output(const wc_model_case *c, size_t index, const wc_argument *second,
                         const void *first, bool by_bits) {
  const wc_array *array = c->arrays[index];
  const wc_type type = second->type;
  for (uint64_t i = 0; i < array->n; i++) {
    const uint64_t one = wc_element(type, first, i).bits;
    const uint64_t other = wc_element(type, second->data, i).bits;
    const wc_scalar start = wc_element(array->type, c->before[index], i);
    const uint64_t written = (one ^ wc_convert(array->type, type, start).bits) |
                             (other ^ other_poison(array, type, i).bits);
    const bool left_alone = wc_is_poisoned(array) && !(by_bits ? written & (one ^ other) : written);
    if (one != other && !left_alone)
      wc_blame_model(c,
                     "the model's %s%s depends on what an output held before the call, or on "
                     "chance; if the kernel works in place or adds to it, put `// warpcheck: "
                     "%s.start=input` or `%s.start=0` above the model",
                     array->name, wc_shape_subscripts(&array->shape, i).text, array->name,
                     array->name);
  }
}

void wc_check_reference(const wc_model_case *c, bool at_start, bool agrees,
                        const void *const *expected, wc_reference_run *run) {
  if (!c->model->callbacks.compute)
    return;
  wc_prepare_reference(c, at_start, run);
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_array *array = c->arrays[i];
    const wc_type type = run->arguments[i].type;
    for (uint64_t k = 0; array && wc_is_poisoned(array) && k < array->n; k++)
      wc_set_element(type, run->arguments[i].data, k, other_poison(array, type, k));
  }
  wc_run_reference(c, run);
  for (size_t i = 0; i < c->model->count; i++)
    if (expected[i])
      check_output(c, i, &run->arguments[i], expected[i],
                   agrees && !wc_type_is_float(c->arrays[i]->type));
}
