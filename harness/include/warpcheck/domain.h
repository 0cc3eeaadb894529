/* Which values a generated array or scalar may hold. A zeroed domain allows all of the type. */
#ifndef WARPCHECK_DOMAIN_H
#define WARPCHECK_DOMAIN_H

#include "types.h"

typedef enum {
  WC_MARK_NONE,
  WC_MARK_BELOW,  /* `marked` elements are less than `pivot`, if any value of the type is */
  WC_MARK_NONZERO /* `marked` elements are not zero */
} wc_mark;

typedef struct {
  /* If not 0, the finite magnitudes of the whole array add up to at most this. Floats are then
   * whole multiples of 2^scale, and `total` counts those. */
  uint64_t total;
  int32_t scale;
  double largest, smallest; /* floats: limits, if not 0, on finite magnitudes other than zero */
  bool no_nan, no_inf, no_subnormal; /* the subject's traits add to these */
  uint64_t below;                    /* integers: if not 0, values lie in [0, below) */
  uint64_t set_bits;                 /* integers: bits that every value has */
  bool keys;                         /* u64: none is a key that the subject has reserved */
  bool ranked;  /* the values are compared with each other: more are sorted, tied or clustered */
  bool random;  /* always uniform and independent of other arrays, for measuring rates */
  wc_mark mark; /* not to be combined with the limits above */
  uint64_t marked;
  wc_scalar pivot;
} wc_domain;

#endif
