/* The shapes that a case's numbers give its arrays. */
#ifndef WC_MODEL_SHAPES_H
#define WC_MODEL_SHAPES_H

#include "model/case.h"

/* Sets the shape of the array `index` from the arguments before it. False if an extent is negative.
 */
bool wc_find_shape(wc_model_case *c, size_t index);

/* The number of elements in the largest array that depends on a size, or 0 if there is none. It
 * leaves out an array whose extents read another, since those values are not drawn yet. */
uint64_t wc_largest_array(wc_model_case *c);

#endif
