/* Learning which of its pair's options a subject accepts, such as a filter's geometries. */
#ifndef WC_CAMPAIGN_LEARN_H
#define WC_CAMPAIGN_LEARN_H

#include "trial/plan.h"

/* Sets each entry's options. The probes use no seed and no shard, so every run of one subject
 * learns the same. They run in a process of their own and give no verdict. */
void wc_learn_options(wc_plan *plan);

#endif
