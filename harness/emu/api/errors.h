/* The runtime's error state, and the calls that it cannot take. */
#ifndef EMU_API_ERRORS_H
#define EMU_API_ERRORS_H

#include "emu/api/include/emu_calls.h"
#include "emu/common/basics.h"

/* Keeps an error for cudaGetLastError, and returns it. */
cudaError_t emu_fail(cudaError_t error);

/* Gives up on a runtime call from device code, or from a second host thread. */
void emu_require_host(emu_site site);
void emu_claim_thread(void);

#endif
