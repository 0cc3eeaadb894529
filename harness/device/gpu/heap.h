/* The subject's own allocations on a GPU. The backend table describes the last four functions. */
#ifndef WC_DEVICE_GPU_HEAP_H
#define WC_DEVICE_GPU_HEAP_H

#include "device/gpu/shim.h"

/* A mark is a point in a stream: a CUDA event. */
typedef struct {
  wc_cuda_error (*record)(wc_stream stream, void **mark);
  bool (*is_reached)(void *mark);
  void (*wait_and_destroy)(void *mark);
} wc_stream_marks;

/* A process has one heap. */
const wc_gpu_heap *wc_heap_open(const wc_backend *backend, const wc_stream_marks *marks,
                                void (*report)(const wc_finding *));

/* Checks and recycles what this thread has freed in stream order, as far as the streams have come.
 * The backend calls it after each wait of the harness. */
void wc_heap_reclaim(void);

void wc_heap_poison(uint8_t byte);
void wc_heap_fail(uint64_t nth);
bool wc_heap_has_failed(void);
int64_t wc_heap_balance(void);

#endif
