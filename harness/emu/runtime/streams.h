/* What the CUDA runtime calls share: errors, streams, and capture into graphs. */
#ifndef WC_EMU_STREAMS_H
#define WC_EMU_STREAMS_H

#include "emu/front/source/include/emu_calls.h"
#include "emu/runtime/tasks.h"

struct CUevent_st {
  bool open, timed, recorded;
  uint64_t epoch; /* of the clock; in any later one the event has happened */
  wc_clock clock;
  uint64_t capture; /* the number of the capture that recorded it, or 0 */
  const void *node;
  struct CUevent_st *next;
};

/* Keeps an error for cudaGetLastError, and returns it. */
cudaError_t wc_fail(cudaError_t error);
/* Reports a runtime call from device code or from a second host thread. */
void wc_require_host(const void *pc);
void wc_claim_thread(void);

/* The stream that a handle stands for, or NULL. */
cudaStream_t wc_find_stream(cudaStream_t handle);
cudaStream_t wc_new_stream(bool blocking);
void wc_close_stream(cudaStream_t stream);
/* Queues the task, or adds it to the stream's capture. */
cudaError_t wc_submit(cudaStream_t handle, const wc_task *task);

cudaError_t wc_capture_task(cudaStream_t stream, const wc_task *task);
cudaError_t wc_capture_record(cudaStream_t stream, cudaEvent_t event);
cudaError_t wc_capture_wait(cudaStream_t stream, cudaEvent_t event);
/* The graph is to own an allocation that was made during its capture. */
cudaError_t wc_capture_allocation(cudaStream_t stream, void *pointer, size_t bytes, const void *pc);
/* Each returns the error, if any, of something that a capture forbids, and spoils that capture. */
cudaError_t wc_check_unsafe_call(bool even_if_relaxed);
cudaError_t wc_check_legacy_use(void);
cudaError_t wc_check_not_captured(cudaStream_t stream);

#endif
