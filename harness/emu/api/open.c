/* Starting and starting again: the functions of emu.h, and cudaDeviceReset. */
#include "emu/api/allocator.h"
#include "emu/api/capture.h"
#include "emu/api/device.h"
#include "emu/api/functions.h"
#include "emu/api/peers.h"
#include "emu/api/symbols.h"
#include "emu/common/strictness.h"
#include "emu/core/threads.h"

bool emu_open(const emu_settings *settings) {
  static wc_work unread;
  emu_config = *settings;
  emu_config.work = settings->work ? settings->work : &unread;
  emu_choose_policy(0);
  const cudaError_t error = emu_check_device(settings->device);
  emu_exchange_last_error(error);
  return !error;
}

void emu_begin_schedule(uint64_t seed, uint8_t poison) {
  emu_wait_for_device();
  emu_fault_device(EMU_NO_FAULT);
  emu_choose_policy(seed);
  emu_running.poison = poison;
  emu_reset_clock();
  emu_forget_waived();
}

void emu_set_multiprocessors(uint32_t count) {
  emu_wait_for_device();
  emu_device.processors = count ?: 1;
}

void emu_reset_function_attributes(void) {
  emu_wait_for_device();
  emu_forget_function_attributes();
}

static cudaError_t reset(void) {
  const cudaError_t error =
      emu_is_running_tasks() ? cudaErrorNotPermitted : emu_check_unsafe_call(true);
  if (error)
    return error;
  emu_reset_function_attributes();
  emu_fault_device(EMU_NO_FAULT);
  emu_close_handles();
  emu_discard_all();
  emu_restore_variables();
  emu_reset_limits();
  emu_forget_peers();
  emu_exchange_last_error(cudaSuccess);
  return cudaSuccess;
}

EMU_HOST_API(cudaDeviceReset, (void), reset())
EMU_HOST_API(cudaThreadExit, (void), reset())
