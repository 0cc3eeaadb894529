/* How far a float may lie from the model's, when no tolerance is set. docs/models.md derives it.
 *
 * A right kernel's rounding errors act like small changes of its inputs. So an element may be off
 * by twice what such changes do to the model's result, which is measured by running the model on
 * them. Its bound is the sum of three parts:
 *
 *   relative     a few roundings of the result, and the error of a long sum of one sign
 *   sensitivity  twice the largest change under a probe that moves each input by `step` of its size
 *   absolute     the rounding of an intermediate result that later cancels, as 1 + tanh(x) does;
 *                probes on ones and on magnitudes say how large such a one may be */
#ifndef WC_MODEL_TOLERANCE_H
#define WC_MODEL_TOLERANCE_H

#include "model/reference.h"

typedef struct {
  double step;     /* the relative error of the longest sum, in the worst order */
  double slack;    /* the least relative bound, for approximate functions such as __expf */
  double rounding; /* the relative error of a short chain of operations */
  double least;    /* the least normal number of the arithmetic, below which it may flush to 0 */
  uint64_t terms;  /* how many numbers a sum may have */
} wc_tolerance;

wc_tolerance wc_tolerance_of(const wc_model_case *c);

/* The part of the bound that needs no probe, or all of a fixed tolerance. */
double wc_first_bound(const wc_model_case *c, const wc_tolerance *tolerance, wc_type type,
                      double expected);

/* The absolute part, from the element's value under a probe and the `cap` that the probe gave. */
double wc_absolute_bound(const wc_tolerance *tolerance, wc_type type, double probed, double cap);

enum { WC_PROBES = 34 };

/* Changes the float inputs of a prepared run, within their limits. For a probe that measures the
 * absolute part, it returns the largest intermediate result to believe in; otherwise 0. */
double wc_apply_probe(const wc_model_case *c, const wc_tolerance *tolerance, uint32_t probe,
                      wc_reference_run *run);

#endif
