/* Putting work on a stream, and asking whether it is done. */
#ifndef EMU_API_STREAMS_H
#define EMU_API_STREAMS_H

#include "emu/api/capture.h"

/* Replaces a handle by its stream, if that can take work now. */
cudaError_t emu_use_stream(cudaStream_t *stream);
/* Queues the task, or adds it to the stream's capture. */
cudaError_t emu_submit(cudaStream_t handle, const emu_task *task);
/* The answer to a query about the work up to `goal`. */
cudaError_t emu_poll(const emu_clock *goal);

#endif
