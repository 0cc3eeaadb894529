#include "model/numbers.h"

#include "base/mix.h"
#include "base/scalar.h"
#include "model/proposal.h"
#include "model/shapes.h"
#include "model/values.h"
#include "trial/draw/choices.h"
#include "trial/draw/ranges.h"
#include "trial/draw/sizes.h"

#include <math.h>
#include <string.h>

/* A parameter that is called like one of the engine's own draws gets an underscore. */
static wc_draw_name draw_name(const wc_parameter *p) {
  static const char *const taken[] = {WC_STEPS, "schedule", "load",   "graph",          "repeats",
                                      "fresh",  "jitter",   "poison", "multiprocessors"};
  wc_draw_name name;
  char *end = stpcpy(name.text, p->name);
  for (size_t i = 0; i < WC_COUNT(taken); i++)
    if (strcmp(p->name, taken[i]) == 0)
      stpcpy(end, "_");
  return name;
}

static bool is_set(const wc_model_case *c, const wc_parameter *p) {
  return wc_case_setting(c->t->setup->overrides, draw_name(p).text) != NULL;
}

/* `eval` gives an array's values without its shape. The last of its sizes that is not set then
 * takes the value that fits them, if there is one. */
static void infer_size(wc_model_case *c, size_t index, wc_range *range) {
  const wc_model *model = c->model;
  size_t array = index;
  const wc_data *given = NULL;
  while (!given && ++array < model->count)
    if (model->parameters[array].extent_uses >> index & 1)
      given = wc_case_data(c->t->setup->overrides, model->parameters[array].name);
  for (size_t i = index + 1; given && i < array; i++) {
    const wc_parameter *p = &model->parameters[i];
    if (!(model->parameters[array].extent_uses >> i & 1))
      continue;
    const char *text = wc_case_setting(c->t->setup->overrides, draw_name(p).text);
    wc_range later;
    if (wc_is_array(p))
      return;
    wc_range_in_case(c, i, &later);
    if (later.count && wc_range_least(&later) == wc_range_most(&later))
      c->arguments[i].value = wc_scalar_of(c->arguments[i].type, wc_range_least(&later));
    else if (!text || wc_count_parse(text, &c->arguments[i].value.bits) != WC_NUMBER_OK)
      return;
  }
  if (!given)
    return;
  uint64_t low = (uint64_t)wc_range_least(range);
  for (uint64_t high = wc_min((uint64_t)wc_range_most(range), 2 * given->n + 1024); low < high;) {
    c->arguments[index].value.bits = low + (high - low) / 2;
    if (wc_find_shape(c, array) && wc_shape_count(&c->arguments[array].shape) >= given->n)
      high = c->arguments[index].value.bits;
    else
      low = c->arguments[index].value.bits + 1;
  }
  if (wc_range_contains(range, low))
    wc_range_clip(range, low, low);
}

/* A fuzzer picks each size alone, so this limits their product. */
static void limit_choice(const wc_model_case *c, size_t index, wc_range *range) {
  enum { LEAST_ROW = 32 };
  uint64_t room = wc_choices_budget(c->t->setup->choices);
  for (size_t i = 0; i < index; i++)
    if (c->model->parameters[i].kind == WC_SIZE)
      room /= wc_max(c->arguments[i].value.bits, 1);
  if (!c->model->parameters[index].value_uses && range->count == 1)
    wc_range_clip(range, 0, wc_range_least(range) + wc_max(room, LEAST_ROW));
}

/* Returns the largest value that a size could have had, and 1 for a scalar. */
static long double draw_number(wc_model_case *c, size_t index) {
  wc_test *t = c->t;
  const wc_parameter *p = &c->model->parameters[index];
  wc_argument *argument = &c->arguments[index];
  const wc_draw_name name = draw_name(p);
  const long double proposed = wc_scalar_value(argument->type, argument->value);
  if (wc_takes_any_value(p)) {
    argument->value = wc_value(t, name.text, argument->type, NULL);
    return 1;
  }
  wc_range range;
  wc_range_in_case(c, index, &range);
  if (range.count == 0)
    wc_skip(t, "%s=%s leaves no value", p->name, p->values);
  const long double most = wc_range_most(&range);
  if (wc_type_is_float(argument->type) || wc_range_least(&range) < 0) {
    argument->value = wc_resolve_scalar_among(t, name.text, argument->type, &range, proposed);
    return 1;
  }
  if (p->kind == WC_SIZE && t->setup->choices)
    limit_choice(c, index, &range);
  else if (p->kind == WC_SIZE && t->setup->mode.source == WC_SOURCE_EXACT && !is_set(c, p))
    infer_size(c, index, &range);
  argument->value.bits =
      wc_resolve_among(t, name.text, p->kind == WC_SIZE ? WC_DRAW_SIZE : WC_DRAW_INTEGER, &range,
                       (uint64_t)fmaxl(proposed, 0));
  return p->kind == WC_SIZE ? fmaxl(most, 1) : 1;
}

void wc_draw_numbers(wc_model_case *c) {
  enum { LARGEST_FUZZED = 1 << 20 };
  wc_test *t = c->t;
  const wc_model *model = c->model;
  for (size_t i = 0; i < model->count; i++)
    c->arguments[i].type = wc_device_type(&model->parameters[i], wc_entry_type(t));
  if (t->setup->mode.source == WC_SOURCE_RANDOM || t->setup->choices)
    wc_propose_numbers(c);
  long double most = 1;
  for (size_t i = 0; i < model->count; i++)
    if (!wc_is_array(&model->parameters[i]))
      most *= draw_number(c, i);
  const uint64_t size = wc_largest_array(c);
  if (t->setup->choices && size > LARGEST_FUZZED)
    wc_skip(t, "the arrays are too large for a fuzzer");
  if (size > wc_entry_traits(t)->max_n || (size && size < wc_entry_traits(t)->min_n))
    wc_skip(t, "the traits rule out an array of this size");
  if (most > 1)
    wc_note_size(t, "", size, (uint64_t)fminl(most, UINT64_MAX));
}
