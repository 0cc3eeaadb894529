/* Drawing an array's values. */
#ifndef WC_TRIAL_DRAW_VALUES_H
#define WC_TRIAL_DRAW_VALUES_H

#include "trial/draw/array.h"

/* Fills in the recipe of an array that has its name, type, length and limits, and its data unless
 * it is large. Values that the case gives take the place of the recipe's. */
void wc_draw_values(wc_test *t, wc_array *array, const wc_domain *domain);

#endif
