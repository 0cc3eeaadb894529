/* The entry and the exit that every runtime call shares.
 *
 * A call is defined by one of the macros below, as an expression that gives its result. The code
 * behind that expression only returns errors, and finds the caller's line in `emu_call`. */
#ifndef EMU_API_CALL_H
#define EMU_API_CALL_H

#include "emu/api/include/emu_calls.h"
#include "emu/common/basics.h"

typedef struct {
  const char *name;
  emu_site site;
  bool per_thread;   /* stream 0 means cudaStreamPerThread, as under --default-stream per-thread */
  bool needs_device; /* so it fails after a trap, and in a stream's host function */
} emu_api_call;

/* The call in progress; zeroed between calls. Its thread holds the emulator's lock. */
EMU_INTERNAL emu_api_call emu_call;

EMU_INTERNAL uint64_t emu_call_count; /* of the calls so far, without those that a call makes */

/* The toolkit that compiled the caller, in the form of CUDART_VERSION. */
EMU_INTERNAL int emu_toolkit_version;

/* If the first returns an error, the call ends there. Else the second must follow. */
cudaError_t emu_begin_call(emu_api_call call);
cudaError_t emu_end_call(cudaError_t result);

#define EMU_CALL(name, per_thread, needs_device, result)                                           \
  (emu_begin_call((emu_api_call){name, EMU_CALLER(), per_thread, needs_device})                    \
       ?: emu_end_call(result))

#define EMU_DEFINE_CALL(symbol, name, per_thread, needs_device, parameters, result)                \
  EMU_EXPORT cudaError_t symbol parameters;                                                        \
  cudaError_t symbol parameters { return EMU_CALL(name, per_thread, needs_device, result); }

#define EMU_API(name, parameters, result)                                                          \
  EMU_DEFINE_CALL(name, #name, false, true, parameters, result)
/* A call that works whatever state the device is in. */
#define EMU_HOST_API(name, parameters, result)                                                     \
  EMU_DEFINE_CALL(name, #name, false, false, parameters, result)
/* A call that has a second symbol, which ends in `suffix`, for per-thread default streams. */
#define EMU_STREAM_API(name, suffix, parameters, result)                                           \
  EMU_API(name, parameters, result)                                                                \
  EMU_DEFINE_CALL(name##suffix, #name, true, true, parameters, result)

/* Stores one of a call's results. A null pointer is an invalid value. */
#define EMU_ANSWER(to, value) (emu_require(to) ?: (*(to) = (value), (cudaError_t)cudaSuccess))

static inline cudaError_t emu_require(bool valid) {
  return valid ? cudaSuccess : cudaErrorInvalidValue;
}

/* Gives up on the call in progress: "the emulator lacks `what`". */
_Noreturn void emu_refuse(const char *what);

/* Sets the error that cudaGetLastError gives next, and returns the one before. */
cudaError_t emu_exchange_last_error(cudaError_t error);

#endif
