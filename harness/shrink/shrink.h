/* Making a failing case smaller while it keeps failing in the same way. The shrinker edits named
 * values and arrays, so a new pair needs none of its own. */
#ifndef WC_SHRINK_SHRINK_H
#define WC_SHRINK_SHRINK_H

#include "shrink/shrinker.h"

void wc_shrink(wc_shrinker *s);

#endif
