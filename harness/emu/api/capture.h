/* Stream capture, as the other runtime calls meet it. */
#ifndef EMU_API_CAPTURE_H
#define EMU_API_CAPTURE_H

#include "emu/api/allocator.h"
#include "emu/api/handles.h"

cudaError_t emu_capture_task(cudaStream_t stream, const emu_task *task);
cudaError_t emu_capture_record(cudaStream_t stream, cudaEvent_t event);
cudaError_t emu_capture_wait(cudaStream_t stream, cudaEvent_t event);
/* The graph is to own an allocation that was made during its capture. */
cudaError_t emu_capture_allocation(cudaStream_t stream, emu_allocation *allocation);

/* Each returns the error, if any, of something that a capture forbids, and spoils that capture. */
cudaError_t emu_check_unsafe_call(bool even_if_relaxed);
cudaError_t emu_check_legacy_use(void);
cudaError_t emu_check_not_captured(cudaStream_t stream);
cudaError_t emu_check_event_not_captured(cudaEvent_t event);
/* Returns `error`, which has also spoiled the stream's capture if there is one. */
cudaError_t emu_spoil_capture_of(cudaStream_t stream, cudaError_t error);

#endif
