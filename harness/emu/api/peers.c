/* The runtime calls that involve two devices. */
#include "emu/api/peers.h"

#include "emu/api/allocator.h"
#include "emu/api/device.h"
#include "emu/api/transfers.h"
#include "emu/common/sink.h"
#include "emu/core/tasks.h"

static bool can_access(int device, int peer) { return emu_config.whole_program && device != peer; }

static cudaError_t set_access(int peer, bool enabled) {
  if (emu_check_device(peer) || !can_access(emu_current_device(), peer))
    return cudaErrorInvalidDevice;
  bool *own = &emu_peer_access[peer][emu_device_slot()];
  if (*own == enabled)
    return enabled ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
  if (!enabled) /* queued kernels were launched with the access */
    emu_run_pending();
  *own = enabled;
  return cudaSuccess;
}

void emu_forget_peers(void) {
  for (uint32_t peer = 0; peer < EMU_DEVICES; peer++)
    emu_peer_access[peer][emu_device_slot()] = false;
}

/* The plain form takes its turn with all the work of both devices. */
static cudaError_t copy(void *to, int to_device, const void *from, int from_device, size_t bytes,
                        cudaStream_t stream, bool synchronous) {
  cudaError_t error = emu_check_device(to_device) ?: emu_check_device(from_device);
  if (error)
    return error;
  if (synchronous)
    emu_wait_for_device();
  error = emu_copy(to, from, bytes, cudaMemcpyDeviceToDevice, stream, synchronous);
  if (synchronous)
    emu_wait_for_device();
  return error;
}

EMU_HOST_API(cudaDeviceCanAccessPeer, (int *can, int device, int peer),
             emu_check_device(device) ?: emu_check_device(peer) ?: EMU_ANSWER(can, can_access(device, peer)))
EMU_API(cudaDeviceEnablePeerAccess, (int peer, unsigned flags),
        emu_require(!flags) ?: set_access(peer, true))
EMU_API(cudaDeviceDisablePeerAccess, (int peer), set_access(peer, false))
EMU_TRANSFER_API(cudaMemcpyPeer,
                 (void *to, int to_device, const void *from, int from_device, size_t bytes), copy,
                 to, to_device, from, from_device, bytes)
