/* The emulated device, as the runtime describes it. */
#ifndef EMU_API_DEVICE_H
#define EMU_API_DEVICE_H

#include "emu/api/errors.h"

EMU_INTERNAL const struct cudaDeviceProp emu_device_properties;

/* Stores a runtime call's result, if there is a place for it. */
cudaError_t emu_answer(int *to, int value);

#endif
