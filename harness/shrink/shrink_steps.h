/* The passes for a history, which is a case made of several steps on one object. */
#ifndef WC_SHRINK_SHRINK_STEPS_H
#define WC_SHRINK_SHRINK_STEPS_H

#include "shrink/shrinker.h"

/* Deletes steps. */
void wc_shrink_steps(wc_shrinker *s);

/* Gives smaller values to the keys that the steps share. */
void wc_shrink_keys(wc_shrinker *s);

#endif
