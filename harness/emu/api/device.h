/* The emulated device, as the runtime describes it. */
#ifndef EMU_API_DEVICE_H
#define EMU_API_DEVICE_H

#include "emu/api/call.h"

cudaError_t emu_check_device(int device);
/* Of the calling thread. */
int emu_current_device(void);
/* Whose streams and memory that thread uses; below EMU_DEVICES. Only a whole program has a second
 * set. Any other caller has its memory on one device, and can name the others but not use them. */
uint32_t emu_device_slot(void);
/* The slot of a valid device. */
uint32_t emu_slot_of(int device);
/* The number that the caller knows such a device by. */
int emu_device_of_slot(uint32_t slot);
/* Puts the device's flags and limits back to their defaults. */
void emu_reset_limits(void);

#endif
