/* Kernel launches, for either front end. */
#ifndef EMU_API_LAUNCH_H
#define EMU_API_LAUNCH_H

#include "emu/api/functions.h"

typedef struct {
  uint32_t x, y, z;
} emu_dim3;

/* The layout of cudaLaunchConfig_t. */
typedef struct {
  emu_dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  const cudaLaunchAttribute *attributes;
  unsigned attribute_count;
} emu_launch_config;

/* What <<<>>> holds, and where it stands. It waits on a stack while the launch's arguments are
 * evaluated, since they may launch kernels themselves. The pop fails if nothing waits. */
void emu_push_launch(const emu_launch_config *config, emu_site site);
bool emu_pop_launch(emu_launch_config *config, emu_site *site);

/* Within a runtime call: checks a launch, and queues it with a copy of the packed arguments. */
cudaError_t emu_launch(const emu_function *function, const emu_launch_config *config,
                       const void *packed);

/* CUDA 13 gives one error for nearly every bad launch, so the emulator also keeps the reason. */
typedef struct {
  cudaError_t error; /* cudaSuccess if no launch was refused */
  char text[256];
} emu_refused_launch;

/* Returns and forgets the latest launch of this thread that was refused for its shape. */
emu_refused_launch emu_take_refused_launch(void);

#endif
