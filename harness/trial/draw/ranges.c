#include "trial/draw/ranges.h"

#include "base/scalar.h"

static wc_draw *latest_draw(const wc_test *t) {
  wc_record *record = &t->setup->shared_state->record;
  return &record->draws[record->draw_count - 1];
}

static void refuse_override(wc_test *t, const char *name) {
  const char *text = wc_case_setting(t->setup->overrides, name);
  if (text)
    wc_reject(t, "%s=%s is not among the values that the model allows", name, text);
}

uint64_t wc_resolve_among(wc_test *t, const char *name, wc_draw_kind kind, const wc_range *range,
                          uint64_t drawn) {
  const uint64_t value =
      wc_resolve_number(t, name, kind, WC_ROLE_OWN, (uint64_t)wc_range_least(range),
                        (uint64_t)wc_range_most(range), drawn);
  if (wc_range_contains(range, value))
    return value;
  if (t->setup->mode.source != WC_SOURCE_CLAMPED)
    refuse_override(t, name);
  return latest_draw(t)->value = (uint64_t)wc_range_floor(range, value);
}

wc_scalar wc_resolve_scalar_among(wc_test *t, const char *name, wc_type type, const wc_range *range,
                                  long double drawn) {
  const wc_scalar value = wc_resolve_scalar(t, name, type, wc_scalar_of(type, drawn));
  const long double number = wc_scalar_value(type, value);
  if (wc_range_contains(range, number))
    return value;
  refuse_override(t, name);
  const wc_scalar member = wc_scalar_of(type, wc_range_floor(range, number));
  latest_draw(t)->value = member.bits;
  return member;
}
