/* Running the side that is trusted: the model on the host, or the kernel that serves as one. */
#ifndef WC_MODEL_REFERENCE_H
#define WC_MODEL_REFERENCE_H

#include "model/case.h"

/* One run. Its arrays are on the host, and last until the next run is prepared. */
typedef struct {
  wc_argument arguments[WC_MAX_PARAMETERS];
} wc_reference_run;

/* Gives the run the values that the subject got, in the reference's types. The caller may change
 * them. With `at_start`, a model's access before an array faults; otherwise one past its end. */
void wc_prepare_reference(const wc_model_case *c, bool at_start, wc_reference_run *run);

/* Leaves the results in the run's outputs. */
void wc_run_reference(const wc_model_case *c, const wc_reference_run *run);

/* Ends the test as the user's error if the model is at fault: if it reaches outside
 * an array on the side that `at_start` guards, or its results depend on an output's poison.
 * `expected` holds the compared outputs of its first run. The second, `run`, then differs from it
 * only in the elements that the model leaves alone. If the subject `agrees`, the model may also
 * leave some bits of an integer alone, as in the last word of a mask. */
void wc_check_reference(const wc_model_case *c, bool at_start, bool agrees,
                        const void *const *expected, wc_reference_run *run);

/* `value`, which has the type `from`, as the nearest value of the type `to`. */
static inline wc_scalar wc_convert(wc_type from, wc_type to, wc_scalar value) {
  return from == to ? value : wc_from_real(to, wc_to_real(from, value));
}

#endif
