/* Draws that must be members of a range. */
#ifndef WC_TRIAL_DRAW_RANGES_H
#define WC_TRIAL_DRAW_RANGES_H

#include "case/range.h"
#include "trial/draw/draw.h"

/* Like wc_resolve_number, for a range that is not empty and has no negative member. */
uint64_t wc_resolve_among(wc_test *t, const char *name, wc_draw_kind kind, const wc_range *range,
                          uint64_t drawn);

/* Like wc_resolve_scalar. The members of `range` are values of the type. */
wc_scalar wc_resolve_scalar_among(wc_test *t, const char *name, wc_type type, const wc_range *range,
                                  long double drawn);

#endif
