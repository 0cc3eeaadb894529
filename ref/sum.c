#include "sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the totals need 11 more bits than a double has");

static double lowest_bit(double magnitude) {
  uint64_t bits;
  memcpy(&bits, &magnitude, sizeof bits);
  if (bits << 12 == 0) /* a power of two */
    return magnitude;
  bits &= bits - 1;
  double without;
  memcpy(&without, &bits, sizeof without);
  return magnitude - without;
}

void wck_ref_sum_add(wck_ref_sum *sum, double term) {
  if (!isfinite(term)) {
    sum->nan |= isnan(term) != 0;
    sum->plus_infinity |= term > 0;
    sum->minus_infinity |= term < 0;
  } else if (term != 0) {
    const double grain = lowest_bit(fabs(term));
    *(term > 0 ? &sum->positive : &sum->negative) += fabs(term);
    if (sum->terms++ == 0 || grain < sum->grain)
      sum->grain = grain;
  }
}

void wck_ref_sum_merge(wck_ref_sum *sum, const wck_ref_sum *more) {
  if (more->terms && (sum->terms == 0 || more->grain < sum->grain))
    sum->grain = more->grain;
  sum->positive += more->positive;
  sum->negative += more->negative;
  sum->terms += more->terms;
  sum->nan |= more->nan;
  sum->plus_infinity |= more->plus_infinity;
  sum->minus_infinity |= more->minus_infinity;
}

long double wck_ref_sum_value(const wck_ref_sum *sum) {
  if (sum->nan || (sum->plus_infinity && sum->minus_infinity))
    return NAN;
  if (sum->plus_infinity || sum->minus_infinity)
    return sum->plus_infinity ? INFINITY : -INFINITY;
  return sum->positive - sum->negative;
}

long double wck_ref_sum_tolerance(const wck_ref_sum *sum, int32_t digits) {
  const long double steps = (long double)(UINT64_C(1) << digits);
  /* Every partial sum is a multiple of the grain between -negative and positive. */
  const bool exact = sum->positive <= steps * sum->grain && sum->negative <= steps * sum->grain;
  if (exact || !isfinite(wck_ref_sum_value(sum)))
    return 0;
  /* Any order of k terms errs by at most (k - 1) * 2^-digits of their magnitudes (Jeannerod and
   * Rump, 2013). The last factor covers the rounding of the totals here. */
  return (long double)(sum->terms - 1) / steps * (sum->positive + sum->negative) * (1 + 0x1p-9L);
}

bool wck_ref_sum_allows(const wck_ref_sum *sum, int32_t digits, double result) {
  const long double value = wck_ref_sum_value(sum);
  if (isnan(value))
    return isnan(result);
  return result == value || fabsl(result - value) <= wck_ref_sum_tolerance(sum, digits);
}
