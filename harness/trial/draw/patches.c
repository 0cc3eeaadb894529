/* A fuzzer's exact values, kept to what the pair's domain allows: a call outside it would be a
 * false alarm. */
#include "trial/draw/choices.h"

#include "case/fit.h"
#include "trial/draw/state.h"

#include <math.h>

/* What the value adds to the domain's total. A long double holds every such sum exactly. */
static long double share_of(const wc_recipe *recipe, wc_scalar value) {
  const wc_type type = recipe->type;
  if (wc_type_is_float(type))
    return isfinite(wc_to_real(type, value))
               ? ldexpl(fabs(wc_to_real(type, value)), -recipe->domain.scale)
               : 0;
  const bool negative = wc_type_is_signed(type) && (value.bits & wc_sign_bit(type));
  return negative ? (0 - value.bits) & wc_all_bits(type) : value.bits;
}

static bool is_marked(const wc_recipe *recipe, wc_scalar value) {
  const wc_type type = recipe->type;
  const wc_scalar pivot = recipe->domain.pivot;
  if (recipe->domain.mark == WC_MARK_NONZERO)
    return wc_type_is_float(type) ? wc_to_real(type, value) != 0 : value.bits != 0;
  return wc_type_is_float(type) ? wc_to_real(type, value) < wc_to_real(type, pivot)
                                : wc_order_key(type, value.bits) < wc_order_key(type, pivot.bits);
}

static wc_scalar fitted(const wc_recipe *recipe, uint64_t bits) {
  const wc_domain *domain = &recipe->domain;
  bits &= wc_all_bits(recipe->type);
  if (recipe->limits.apply) {
    wc_recipe natural = *recipe;
    natural.limits.spread = WC_SPREAD_NATURAL;
    return (wc_scalar){wc_fit_limits(&natural, bits)};
  }
  if (wc_type_is_float(recipe->type))
    return (wc_scalar){wc_fit_float(domain, recipe->type, bits)};
  return (wc_scalar){bits | domain->set_bits};
}

/* Whether `value` may replace `old`. If so, `*spare` becomes the unused part of the domain's total.
 */
static bool may_replace(const wc_recipe *recipe, wc_scalar old, wc_scalar value,
                        long double *spare) {
  if (recipe->domain.below && !wc_type_is_float(recipe->type) && value.bits >= recipe->domain.below)
    return false;
  if (recipe->domain.mark != WC_MARK_NONE && is_marked(recipe, old) != is_marked(recipe, value))
    return false;
  if (!recipe->domain.total)
    return true;
  const long double share = share_of(recipe, value), room = *spare + share_of(recipe, old);
  if (share != floorl(share) || share > room)
    return false;
  *spare = room - share;
  return true;
}

static long double spare_total(const wc_recipe *recipe, const void *values) {
  long double spare = recipe->domain.total;
  for (uint64_t i = 0; recipe->domain.total && i < recipe->n; i++)
    spare -= share_of(recipe, wc_element(recipe->type, values, i));
  return spare;
}

bool wc_choose_values(wc_test *t, const wc_recipe *recipe, void *values) {
  const wc_choices *choices = t->setup->choices;
  const uint32_t ordinal = t->draw->cursor.arrays++;
  if (recipe->n == 0 || recipe->domain.random || choices->patch_count == 0)
    return false;
  long double spare = spare_total(recipe, values);
  bool changed = false;
  for (const wc_patch *patch = choices->patches; patch < choices->patches + choices->patch_count;
       patch++) {
    if (!wc_patch_aims_at(patch, ordinal))
      continue;
    const wc_scalar value = fitted(recipe, patch->value);
    const uint64_t first = patch->position % recipe->n;
    for (uint64_t i = first; i < wc_min(first + patch->length, recipe->n); i++)
      if (may_replace(recipe, wc_element(recipe->type, values, i), value, &spare)) {
        wc_set_element(recipe->type, values, i, value);
        changed = true;
      }
  }
  return changed;
}
