/* The shapes that a case's numbers give its arrays. */
#ifndef WC_MODEL_SHAPES_H
#define WC_MODEL_SHAPES_H

#include "model/case.h"

/* Reads the extents of the array `index` as base/expression.h says. */
bool wc_evaluate_extents(const wc_model *model, size_t index, const wc_argument *arguments,
                         int64_t extents[WC_MAX_RANK], wc_error *error);

/* Draws the strides of the array `index`, whose extents are set. */
void wc_draw_layout(wc_model_case *c, size_t index);

/* Sets the shape of the array `index` from the arguments before it. False if an extent is negative.
 */
bool wc_find_shape(wc_model_case *c, size_t index);

/* The number of elements in the largest array that depends on a size, or 0 if there is none. It
 * leaves out an array whose extents read another, since those values are not drawn yet. */
uint64_t wc_largest_array(wc_model_case *c);

#endif
