/* The emulated device, as the runtime describes it. */
#ifndef EMU_API_DEVICE_H
#define EMU_API_DEVICE_H

#include "emu/api/call.h"

cudaError_t emu_check_device(int device);
int emu_current_device(void);
/* Puts the device's flags and limits back to their defaults. */
void emu_reset_limits(void);

#endif
