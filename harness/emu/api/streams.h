/* Putting work on a stream. */
#ifndef EMU_API_STREAMS_H
#define EMU_API_STREAMS_H

#include "emu/api/graphs.h"

/* Queues the task, or adds it to the stream's capture. */
cudaError_t emu_submit(cudaStream_t handle, const emu_task *task);

#endif
