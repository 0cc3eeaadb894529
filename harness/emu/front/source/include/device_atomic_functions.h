/* Part of cuda_runtime.h on the emulator. */
#include "cuda_runtime.h"
