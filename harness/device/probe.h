/* Asks the driver which GPUs there are, from a child, so that this process can still fork. */
#ifndef WC_DEVICE_PROBE_H
#define WC_DEVICE_PROBE_H

#include "base/error.h"
#include "device/backend.h"

/* Fills in the name, the compute capability and the count. False, with the reason, if there is no
 * GPU of that number. */
bool wc_probe_gpu(int32_t device, wc_device_info *info, wc_error *reason);

#endif
