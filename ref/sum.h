/* What the sum of some numbers may come to when they are added in any order. A zeroed struct is the
 * empty sum. `digits` is the precision of the additions: FLT_MANT_DIG or DBL_MANT_DIG. */
#ifndef WCK_REF_SUM_H
#define WCK_REF_SUM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  long double positive, negative; /* the magnitudes of the finite terms of each sign, added up */
  double grain;                   /* the largest power of two that divides every term */
  uint64_t terms;                 /* finite and not zero */
  bool nan, plus_infinity, minus_infinity;
} wck_ref_sum;

void wck_ref_sum_add(wck_ref_sum *sum, double term);
void wck_ref_sum_merge(wck_ref_sum *sum, const wck_ref_sum *more);

long double wck_ref_sum_value(const wck_ref_sum *sum);

/* How far a result may lie from the value: 0 if every order is exact. */
long double wck_ref_sum_tolerance(const wck_ref_sum *sum, int32_t digits);

bool wck_ref_sum_allows(const wck_ref_sum *sum, int32_t digits, double result);

#endif
