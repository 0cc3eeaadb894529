/* A recipe stands for an array of any length: each element is a function of the recipe, its index
 * and 64 Philox bits, so any part can be made again on the host or on the GPU. */
#ifndef WC_CASE_RECIPE_H
#define WC_CASE_RECIPE_H

#include <warpcheck/domain.h>

/* Name and weight, simplest first. Case files of very large arrays store only a name and a seed, so
 * a pattern never changes: add a new one instead. */
#define WC_PATTERNS(X)                                                                             \
  X(ZEROS, "zeros", 1)                                                                             \
  X(ONES, "ones", 2)                                                                               \
  X(ASCENDING, "ascending", 3)                                                                     \
  X(DESCENDING, "descending", 2)                                                                   \
  X(MOD4, "mod4", 1)                                                                               \
  X(EQUAL, "equal", 2)                                                                             \
  X(ONES_TWOS, "ones-twos", 1)                                                                     \
  X(IMPULSE, "impulse", 2)                                                                         \
  X(SPARSE, "sparse", 2)                                                                           \
  X(SMALL, "small", 4)                                                                             \
  X(UNIFORM, "uniform", 10)                                                                        \
  X(FEW, "few", 2)                                                                                 \
  X(RUNS, "runs", 2)                                                                               \
  X(PERIODIC, "periodic", 1)                                                                       \
  X(NORMAL, "normal", 3)                                                                           \
  X(HALF_NORMAL, "half-normal", 1)                                                                 \
  X(WIDE_NORMAL, "wide-normal", 1)                                                                 \
  X(HUGE_UNIFORM, "huge-uniform", 1)                                                               \
  X(CAUCHY, "cauchy", 1)                                                                           \
  X(NOISY_BITS, "noisy-zeros-ones", 1)                                                             \
  X(CLUSTER, "cluster", 2)                                                                         \
  X(BUCKET_KILLER, "bucket-killer", 2)                                                             \
  X(BITS, "bits", 3)                                                                               \
  X(EXTREMES, "extremes", 3)                                                                       \
  X(MOSTLY_NAN, "mostly-nan", 1)                                                                   \
  X(NEGATED, "negated", 0)

#define WC_PATTERN_ENUMERATOR(id, name, weight) WC_PATTERN_##id,
typedef enum { WC_PATTERNS(WC_PATTERN_ENUMERATOR) WC_PATTERN_COUNT } wc_pattern;

/* Where the marked elements lie. */
typedef enum { WC_MARKS_SCATTERED, WC_MARKS_FIRST, WC_MARKS_LAST } wc_marks;

/* How values lie within their limits. */
typedef enum {
  WC_SPREAD_NATURAL, /* The pattern's own values stay if they are allowed. */
  WC_SPREAD_WHOLE,   /* They are scattered over the whole range. */
  WC_SPREAD_NARROW   /* Floats crowd around one value, so that their differences cancel. */
} wc_spread;

enum { WC_MAX_LISTED = 16 };

/* The range or the list of an array's values. Zeroed, it limits nothing. */
typedef struct {
  bool apply;
  bool binding; /* values that a case gives must obey them too */
  wc_spread spread;
  wc_scalar low, high;
  uint64_t step;  /* of integers */
  uint32_t count; /* if not 0, only the values in `list` are allowed */
  wc_scalar list[WC_MAX_LISTED];
} wc_limits;

typedef struct wc_recipe {
  wc_type type;
  wc_pattern pattern;
  wc_marks marks;
  uint64_t n, seed;
  uint64_t special_odds; /* an element is replaced by an extreme value with these odds in 2^64 */
  wc_domain domain;
  wc_limits limits;
  /* Derived by wc_recipe_finish. */
  uint64_t magnitude_mask, stride_mask, salt;
  double unit;
} wc_recipe;

void wc_recipe_finish(wc_recipe *recipe);

/* Writes elements [first, first + count) to `out`. */
void wc_recipe_make(const wc_recipe *recipe, uint64_t first, uint64_t count, void *out);

#endif
