/* An experiment on the emulator that shows whether a result depends on a shuffle from a lane that
 * takes no part. Such shuffles are numbered from 1 by their place in the code, in the order in
 * which they first run. Zeroed, it changes nothing. */
#ifndef WC_BASE_ABSENT_LANES_H
#define WC_BASE_ABSENT_LANES_H

#include <stdint.h>

enum { WC_MAX_ABSENT_SHUFFLES = 255 }; /* later ones share this number */

typedef struct {
  uint8_t filled; /* The shuffles up to this number read `byte` from an absent lane. */
  uint8_t byte;
  uint8_t reported; /* The shuffle of this number is a finding. */
} wc_absent_lanes;

#endif
