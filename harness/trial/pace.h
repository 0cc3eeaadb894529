/* How long the calls of one entry have taken in a campaign. All its workers share this. */
#ifndef WC_TRIAL_PACE_H
#define WC_TRIAL_PACE_H

#include "case/tally.h"

#include <stdatomic.h>

typedef struct {
  _Atomic double seconds[WC_SIZE_CLASSES]; /* the longest call that ended, for each class of size */
  _Atomic uint64_t
      too_slow_from; /* 1 more than the least size that was too slow, or 0 if none was */
} wc_pace;

#endif
