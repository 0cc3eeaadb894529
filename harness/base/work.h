/* The work that the emulator has done for a call. The supervisor reads it from another process
 * while the call runs, to tell a slow call from one that will never end. */
#ifndef WC_BASE_WORK_H
#define WC_BASE_WORK_H

#include <stdint.h>

typedef struct {
  volatile uint64_t launches;
  volatile uint64_t exits;            /* how often threads have ended */
  volatile uint64_t steps_since_exit; /* an access or a sync is one step */
} wc_work;

#endif
