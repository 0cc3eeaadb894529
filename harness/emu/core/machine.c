#include "emu/core/machine.h"

emu_running_state emu_running;
