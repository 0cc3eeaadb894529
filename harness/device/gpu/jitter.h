/* What a jittered subject's kernels read, and the backend sets before each call. */
#ifndef WC_DEVICE_GPU_JITTER_H
#define WC_DEVICE_GPU_JITTER_H

#include <stdint.h>

/* Each module of a jittered subject has a wc_jitter_settings of this name in global memory. */
#define WC_JITTER_VARIABLE "wc_jitter"

/* The PTX in subject/jitter_ptx.c loads the first four words together, and then the last four. */
typedef struct {
  uint32_t seed;
  uint32_t odds;        /* of a sleep at each place, out of 2^32 */
  uint32_t thread_mask; /* threads whose indices agree in these bits draw the same sleeps */
  uint32_t unused;
  uint32_t longest;     /* sleep, in nanoseconds */
  uint32_t start, span; /* nothing sleeps once the GPU's timer is `span` nanoseconds past `start` */
  uint32_t also_unused;
} wc_jitter_settings;

#endif
