/* What can change about the emulated device while a program runs. */
#ifndef EMU_CORE_DEVICE_H
#define EMU_CORE_DEVICE_H

#include "emu/common/basics.h"

/* CUDA's defaults. */
enum { EMU_DEFAULT_STACK = 1024, EMU_DEFAULT_HEAP = 8 << 20 };

typedef enum { EMU_NO_FAULT, EMU_TRAPPED, EMU_ASSERTED } emu_device_fault;

typedef struct {
  uint32_t processors;
  size_t stack_bytes; /* cudaLimitStackSize */
  size_t heap_bytes;  /* cudaLimitMallocHeapSize */
  emu_device_fault fault;
} emu_device_state;

EMU_INTERNAL emu_device_state emu_device;

#endif
