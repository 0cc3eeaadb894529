/* The subject's own allocations on a GPU. The backend table describes the last four functions. */
#ifndef WC_DEVICE_GPU_HEAP_H
#define WC_DEVICE_GPU_HEAP_H

#include "device/gpu/shim.h"

/* A process has one heap. */
const wc_gpu_heap *wc_heap_open(const wc_backend *backend, void (*report)(const wc_finding *));

void wc_heap_poison(uint8_t byte);
void wc_heap_fail(uint64_t nth);
bool wc_heap_has_failed(void);
int64_t wc_heap_balance(void);

#endif
