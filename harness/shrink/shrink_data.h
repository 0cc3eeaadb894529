/* The pass that deletes and simplifies the values in a case's arrays. */
#ifndef WC_SHRINK_SHRINK_DATA_H
#define WC_SHRINK_SHRINK_DATA_H

#include "shrink/shrinker.h"

void wc_shrink_data(wc_shrinker *s);

#endif
