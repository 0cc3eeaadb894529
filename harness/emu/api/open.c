/* The functions of emu.h. */
#include "emu/api/errors.h"
#include "emu/common/sink.h"
#include "emu/core/tasks.h"
#include "emu/core/threads.h"

bool emu_open(const emu_settings *settings) {
  emu_config = *settings;
  emu_claim_thread();
  emu_choose_policy(0);
  return cudaSetDevice(settings->device) == cudaSuccess;
}

void emu_begin_schedule(uint64_t seed, uint8_t poison) {
  emu_wait_for_device();
  emu_choose_policy(seed);
  emu_running.poison = poison;
  emu_reset_clock();
}
