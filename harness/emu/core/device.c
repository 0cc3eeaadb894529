#include "emu/core/device.h"

emu_device_state emu_device = {
    .processors = 4, .stack_bytes = EMU_DEFAULT_STACK, .heap_bytes = EMU_DEFAULT_HEAP};
