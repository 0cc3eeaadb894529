/* Stream capture, as the other runtime calls meet it. */
#ifndef EMU_API_GRAPHS_H
#define EMU_API_GRAPHS_H

#include "emu/api/handles.h"

cudaError_t emu_capture_task(cudaStream_t stream, const emu_task *task);
cudaError_t emu_capture_record(cudaStream_t stream, cudaEvent_t event);
cudaError_t emu_capture_wait(cudaStream_t stream, cudaEvent_t event);
/* The graph is to own an allocation that was made during its capture. */
cudaError_t emu_capture_allocation(cudaStream_t stream, void *pointer, size_t bytes, emu_site site);

/* Each returns the error, if any, of something that a capture forbids, and spoils that capture. */
cudaError_t emu_check_unsafe_call(bool even_if_relaxed);
cudaError_t emu_check_legacy_use(void);
cudaError_t emu_check_not_captured(cudaStream_t stream);

#endif
