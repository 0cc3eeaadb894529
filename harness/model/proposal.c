#include "model/proposal.h"

#include "base/mix.h"
#include "base/scalar.h"
#include "model/shapes.h"
#include "model/values.h"
#include "trial/draw/draw.h"
#include "trial/draw/sizes.h"

#include <math.h>

enum {
  SHORT_AXIS = 32,     /* a size that cannot exceed this is not the length of a row */
  ELEMENTS_A_STEP = 8, /* how much larger than the product of the sizes an array may get */
  FEW_ROWS = 4,
  LONG_ROW = 1 << 10, /* if there must be more rows, a row longer than this is cut */
  FEW_ELEMENTS = 1 << 12
};

/* A size is free if its values name no other parameter. */
static bool is_free_size(const wc_parameter *p) { return p->kind == WC_SIZE && !p->value_uses; }

void wc_range_in_case(const wc_model_case *c, size_t index, wc_range *range) {
  const wc_parameter *p = &c->model->parameters[index];
  const wc_traits *traits = wc_entry_traits(c->t);
  wc_error error;
  if (!wc_parameter_range(c->model, index, c->arguments[index].type, c->arguments, range, &error))
    range->count = 0; /* a bound divides by a number that is 0 in this case */
  if (p->kind == WC_SIZE)
    wc_range_clip(range, 0, traits->max_n);
  size_t sizes = 0;
  for (size_t i = 0; i < c->model->count; i++)
    sizes += c->model->parameters[i].kind == WC_SIZE;
  if (p->kind == WC_SIZE && sizes == 1)
    wc_range_clip(range, traits->min_n, INFINITY);
}

static void set(wc_model_case *c, size_t index, long double value) {
  c->arguments[index].value = wc_scalar_of(c->arguments[index].type, value);
}

/* How far from the end of an array's extents the size first appears. */
static uint32_t depth_of(const wc_model *model, size_t size) {
  uint32_t depth = WC_MAX_RANK;
  for (const wc_parameter *p = model->parameters; p < model->parameters + model->count; p++)
    for (uint32_t axis = 0; p->extent_uses >> size & 1 && axis < p->rank; axis++)
      if (wc_model_names_in(model, p->extents[axis]) >> size & 1)
        depth =
            (uint32_t)wc_min(depth, (p->rank == 1 && p->kind == WC_OUTPUT) + p->rank - 1 - axis);
  return depth;
}

/* Lists the free sizes: the length of a row first, then the others outward, and short ones last. */
static size_t order_sizes(const wc_model_case *c, size_t order[WC_MAX_PARAMETERS]) {
  uint32_t ranks[WC_MAX_PARAMETERS];
  size_t count = 0;
  for (size_t i = c->model->count; i-- > 0;) {
    wc_range range;
    if (!is_free_size(&c->model->parameters[i]))
      continue;
    wc_range_in_case(c, i, &range);
    if (range.count == 0)
      wc_skip(c->t, "the traits leave no size for %s", c->model->parameters[i].name);
    ranks[i] = depth_of(c->model, i) + (wc_range_most(&range) <= SHORT_AXIS ? 2 * WC_MAX_RANK : 0);
    size_t place = count++;
    for (; place > 0 && ranks[order[place - 1]] > ranks[i]; place--)
      order[place] = order[place - 1];
    order[place] = i;
  }
  return count;
}

typedef struct {
  uint64_t wished; /* the product of the sizes that the tier asked for */
  uint32_t listed; /* a bit for each size that has a list of values */
  size_t kept;     /* the listed size with the largest value, which is never lowered */
} free_sizes;

static uint64_t times(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(wc_max(a, 1), wc_max(b, 1), &product) ? UINT64_MAX : product;
}

/* Sizes of 32 bits say that an index has no more, so arrays then stay well below 2^31 elements. */
static uint64_t most_elements(const wc_model_case *c) {
  uint64_t most = wc_entry_traits(c->t)->max_n;
  for (const wc_parameter *p = c->model->parameters; p < c->model->parameters + c->model->count;
       p++)
    if (p->kind == WC_SIZE && wc_type_size(p->type) < 8)
      most = wc_min(most, 1 << 30);
  return most;
}

/* The product of the least values of all free sizes but the first. */
static uint64_t least_rows(const wc_model_case *c, const size_t *order, size_t count) {
  uint64_t rows = 1;
  for (size_t k = 1; k < count; k++) {
    wc_range range;
    wc_range_in_case(c, order[k], &range);
    rows = times(rows, (uint64_t)wc_range_least(&range));
  }
  return rows;
}

static free_sizes propose_free_sizes(wc_model_case *c) {
  wc_test *t = c->t;
  size_t order[WC_MAX_PARAMETERS];
  uint64_t wishes[WC_MAX_PARAMETERS], each = 1, largest_listed = 0;
  const size_t count = order_sizes(c, order);
  const bool balanced = wc_propose_balanced(t, count, wishes);
  const wc_reach *reach = wc_case_reach(t);
  const bool out_of_reach = reach && reach->size > most_elements(c);
  free_sizes result = {.wished = 1, .kept = WC_MAX_PARAMETERS};
  for (size_t k = 0; k < count; k++) {
    wc_range range;
    wc_range_in_case(c, order[k], &range);
    const uint64_t most = (uint64_t)wc_range_most(&range);
    if (!balanced)
      wishes[k] = k ? wc_propose_extent(t, each, most) : wc_propose_size(t, 0, most);
    if (!balanced && k == 0)
      wishes[k] = wc_min(
          wishes[k], wc_max(times(wishes[k], FEW_ROWS) / least_rows(c, order, count), LONG_ROW));
    if (out_of_reach || (k && most <= SHORT_AXIS && !reach))
      wishes[k] = wc_random_between(t, 0, wc_min(most, SHORT_AXIS));
    const uint64_t size = wc_range_pick(&range, wishes[k], t->index, wc_random(t));
    set(c, order[k], size);
    each = times(each, size);
    result.wished = times(result.wished, range.count > 1 ? wishes[k] : size);
    result.listed |= (uint32_t)(range.count > 1) << order[k];
    if (range.count > 1 && size > largest_listed)
      largest_listed = size, result.kept = order[k];
  }
  return result;
}

/* An end of the range in one case of four, else a value near zero or anywhere. A size keeps within
 * `reach` of its lower end. */
static long double propose_member(wc_test *t, const wc_range *range, long double reach) {
  wc_interval item = range->items[wc_random(t) % range->count];
  item.high = fminl(item.high, item.low + reach);
  const long double share = ldexpl(wc_random(t), -64);
  switch (wc_random(t) % 8) {
  case 0:
    return wc_is_landmark(t) ? item.high : item.low;
  case 1:
    return item.high;
  case 2:
  case 3:
  case 4:
    if (item.step > 0)
      return fmaxl(item.low, 0) + floorl(ldexpl(share, (int)(wc_random(t) % 12)));
    if (item.low < 2 && item.high > -2)
      return fmaxl(item.low, -2) * (1 - share) + fminl(item.high, 2) * share;
    break;
  default:
    break;
  }
  return item.low * (1 - share) + (item.high + item.step) * share;
}

/* Moves each number into its range, in order, since a range may depend on those before it. With
 * `anew`, those that are not free sizes get a random value. */
static void fit_ranges(wc_model_case *c, bool anew, uint64_t wished) {
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_parameter *p = &c->model->parameters[i];
    wc_range range;
    if (wc_is_array(p) || wc_takes_any_value(p) || is_free_size(p))
      continue;
    wc_range_in_case(c, i, &range);
    if (range.count == 0)
      continue;
    const long double reach = p->kind == WC_SIZE ? (long double)wc_max(wished, 64) : INFINITY;
    set(c, i,
        wc_range_floor(&range, anew
                                   ? propose_member(c->t, &range, reach)
                                   : wc_scalar_value(c->arguments[i].type, c->arguments[i].value)));
  }
}

/* Lowers the largest of these sizes that can be lowered, by a quarter or to its next member. */
static bool lower_one(wc_model_case *c, uint32_t candidates) {
  size_t chosen = WC_MAX_PARAMETERS;
  long double largest = 0, lowered = 0;
  for (size_t i = 0; i < c->model->count; i++) {
    const long double size = c->arguments[i].value.bits;
    wc_range range;
    if (c->model->parameters[i].kind != WC_SIZE || !(candidates >> i & 1) || size <= largest)
      continue;
    wc_range_in_case(c, i, &range);
    if (range.count && size > wc_range_least(&range))
      chosen = i, largest = size, lowered = wc_range_floor(&range, floorl(size * 0.75L));
  }
  if (chosen < WC_MAX_PARAMETERS)
    set(c, chosen, lowered);
  return chosen < WC_MAX_PARAMETERS;
}

/* An array such as a[n][n] would be far larger than the tier means, so sizes are then lowered. */
void wc_propose_numbers(wc_model_case *c) {
  const free_sizes sizes = propose_free_sizes(c);
  const uint32_t kept = sizes.kept < WC_MAX_PARAMETERS ? UINT32_C(1) << sizes.kept : 0;
  const uint64_t budget =
      wc_min(wc_max(times(sizes.wished, ELEMENTS_A_STEP), FEW_ELEMENTS), most_elements(c));
  fit_ranges(c, true, sizes.wished);
  while (wc_largest_array(c) > budget && (lower_one(c, ~sizes.listed) || lower_one(c, ~kept)))
    fit_ranges(c, false, 0);
}
