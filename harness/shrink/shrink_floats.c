/* A magnitude is replaced wherever it stands, in arrays and scalars and with either sign, so that
 * values which tie or cancel still do. */
#include "shrink/shrink_floats.h"

#include "case/bits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_MAGNITUDES = 24, MOST_DIGITS = 17 };

typedef struct {
  wc_type type;
  double size;
} magnitude;

static double size_of(wc_type type, uint64_t bits) {
  return fabs(wc_to_real(type, (wc_scalar){bits}));
}

static double in_type(wc_type type, double x) { return wc_to_real(type, wc_from_real(type, x)); }

/* `size` with that many significant digits, and then `steps` higher in the last of them. */
static double rounded(double size, int digits, int steps) {
  char text[40];
  snprintf(text, sizeof text, "%.*e", digits - 1, size);
  const double nearest = strtod(text, NULL);
  snprintf(text, sizeof text, "%.*e", digits - 1,
           nearest + steps * pow(10, floor(log10(size)) - (digits - 1)));
  return strtod(text, NULL);
}

static int digits_of(magnitude m) {
  int digits = 1;
  while (digits < MOST_DIGITS && in_type(m.type, rounded(m.size, digits, 0)) != m.size)
    digits++;
  return digits;
}

/* A value outside the pair's domain could fail for that reason alone. Only the arrays' domains are
 * known, so those hold for the scalars too. */
static bool is_allowed(const wc_record *record, magnitude from, double to) {
  for (uint32_t i = 0; i < record->array_count; i++) {
    const wc_domain *domain = &record->arrays[i].recipe.domain;
    const double units = ldexp(to, -domain->scale);
    if (record->arrays[i].recipe.type == from.type &&
        ((domain->total && (to > from.size || units != floor(units))) ||
         (domain->largest > 0 && to > domain->largest) || to < domain->smallest))
      return false;
  }
  return to > 0 && isfinite(to) && to != from.size;
}

/* Updates `m` if the case fails with `to` in its place. */
static bool try_magnitude(wc_shrinker *s, magnitude *m, double to) {
  const wc_record *record = &s->failure->record;
  const uint64_t sign = wc_sign_bit(m->type), bits = wc_float_bits(m->type, to);
  to = size_of(m->type, bits);
  if (!is_allowed(record, *m, to) || !wc_shrink_may_go_on(s) ||
      (wc_is_subnormal(m->type, bits) &&
       !wc_is_subnormal(m->type, wc_float_bits(m->type, m->size))))
    return false;
  wc_case c = wc_case_copy(&s->failure->c);
  for (uint32_t i = 0; i < record->draw_count; i++) {
    wc_draw draw = record->draws[i];
    if (draw.kind != WC_DRAW_SCALAR || draw.type != m->type ||
        size_of(m->type, draw.value) != m->size)
      continue;
    draw.value = bits | (draw.value & sign);
    wc_case_set(&c, draw.name, wc_draw_setting(&draw).text);
  }
  for (wc_data *data = c.data; data < c.data + c.data_count; data++)
    for (uint64_t i = 0; data->type == m->type && i < data->n; i++) {
      const uint64_t old = wc_element(m->type, data->values, i).bits;
      if (size_of(m->type, old) == m->size)
        wc_set_element(m->type, data->values, i, (wc_scalar){bits | (old & sign)});
    }
  if (!wc_shrink_try(s, &c))
    return false;
  m->size = to;
  return true;
}

/* Tries the powers of ten on either side, and from one that fails bisects toward 1. */
static bool try_powers(wc_shrinker *s, magnitude *m) {
  const int below = (int)floor(log10(m->size)), toward_one = below < 0 ? below + 1 : below;
  int failing = toward_one;
  if (in_type(m->type, pow(10, failing)) != m->size && !try_magnitude(s, m, pow(10, failing))) {
    failing += below < 0 ? -1 : 1;
    if (in_type(m->type, pow(10, failing)) != m->size && !try_magnitude(s, m, pow(10, failing)))
      return false;
  }
  for (int passing = 0; abs(failing - passing) > 1;) {
    const int middle = (failing + passing) / 2;
    *(try_magnitude(s, m, pow(10, middle)) ? &failing : &passing) = middle;
  }
  return true;
}

static void shorten(wc_shrinker *s, magnitude m) {
  if (m.size == 2 || m.size == 0.5) {
    try_magnitude(s, &m, 1);
    return;
  }
  if (try_magnitude(s, &m, 1) || try_magnitude(s, &m, m.size > 1 ? 2 : 0.5) || try_powers(s, &m))
    return;
  for (int digits = 1, most = digits_of(m); digits < most; digits++) {
    const double nearest = rounded(m.size, digits, 0);
    if (try_magnitude(s, &m, nearest) ||
        try_magnitude(s, &m, rounded(m.size, digits, nearest > m.size ? -1 : 1)))
      return;
  }
}

typedef struct {
  size_t count;
  magnitude items[MOST_MAGNITUDES];
} magnitudes;

static void collect(magnitudes *all, wc_type type, uint64_t bits) {
  if (!wc_type_is_float(type) || all->count == MOST_MAGNITUDES)
    return;
  const double size = size_of(type, bits);
  bool is_new = isfinite(size) && size != 0 && size != 1;
  for (size_t i = 0; is_new && i < all->count; i++)
    is_new = all->items[i].type != type || all->items[i].size != size;
  if (is_new)
    all->items[all->count++] = (magnitude){type, size};
}

void wc_shrink_floats(wc_shrinker *s) {
  const wc_record *record = &s->failure->record;
  const wc_case *c = &s->failure->c;
  magnitudes all = {0};
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->kind == WC_DRAW_SCALAR)
      collect(&all, draw->type, draw->value);
  for (const wc_data *data = c->data; data < c->data + c->data_count; data++)
    for (uint64_t i = 0; i < data->n; i++)
      collect(&all, data->type, wc_element(data->type, data->values, i).bits);
  for (size_t i = 0; i < all.count; i++)
    shorten(s, all.items[i]);
}
