#include "emu/api/call.h"

#include "emu/common/findings.h"
#include "emu/core/policy.h"
#include "emu/core/tasks.h"

#include <pthread.h>

emu_api_call emu_call;
int emu_toolkit_version = CUDART_VERSION;

static cudaError_t last_error;
static pthread_t host_thread;
static bool has_host_thread;

void emu_claim_thread(void) {
  host_thread = pthread_self();
  has_host_thread = true;
}

static cudaError_t sticky_error(void) {
  static const cudaError_t errors[] = {
      [EMU_TRAPPED] = cudaErrorLaunchFailure, [EMU_ASSERTED] = cudaErrorAssert};
  return errors[emu_device.fault];
}

cudaError_t emu_begin_call(emu_api_call call) {
  if (EMU_RARE(!has_host_thread)) { /* a static constructor, ahead of emu_open */
    emu_claim_thread();
    emu_choose_policy(0);
  }
  if (!call.needs_device) /* nothing behind it reads emu_call, which may be an outer call's */
    return cudaSuccess;
  if (!pthread_equal(host_thread, pthread_self()))
    emu_report_unsupported(call.site, "CUDA calls from a second host thread");
  if (emu_actor.thread)
    emu_report_unsupported(call.site, "launches and runtime calls in device code");
  if (emu_is_running_tasks())
    return cudaErrorNotPermitted;
  if (emu_device.fault)
    return last_error = sticky_error();
  emu_call = call;
  return cudaSuccess;
}

cudaError_t emu_end_call(cudaError_t result) {
  if (emu_is_running_tasks()) /* on a GPU, a stream's host function has a thread of its own */
    return result;
  if (emu_call.needs_device && emu_device.fault)
    result = sticky_error();
  if (result && result != cudaErrorNotReady)
    last_error = result;
  emu_call = (emu_api_call){0};
  return result;
}

void emu_refuse(const char *what) { emu_report_unsupported(emu_call.site, what); }

cudaError_t emu_exchange_last_error(cudaError_t error) {
  const cudaError_t before = last_error;
  last_error = error;
  return before;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }
cudaError_t cudaGetLastError(void) { return emu_exchange_last_error(cudaSuccess); }
