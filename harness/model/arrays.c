#include "model/arrays.h"

#include "base/scalar.h"
#include "model/proposal.h"
#include "model/shapes.h"
#include "model/values.h"
#include "trial/draw/declare.h"
#include "trial/frame/reads.h"

#include <string.h>
#include <unistd.h>

typedef struct {
  const wc_model_case *c;
  const wc_argument *numbers;
  wc_array *const *arrays;
  size_t function;
} call;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  const call *made = args;
  const wc_model *model = made->c->model;
  wc_argument arguments[WC_MAX_PARAMETERS];
  for (size_t i = 0; i < model->count; i++) {
    arguments[i] = made->numbers[i];
    arguments[i].data = made->arrays[i] ? wc_device(l, made->arrays[i]) : NULL;
    if (made->arrays[i]) /* an output over an input has that one's strides */
      arguments[i].shape = made->arrays[i]->shape;
  }
  if (l->function != wc_entry_function(made->c->t, made->function)) /* the engine's dry launch */
    return ((wc_cuda_error(*)(const void *, const void *))l->function)(arguments, NULL);
  return model->callbacks.launch(model, l, arguments, made->function == WC_AGAINST);
}

static void make_call(const call *made) {
  wc_call(made->c->t, &(wc_call_spec){.launch = launch, .args = made, .function = made->function});
}

static wc_array *generated_input(const wc_model_case *c, size_t index) {
  const wc_parameter *p = &c->model->parameters[index];
  const wc_argument *argument = &c->arguments[index];
  if (wc_takes_any_value(p) || wc_shape_count(&argument->shape) == 0)
    return wc_shaped_input(c->t, p->name, argument->type, argument->shape, NULL);
  wc_range range;
  wc_limits limits;
  wc_error error;
  wc_range_in_case(c, index, &range);
  if (range.count == 0)
    wc_skip(c->t, "%s=%s leaves no value", p->name, p->values);
  if (!wc_limits_of(&range, argument->type, &limits, &error))
    wc_blame_model(c, "%s=%.100s: %.150s", p->name, p->values, error.text);
  limits.binding = p->values[0] != '\0';
  return wc_limited_input(c->t, p->name, argument->type, argument->shape, &limits);
}

static wc_array *given_input(wc_test *t, const char *name, const wc_argument *argument,
                             const void *data) {
  wc_array *array = wc_input_from(t, name, argument->type, wc_shape_count(&argument->shape), data);
  array->shape = argument->shape;
  return array;
}

static wc_array *constant_input(const wc_model_case *c, size_t index) {
  const wc_parameter *p = &c->model->parameters[index];
  const wc_argument *argument = &c->arguments[index];
  const uint64_t n = wc_shape_count(&argument->shape);
  void *data = wc_alloc(c->t, n, wc_type_size(argument->type));
  wc_scalar value = {0};
  wc_scalar_parse(argument->type, p->start_value, &value);
  for (uint64_t i = 0; value.bits && i < n; i++)
    wc_set_element(argument->type, data, i, value);
  return given_input(c->t, p->name, argument, data);
}

/* Under the trait inplace, an output may lie over the first free input of its type and shape. */
static wc_array *poisoned_output(const wc_model_case *c, size_t index) {
  const wc_parameter *p = &c->model->parameters[index];
  const wc_argument *argument = &c->arguments[index];
  for (size_t i = 0; !p->scratch && i < c->model->count; i++) {
    const wc_parameter *other = &c->model->parameters[i];
    if (other->kind == WC_INPUT && c->arrays[i] && !c->arrays[i]->sharing &&
        c->arguments[i].type == argument->type &&
        memcmp(other->extents, p->extents, sizeof p->extents) == 0)
      return wc_output_like(c->t, p->name, c->arrays[i]);
  }
  return wc_shaped_output(c->t, p->name, argument->type, argument->shape);
}

static void declare(wc_model_case *c, size_t index) {
  const wc_parameter *p = &c->model->parameters[index];
  if (!wc_find_shape(c, index))
    wc_skip(c->t, "an extent of %s is negative; a directive such as k=1..n would prevent that",
            p->name);
  if (p->strided && p->start != WC_START_VALUE)
    wc_draw_layout(c, index);
  wc_array *array = wc_is_generated(p)           ? generated_input(c, index)
                    : p->start == WC_START_VALUE ? constant_input(c, index)
                                                 : poisoned_output(c, index);
  if (p->kind == WC_OUTPUT && array->input)
    array = wc_output_over(c->t, p->name, array);
  array->scratch = p->scratch;
  c->arrays[index] = array;
  for (size_t later = index + 1; later < c->model->count; later++)
    if (c->model->parameters[later].extent_uses >> index & 1)
      c->arguments[index].data = (void *)wc_before(c->t, array, 0, array->n);
}

static const void *read_output(const wc_model_case *c, const wc_array *array) {
  const void *values = wc_after(c->t, array, 0, array->n);
  if (!c->model->callbacks.compute && !c->model->against)
    wc_mark_unread(c->t, array);
  return values;
}

/* The host holds each array up to four times: before, after, and twice for the model. */
static void check_memory(const wc_model_case *c) {
  enum { COPIES = 4, SMALL = 1 << 26 };
  uint64_t bytes = 0;
  for (size_t i = 0; i < c->model->count; i++)
    if (c->arrays[i])
      bytes += c->arrays[i]->n * wc_type_size(c->model->parameters[i].model_type);
  if (bytes > SMALL &&
      bytes > (uint64_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 2 / COPIES)
    wc_skip(c->t, "the model's arrays would not fit in the host's memory");
}

/* The inputs come first, so that an output can lie over one that follows it. */
void wc_call_subject(wc_model_case *c) {
  const wc_model *model = c->model;
  uint64_t traffic = 0;
  for (wc_parameter_kind kind = WC_INPUT; kind <= WC_OUTPUT; kind++)
    for (size_t i = 0; i < model->count; i++)
      if (model->parameters[i].kind == kind) {
        declare(c, i);
        const wc_parameter *p = &model->parameters[i];
        traffic += (uint64_t)(wc_is_generated(p) + wc_is_compared(p)) * c->arrays[i]->n *
                   wc_type_size(c->arrays[i]->type);
      }
  wc_traffic(c->t, traffic);
  make_call(&(call){c, c->arguments, c->arrays, WC_CALL});
  check_memory(c);
  for (size_t i = 0; i < model->count; i++) {
    const wc_array *array = c->arrays[i];
    if (array)
      c->before[i] = wc_before(c->t, array, 0, array->n);
    if (!array || !wc_is_compared(&model->parameters[i]))
      continue;
    c->after[i] = read_output(c, array);
    const size_t size = wc_type_size(array->type);
    if (!model->callbacks.compute && array->n) /* another call will reuse that memory */
      c->after[i] = memcpy(wc_alloc(c->t, array->n, size), c->after[i], array->n * size);
  }
}

void wc_call_again(const wc_model_case *c, size_t function, const wc_argument *values, int poison) {
  const wc_model *model = c->model;
  wc_array *arrays[WC_MAX_PARAMETERS] = {0};
  for (size_t i = 0; i < model->count; i++) {
    const wc_parameter *p = &model->parameters[i];
    if (!c->arrays[i])
      continue;
    if (wc_is_poisoned(c->arrays[i])) {
      arrays[i] = wc_shaped_output(c->t, p->name, values[i].type, values[i].shape);
      arrays[i]->poison = poison >= 0 ? (uint8_t)poison : c->arrays[i]->poison;
    } else
      arrays[i] = given_input(c->t, p->name, &values[i], values[i].data);
    if (p->kind == WC_OUTPUT && arrays[i]->input)
      arrays[i] = wc_output_over(c->t, p->name, arrays[i]);
    arrays[i]->scratch = p->scratch;
  }
  make_call(&(call){c, values, arrays, function});
  for (size_t i = 0; i < model->count; i++)
    if (arrays[i] && arrays[i]->n && wc_is_compared(&model->parameters[i]))
      memcpy(values[i].data, read_output(c, arrays[i]),
             arrays[i]->n * wc_type_size(arrays[i]->type));
}
