/* Asks the driver which GPUs there are, from a child, so that this process can still fork. */
#ifndef WC_DEVICE_PROBE_H
#define WC_DEVICE_PROBE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
  char name[128];
  int32_t device_count, major, minor;
} wc_device_info;

/* False, with the reason, if there is no GPU of that number. */
bool wc_probe_gpu(int32_t device, wc_device_info *info, wc_error *reason);

#endif
