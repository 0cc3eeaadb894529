#include "model/values.h"

#include "base/scalar.h"
#include "case/bits.h"

#include <math.h>
#include <string.h>

bool wc_takes_any_value(const wc_parameter *p) {
  return p->kind != WC_SIZE &&
         (p->values[0] ? strcmp(p->values, "any") == 0 : !wc_type_is_float(p->model_type));
}

wc_variables wc_earlier_numbers(const wc_model *model, size_t index, const wc_argument *arguments,
                                wc_variable room[WC_MAX_PARAMETERS]) {
  size_t count = 0;
  for (size_t i = 0; arguments && i < index; i++)
    if (!wc_is_array(&model->parameters[i]))
      room[count++] = (wc_variable){model->parameters[i].name,
                                    wc_scalar_value(arguments[i].type, arguments[i].value),
                                    !wc_type_is_float(arguments[i].type)};
  return (wc_variables){room, count};
}

static wc_interval all_of(wc_type type) {
  if (wc_type_is_float(type)) {
    const long double most = wc_scalar_value(type, (wc_scalar){wc_infinity(type) - 1});
    return (wc_interval){-most, most, 0};
  }
  return (wc_interval){
      wc_scalar_value(type, (wc_scalar){wc_from_order_key(type, 0)}),
      wc_scalar_value(type, (wc_scalar){wc_from_order_key(type, wc_all_bits(type))}), 1};
}

/* What an open end of a range means. */
static wc_interval usual_values(const wc_parameter *p, wc_type type) {
  if (wc_type_is_float(type))
    return (wc_interval){-WC_USUAL_FLOAT_LIMIT, WC_USUAL_FLOAT_LIMIT, 0};
  return p->kind == WC_SIZE ? (wc_interval){1, fminl(all_of(type).high, INT64_MAX), 1}
                            : all_of(type);
}

/* The float nearest to `end`, or its neighbour toward `other` if that one lies outside. */
static long double round_inward(wc_type type, long double end, long double other) {
  const wc_scalar nearest = wc_scalar_of(type, end);
  const long double value = wc_scalar_value(type, nearest);
  if (end == other || (value - end) * (other - end) >= 0)
    return value;
  const uint64_t key = wc_order_key(type, nearest.bits);
  return wc_scalar_value(type,
                         (wc_scalar){wc_from_order_key(type, other > end ? key + 1 : key - 1)});
}

static void round_ends(wc_range *range, wc_type type) {
  for (wc_interval *item = range->items; item < range->items + range->count; item++) {
    const long double low = round_inward(type, item->low, item->high);
    item->high = fmaxl(low, round_inward(type, item->high, item->low));
    item->low = low;
  }
}

bool wc_parameter_range(const wc_model *model, size_t index, wc_type type,
                        const wc_argument *arguments, wc_range *range, wc_error *error) {
  const wc_parameter *p = &model->parameters[index];
  const wc_interval all = all_of(type);
  wc_variable room[WC_MAX_PARAMETERS];
  if (!p->values[0] || strcmp(p->values, "any") == 0) {
    range->count = 1;
    range->items[0] = p->values[0] && p->kind != WC_SIZE ? all : usual_values(p, type);
    return true;
  }
  if (!wc_range_parse(p->values, usual_values(p, type),
                      wc_earlier_numbers(model, index, arguments, room), range, error))
    return false;
  const long double least = p->kind == WC_SIZE ? 0 : all.low;
  if (!p->value_uses && range->count &&
      (wc_range_least(range) < least || wc_range_most(range) > all.high))
    return wc_refuse(error, "%s of the type %s lies within %.19Lg and %.20Lg",
                     p->kind == WC_SIZE ? "a size" : "a value", wc_type_name(type), least,
                     all.high);
  wc_range_clip(range, least, all.high);
  if (wc_type_is_float(type))
    round_ends(range, type);
  return true;
}

bool wc_limits_of(const wc_range *range, wc_type type, wc_limits *limits, wc_error *error) {
  *limits = (wc_limits){.apply = true,
                        .low = wc_scalar_of(type, wc_range_least(range)),
                        .high = wc_scalar_of(type, wc_range_most(range)),
                        .step = (uint64_t)fminl(range->items[0].step, UINT64_MAX)};
  for (uint32_t i = 0; range->count > 1 && i < range->count; i++) {
    if (i == WC_MAX_LISTED || range->items[i].low != range->items[i].high)
      return wc_refuse(error, "an array takes one range, or a list of up to %d single values",
                       WC_MAX_LISTED);
    limits->list[limits->count++] = wc_scalar_of(type, range->items[i].low);
  }
  return true;
}

/* Gives each number before `index` its member nearest to a wish, which `round` varies. */
static void make_example(const wc_model *model, size_t index, uint64_t round,
                         wc_argument *arguments) {
  for (size_t i = 0; i < index; i++) {
    const wc_type type = model->parameters[i].model_type;
    const long double wish = ldexpl(1, (int)(wc_mix(round * WC_MAX_PARAMETERS + i) % 24));
    wc_range range;
    wc_error ignored;
    arguments[i] = (wc_argument){.type = type};
    if (!wc_is_array(&model->parameters[i]) &&
        wc_parameter_range(model, i, type, arguments, &range, &ignored) && range.count)
      arguments[i].value = wc_scalar_of(type, wc_range_floor(&range, wish));
  }
}

bool wc_check_values(const wc_model *model, size_t index, wc_type type, wc_error *error) {
  enum { ROUNDS = 64 };
  const wc_parameter *p = &model->parameters[index];
  for (uint64_t round = 0; round < (p->value_uses ? ROUNDS : 1); round++) {
    wc_argument arguments[WC_MAX_PARAMETERS];
    wc_range range;
    wc_limits limits;
    make_example(model, index, round, arguments);
    if (!wc_parameter_range(model, index, type, arguments, &range, error))
      continue;
    if (range.count)
      return !wc_is_array(p) || wc_limits_of(&range, type, &limits, error);
    wc_error_set(error, "the range is empty; its lower end comes first, as in 1..100");
  }
  return false;
}

bool wc_model_set_values(wc_model *model, size_t index, const char *text, wc_error *error) {
  wc_parameter *p = &model->parameters[index];
  if (strlen(text) >= sizeof p->values)
    return wc_refuse(error, "the values are over %zu characters", sizeof p->values - 1);
  stpcpy(p->values, text);
  p->value_uses = strcmp(text, "any") == 0 ? 0 : wc_model_names_in(model, text);
  if (p->value_uses >> index)
    return wc_refuse(error, "the values of %s can use only parameters before it; reorder them",
                     p->name);
  return wc_check_values(model, index, p->model_type, error);
}
