#include "model/tolerance.h"

#include "base/mix.h"
#include "case/bits.h"

#include <math.h>
#include <string.h>

/* The largest relative error of one rounding to the type. */
static double unit_of(wc_type type) { return ldexp(1, -1 - (int)wc_fraction_width(type)); }

/* The same for the products and other intermediate results of a subject that declares a precision
 * below f32, or else 0. Tensor cores cut tf32 off, which is up to twice a rounding. */
static double reduced_unit(const wc_model_case *c) {
  wc_precision precision = c->model->precision;
  if (strcmp(wc_entry_suffix(c->t), "tf32") == 0)
    precision = WC_PRECISION_TF32;
  if (precision == WC_PRECISION_OF_ENTRY)
    return wc_type_size(wc_entry_type(c->t)) == 2 ? unit_of(wc_entry_type(c->t)) : 0;
  if (precision == WC_PRECISION_BF16)
    return unit_of(WC_BF16);
  return precision == WC_PRECISION_F16 || precision == WC_PRECISION_TF32 ? unit_of(WC_F16) : 0;
}

/* The arithmetic is f32 unless both sides have only doubles. */
static bool is_all_double(const wc_model_case *c) {
  bool all = c->model->precision <= WC_PRECISION_OF_ENTRY;
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_type seen = c->model->callbacks.compute ? c->model->parameters[i].model_type : WC_F64;
    if (wc_type_is_float(c->arguments[i].type))
      all &= c->arguments[i].type == WC_F64 && seen == WC_F64;
  }
  return all;
}

/* A sum runs along an extent, or over all the inputs that fall to one output. */
static uint64_t count_terms(const wc_model_case *c) {
  uint64_t extent = 1, inputs = 0, outputs = UINT64_MAX;
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_parameter *p = &c->model->parameters[i];
    for (uint32_t axis = 0; !p->scratch && axis < p->rank; axis++)
      extent = wc_max(extent, c->arguments[i].shape.extents[axis]);
    if (wc_is_array(p) && wc_is_generated(p))
      inputs = wc_max(inputs, c->arrays[i]->n);
    if (wc_is_compared(p) && c->arrays[i]->n && wc_type_is_float(c->arrays[i]->type))
      outputs = wc_min(outputs, c->arrays[i]->n);
  }
  return wc_max(extent, inputs / outputs);
}

/* Adding n equal numbers in sequence can lose n/2 roundings of their sum. The step stops at 1/16,
 * or the bound would accept a zero for a very long sum. */
wc_tolerance wc_tolerance_of(const wc_model_case *c) {
  const wc_type arithmetic = is_all_double(c) ? WC_F64 : WC_F32;
  const double unit = unit_of(arithmetic), reduced = reduced_unit(c);
  const uint64_t terms = count_terms(c);
  return (wc_tolerance){.step = fmin(unit * fmax(16, (double)terms / 2), 0x1p-4) + 2 * reduced,
                        .slack = sqrt(unit),
                        .rounding = 32 * unit + 4 * reduced,
                        .least = wc_to_real(arithmetic, (wc_scalar){wc_least_normal(arithmetic)}),
                        .terms = terms};
}

/* The result may have been rounded to its own type four times, as when it is scaled there. */
double wc_first_bound(const wc_model_case *c, const wc_tolerance *tolerance, wc_type type,
                      double expected) {
  if (!isfinite(expected))
    return 0;
  if (c->model->fixed_tolerance)
    return c->model->atol + c->model->rtol * fabs(expected);
  return fmax(tolerance->step, tolerance->slack) * fabs(expected) +
         4 * fmax(unit_of(type) * fabs(expected), wc_to_real(type, (wc_scalar){1}) / 2) +
         tolerance->least;
}

/* An intermediate result may also underflow in the result's type, and then be scaled by an input.
 */
double wc_absolute_bound(const wc_tolerance *tolerance, wc_type type, double probed, double cap) {
  return tolerance->rounding * fmin(fabs(probed), cap) + wc_to_real(type, (wc_scalar){1}) / 2 * cap;
}

enum { UPWARD, ONES, MAGNITUDES, OUTWARD, FIRST_RANDOM, FIRST_IN_RUNS = WC_PROBES - 10 };

/* The last probes give runs of neighbours one direction, since the errors of a run of equal terms
 * add up. */
static double direction(uint32_t probe, size_t parameter, uint64_t i, double x) {
  if (probe < FIRST_RANDOM)
    return probe == UPWARD ? 1 : copysign(1, x);
  const uint64_t run = probe < FIRST_IN_RUNS ? i : i >> 2 * (probe - FIRST_IN_RUNS + 1);
  return wc_mix(run + wc_mix((uint64_t)probe * WC_MAX_PARAMETERS + parameter)) & 1 ? 1 : -1;
}

/* The values to which a probe may move the array's. A model may rely on a declared range. */
static void find_room(const wc_array *array, double *low, double *high) {
  const wc_limits *limits = &(array->input ? array : array->sharing)->recipe.limits;
  *high = wc_to_real(array->type,
                     limits->binding ? limits->high : (wc_scalar){wc_infinity(array->type) - 1});
  *low = limits->binding ? wc_to_real(array->type, limits->low) : -*high;
}

double wc_apply_probe(const wc_model_case *c, const wc_tolerance *tolerance, uint32_t probe,
                      wc_reference_run *run) {
  double largest = 4; /* a constant of a formula may be this large, whatever the inputs are */
  for (size_t index = 0; index < c->model->count; index++) {
    const wc_parameter *p = &c->model->parameters[index];
    const wc_type type = run->arguments[index].type;
    void *data = run->arguments[index].data;
    if (!wc_is_array(p) || !wc_is_generated(p) || !wc_type_is_float(type))
      continue;
    const double step = fmax(tolerance->step, 2 * unit_of(type)); /* or nothing would move */
    double low = 0, high = 0;
    find_room(c->arrays[index], &low, &high);
    for (uint64_t i = 0; i < c->arrays[index]->n; i++) {
      const double x = wc_to_real(type, wc_element(type, data, i));
      if (!isfinite(x))
        continue;
      largest = fmax(largest, fabs(x));
      const double moved = probe == ONES ? 1
                           : probe == MAGNITUDES
                               ? fabs(x)
                               : x + direction(probe, index, i, x) * step * fabs(x);
      wc_set_element(type, data, i, wc_from_real(type, fmin(fmax(moved, low), high)));
    }
  }
  return probe == ONES || probe == MAGNITUDES ? largest : 0;
}
