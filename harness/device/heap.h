/* The subject's own device allocations: guarded, poisoned, counted, and made to fail on demand.
 * Settings and counts are the calling thread's, since each slot has a case of its own. */
#ifndef WC_DEVICE_HEAP_H
#define WC_DEVICE_HEAP_H

#include "device/backend.h"

/* The hooks to open `backend` with. A process has one heap. */
wc_backend_hooks wc_heap_hooks(const wc_backend *backend, void (*report)(const wc_finding *));

void wc_heap_poison(uint8_t byte);

/* Makes the `nth` allocation from now fail, counting from 1; 0 makes none. */
void wc_heap_fail(uint64_t nth);
bool wc_heap_has_failed(void);

/* Bytes allocated less bytes freed. */
int64_t wc_heap_balance(void);

#endif
