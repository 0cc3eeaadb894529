#include "emu/api/call.h"

#include "emu/common/findings.h"
#include "emu/core/policy.h"
#include "emu/core/tasks.h"

emu_api_call emu_call;
uint64_t emu_call_count;
int emu_toolkit_version = CUDART_VERSION;

static _Thread_local cudaError_t last_error;
static uint32_t depth; /* of calls: a stream's host function may make one inside a wait */

static cudaError_t sticky_error(void) {
  static const cudaError_t errors[] = {
      [EMU_TRAPPED] = cudaErrorLaunchFailure, [EMU_ASSERTED] = cudaErrorAssert};
  return errors[emu_device.fault];
}

cudaError_t emu_begin_call(emu_api_call call) {
  emu_lock();
  if (EMU_RARE(!emu_policy.window)) /* a static constructor, ahead of emu_open */
    emu_choose_policy(0);
  if (call.needs_device && emu_actor.thread)
    emu_report_unsupported(call.site, "launches and runtime calls in device code");
  cudaError_t error = cudaSuccess;
  if (call.needs_device && emu_is_running_tasks())
    error = cudaErrorNotPermitted;
  else if (call.needs_device && emu_device.fault)
    error = last_error = sticky_error();
  else if (!depth++) {
    emu_call = call;
    emu_call_count++;
  }
  if (error)
    emu_unlock();
  return error;
}

cudaError_t emu_end_call(cudaError_t result) {
  /* On a GPU, a stream's host function has a thread of its own, and so its own last error. */
  if (depth == 1 && !emu_is_running_tasks()) {
    if (emu_call.needs_device && emu_device.fault)
      result = sticky_error();
    if (result && result != cudaErrorNotReady)
      last_error = result;
    if (emu_config.after_call)
      emu_config.after_call(emu_call.name, emu_call.site, (int)result);
  }
  if (!--depth)
    emu_call = (emu_api_call){0};
  emu_unlock();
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
