/* Declaring arrays, and handing them to the next call. */
#ifndef WC_TRIAL_DRAW_DECLARE_H
#define WC_TRIAL_DRAW_DECLARE_H

#include "trial/draw/array.h"

/* wc_input and wc_output for any valid shape. A write to the padding between the elements is out of
 * bounds. An array that is not contiguous has a whole copy on the host, however large it is. */
wc_array *wc_shaped_input(wc_test *t, const char *name, wc_type type, wc_shape shape,
                          const wc_domain *domain);
wc_array *wc_shaped_output(wc_test *t, const char *name, wc_type type, wc_shape shape);

/* An input whose values keep within `limits`. */
wc_array *wc_limited_input(wc_test *t, const char *name, wc_type type, wc_shape shape,
                           const wc_limits *limits);

/* Raises the size of the case to the length of the next call's longest input. */
void wc_size_by_inputs(wc_test *t);

/* Begins a call: gives it the arrays declared since the last one, and returns their number. */
size_t wc_take_arrays(wc_test *t, const wc_array *arrays[WC_MAX_CALL_ARRAYS]);
/* How many calls have begun. */
uint64_t wc_call_count(const wc_test *t);

/* An array that is declared for the next call; NULL past the last. */
const wc_array *wc_pending_array(const wc_test *t, size_t index);

#endif
