/* The numbers that a setting allows: "768,50257", "1..4096", "0..", "4..512:4" (in steps of 4) or
 * "2^4..2^20" (the powers of two). The items of a list may be ranges, and each number may be an
 * expression. */
#ifndef WC_CASE_RANGE_H
#define WC_CASE_RANGE_H

#include "base/expression.h"

#include <stdint.h>

enum { WC_MAX_INTERVALS = 64 };

typedef struct {
  long double low, high; /* both are members */
  long double step;      /* 0 if every real number between them is one too */
} wc_interval;

typedef struct {
  uint32_t count;
  wc_interval items[WC_MAX_INTERVALS];
} wc_range;

/* An end that the text leaves open is that of `whole`, and so is the step. The range may come out
 * empty. Its numbers are integers if `whole` has a step. */
bool wc_range_parse(const char *text, wc_interval whole, wc_variables variables, wc_range *range,
                    wc_error *error);

/* Whether the text is a list or a range, and so more than one value. */
bool wc_is_range_text(const char *text);

/* Drops the members outside [least, most]. */
void wc_range_clip(wc_range *range, long double least, long double most);
bool wc_range_contains(const wc_range *range, long double x);

/* The rest take a range that is not empty. */
long double wc_range_least(const wc_range *range);
long double wc_range_most(const wc_range *range);
/* The greatest member up to x, or else the least. */
long double wc_range_floor(const wc_range *range, long double x);

/* A member of a range of sizes that takes the place of the size `wanted`, in case `index` of a
 * campaign. The first cases take each item of a list in turn; later ones seldom take a large one.
 */
uint64_t wc_range_pick(const wc_range *range, uint64_t wanted, uint64_t index, uint64_t random);

#endif
