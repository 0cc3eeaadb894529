#include "model/finish.h"

#include "base/scalar.h"
#include "model/test.h"
#include "model/values.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define EACH_PARAMETER(p, model)                                                                   \
  for (wc_parameter * (p) = (model)->parameters; (p) < (model)->parameters + (model)->count; (p)++)

/* The arrays of floats take the entry's type. Those of doubles do if there are none of floats. */
static bool choose_generic(wc_model *model, wc_error *error) {
  wc_type follows = WC_F64;
  bool any = false;
  EACH_PARAMETER (p, model)
    follows = wc_is_array(p) && p->model_type == WC_F32 ? WC_F32 : follows;
  EACH_PARAMETER (p, model) {
    if (model->types[0].name && wc_is_array(p) && !p->has_own_type)
      p->generic |= p->model_type == follows;
    any |= p->generic;
  }
  if (any == (model->types[0].name != NULL))
    return true;
  return any ? wc_refuse(error, "the type T needs a list of types, such as types=f32,f16")
             : wc_refuse(error, "types= is for arrays of floats, and none is left to take it");
}

static bool check_for_type(const wc_model *model, size_t index, wc_type type, wc_error *error) {
  const wc_parameter *p = &model->parameters[index];
  wc_scalar value;
  if (p->start == WC_START_VALUE && wc_scalar_parse(type, p->start_value, &value) != WC_NUMBER_OK)
    return wc_refuse(error, "%s.start=%s is no value of the type %s", p->name, p->start_value,
                     wc_type_name(type));
  return wc_check_values(model, index, type, error) ||
         wc_refuse(error, "%s=%s: %s", p->name, p->values, error->text);
}

static bool check_parameters(const wc_model *model, wc_error *error) {
  bool has_output = false;
  for (size_t i = 0; i < model->count; i++) {
    const wc_parameter *p = &model->parameters[i];
    has_output |= p->kind == WC_OUTPUT && !p->scratch;
    if (p->kind == WC_OUTPUT && p->values[0] && !wc_is_generated(p))
      return wc_refuse(error,
                       "%s is an output, so it takes no values; make it const, or add "
                       "%s.start=input if the kernel reads it too",
                       p->name, p->name);
    size_t type = 0;
    do
      if (!check_for_type(model, i, wc_device_type(p, model->types[type].type), error))
        return false;
    while (p->generic && model->types[++type].name);
  }
  return has_output ||
         wc_refuse(error, "it has no output to compare; write each result to an array "
                          "that is not const, such as `float out[1]`");
}

/* The one value of a number that has no other, or else a member near `wish`. NAN if its values
 * depend on other numbers. */
static long double member_near(const wc_model *model, size_t index, long double wish) {
  const wc_parameter *p = &model->parameters[index];
  wc_range range;
  wc_error ignored;
  return !p->value_uses && wc_parameter_range(model, index, p->model_type, NULL, &range, &ignored)
             ? wc_range_floor(&range, wish)
             : NAN;
}

/* Each size gets the same power of two, such that the work is about 2^24 to 2^27 steps. */
static void write_bench(wc_model *model) {
  uint32_t sizes = 0, rank = 1;
  EACH_PARAMETER (p, model) {
    sizes += p->kind == WC_SIZE && !p->value_uses;
    rank = p->rank > rank ? p->rank : rank;
  }
  const uint32_t axes = sizes > rank ? sizes : rank;
  size_t used = (size_t)snprintf(model->bench, sizeof model->bench, "pattern=uniform");
  for (size_t i = 0; i < model->count && used < sizeof model->bench; i++)
    if (model->parameters[i].kind == WC_SIZE && !model->parameters[i].value_uses)
      used += (size_t)snprintf(model->bench + used, sizeof model->bench - used, " %s=%.0Lf",
                               model->parameters[i].name,
                               member_near(model, i, 1 << (axes == 3 ? 9 : 24 / axes)));
}

/* The size that is the array's length, or else a name that no draw has. */
static const char *length_of(wc_model *model, const wc_parameter *array) {
  const size_t size = wc_model_find(model, array->extents[0], strlen(array->extents[0]));
  return array->rank == 1 && size < model->count ? model->parameters[size].name : "array-length";
}

/* The file gives the first input, and its other columns those of the same shape. */
static void write_eval(wc_model *model) {
  const wc_parameter *first = NULL;
  wc_eval_input *next = memset(model->eval, 0, sizeof model->eval);
  EACH_PARAMETER (p, model) {
    const size_t index = (size_t)(p - model->parameters);
    if (p->kind == WC_SCALAR &&
        member_near(model, index, -INFINITY) != member_near(model, index, INFINITY))
      *next++ = (wc_eval_input){.name = p->name, .source = WC_FROM_SETTING};
    if (!wc_is_array(p) || !wc_is_generated(p))
      continue;
    wc_eval_source source = WC_FROM_FILE;
    if (first)
      source =
          memcmp(p->extents, first->extents, sizeof p->extents) ? WC_FROM_LIST : WC_FROM_COLUMN;
    first = first ? first : p;
    *next++ = (wc_eval_input){p->name, source, length_of(model, p),
                              p->generic ? NULL : wc_type_name(p->type)};
  }
  model->pair.eval = first ? model->eval : NULL;
}

bool wc_model_finish(wc_model *model, wc_error *error) {
  static const char *const functions[] = {[WC_CALL] = "call", [WC_AGAINST] = "?against", NULL};
  if (!choose_generic(model, error) || !check_parameters(model, error))
    return false;
  model->pair = (wc_pair){.name = model->name,
                          .types = model->types[0].name ? model->types : NULL,
                          .functions = functions,
                          .test = wc_model_test,
                          .bench = model->bench};
  write_bench(model);
  write_eval(model);
  return true;
}

const wc_model *wc_model_of(const wc_pair *pair) {
  return pair && pair->test == wc_model_test ? (const wc_model *)pair : NULL;
}
