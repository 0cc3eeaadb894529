/* The pass that turns floats into ones that a person would type: -1.3587364e+38 into -1e+20. */
#ifndef WC_SHRINK_SHRINK_FLOATS_H
#define WC_SHRINK_SHRINK_FLOATS_H

#include "shrink/shrinker.h"

void wc_shrink_floats(wc_shrinker *s);

#endif
