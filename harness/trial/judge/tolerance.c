/* Comparisons that allow some difference. Each states when a value is right, never when it is
 * wrong, and handles NaNs before any arithmetic: a comparison with a NaN is false either way. */
#include "trial/judge/tolerance.h"

#include "base/scalar.h"
#include "case/bits.h"
#include "trial/draw/array.h"

#include <math.h>

static const double *as_reals(wc_test *t, wc_type type, const void *values, uint64_t count) {
  double *reals = wc_take(t, &t->slot->memory, count, sizeof *reals);
  for (uint64_t i = 0; i < count; i++)
    reals[i] = wc_to_real(type, wc_element(type, values, i));
  return reals;
}

const double *wc_reals_before(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  return as_reals(t, array->type, wc_before(t, array, first, count), count);
}

const double *wc_reals_after(wc_test *t, const wc_array *array, uint64_t first, uint64_t count) {
  return as_reals(t, array->type, wc_after(t, array, first, count), count);
}

double wc_ulp(wc_type type, double x) {
  if (!wc_type_is_float(type))
    return 1;
  const int highest = (int)(wc_infinity(type) >> wc_fraction_width(type)) / 2;
  const double exponent = fmin(fmax(logb(x), 1 - highest), highest);
  return ldexp(1, (int)exponent - (int)wc_fraction_width(type));
}

/* An infinity is right for a finite value if something within the bound rounds to it. */
static bool is_within(wc_type type, double expected, double bound, double got) {
  if (isnan(expected) || isnan(got))
    return isnan(expected) && isnan(got);
  if (isinf(expected))
    return got == expected;
  if (isinf(got))
    return wc_to_real(type, wc_from_real(type, expected + copysign(bound, got))) == got;
  return fabs(got - expected) <= bound;
}

bool wc_is_close(wc_type type, double expected, double bound, double got) {
  return is_within(type, expected, bound, got) ||
         got == wc_to_real(type, wc_from_real(type, expected));
}

/* An element's bound is the sum of these. */
typedef struct {
  double absolute, relative, ulps;
  const double *each;
} allowance;

static double bound_at(wc_test *t, const wc_array *array, const allowance *allowed, uint64_t i,
                       double expected) {
  if (!isfinite(expected))
    return 0;
  const double bound = allowed->absolute + allowed->relative * fabs(expected) +
                       (allowed->ulps != 0 ? allowed->ulps * wc_ulp(array->type, expected) : 0) +
                       (allowed->each ? allowed->each[i] : 0);
  if (!(bound >= 0 && isfinite(bound)))
    wc_end(t, WC_PAIR_ERROR, "a bound on %s is %g; it must be finite and not negative", array->name,
           bound);
  return bound;
}

static void expect_reals(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                         const double *expected, const allowance *allowed) {
  const wc_type type = array->type;
  if (!wc_type_is_float(type))
    wc_end(t, WC_PAIR_ERROR, "%s holds %s, and tolerances are for floats; use wc_expect_by",
           array->name, wc_type_name(type));
  const void *values = wc_after(t, array, first, count);
  for (uint64_t i = 0; i < count; i++) {
    const wc_scalar got = wc_element(type, values, i), nearest = wc_from_real(type, expected[i]);
    const double bound = bound_at(t, array, allowed, i, expected[i]);
    if (!wc_is_close(type, expected[i], bound, wc_to_real(type, got)))
      wc_differs(t, array, first + i, nearest, got, bound);
  }
}

void wc_expect_ulps(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                    const double *expected, double ulps) {
  expect_reals(t, array, first, count, expected, &(allowance){.ulps = ulps});
}

void wc_expect_near(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                    const double *expected, double absolute, double relative) {
  expect_reals(t, array, first, count, expected,
               &(allowance){.absolute = absolute, .relative = relative});
}

void wc_expect_within(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                      const double *expected, const double *bounds) {
  expect_reals(t, array, first, count, expected, &(allowance){.each = bounds});
}

void wc_expect_by(wc_test *t, const wc_array *array, uint64_t first, uint64_t count,
                  const void *expected, wc_agreement *agree, const void *state) {
  const wc_type type = array->type;
  const void *values = wc_after(t, array, first, count);
  for (uint64_t i = 0; i < count; i++) {
    const wc_scalar want = wc_element(type, expected, i), got = wc_element(type, values, i);
    const bool want_nan = wc_is_nan(type, want.bits), got_nan = wc_is_nan(type, got.bits);
    if (want_nan || got_nan ? want_nan != got_nan : !agree(want, got, first + i, state))
      wc_differs(t, array, first + i, want, got, 0);
  }
}
