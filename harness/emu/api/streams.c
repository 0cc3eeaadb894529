/* The runtime calls for streams. */
#include "emu/api/streams.h"

#include "emu/api/device.h"
#include "emu/common/epoch.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

cudaError_t emu_use_stream(cudaStream_t *stream) {
  *stream = emu_find_stream(*stream);
  if (!*stream)
    return cudaErrorInvalidResourceHandle;
  return emu_is_legacy(*stream) ? emu_check_legacy_use() : cudaSuccess;
}

cudaError_t emu_submit(cudaStream_t handle, const emu_task *task) {
  const cudaError_t error = emu_use_stream(&handle);
  if (error)
    return error;
  if (handle->capture)
    return emu_capture_task(handle, task);
  emu_enqueue(handle->queue, task, NULL);
  return cudaSuccess;
}

/* Work runs only while the host waits. So that a polling loop ends, the work is done by the time
 * that the host has been told a few times that it is not. */
cudaError_t emu_poll(const emu_clock *goal) {
  enum { REFUSALS = 4 };
  static uint64_t epoch;
  static uint32_t refusals;
  if (epoch != emu_epoch)
    refusals = 0;
  epoch = emu_epoch;
  if (!emu_is_done(goal)) {
    if (refusals++ < REFUSALS)
      return cudaErrorNotReady;
    refusals = 0;
  }
  emu_wait_for(goal);
  return cudaSuccess;
}

/* A priority is a hint, and orders nothing. */
static cudaError_t create(cudaStream_t *stream, unsigned flags, int priority) {
  if (!stream || flags > cudaStreamNonBlocking)
    return cudaErrorInvalidValue;
  *stream = emu_new_stream(!flags);
  (*stream)->priority = priority > LEAST_PRIORITY      ? LEAST_PRIORITY
                        : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                                                       : priority;
  return cudaSuccess;
}

static cudaError_t priority_range(int *least, int *greatest) {
  if (least)
    *least = LEAST_PRIORITY;
  if (greatest)
    *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

static cudaError_t destroy(cudaStream_t stream) {
  if (!stream || emu_find_stream(stream) != stream)
    return cudaErrorInvalidResourceHandle;
  emu_close_stream(stream);
  return cudaSuccess;
}

EMU_API(cudaStreamCreate, (cudaStream_t * stream), create(stream, 0, 0))
EMU_API(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned flags),
        create(stream, flags, 0))
EMU_API(cudaStreamCreateWithPriority, (cudaStream_t * stream, unsigned flags, int priority),
        create(stream, flags, priority))
EMU_API(cudaDeviceGetStreamPriorityRange, (int *least, int *greatest),
        priority_range(least, greatest))
EMU_API(cudaStreamDestroy, (cudaStream_t stream), destroy(stream))

static cudaError_t find(cudaStream_t *stream) {
  *stream = emu_find_stream(*stream);
  return *stream ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

EMU_STREAM_API(cudaStreamGetFlags, _ptsz, (cudaStream_t stream, unsigned *flags),
               find(&stream)
                   ?: EMU_ANSWER(flags, stream->queue->blocking ? cudaStreamDefault
                                                                : cudaStreamNonBlocking))
EMU_STREAM_API(cudaStreamGetPriority, _ptsz, (cudaStream_t stream, int *priority),
               find(&stream) ?: EMU_ANSWER(priority, stream->priority))
EMU_STREAM_API(cudaStreamGetId, _ptsz, (cudaStream_t stream, unsigned long long *id),
               find(&stream) ?: EMU_ANSWER(id, stream->id))
EMU_STREAM_API(cudaStreamGetDevice, _ptsz, (cudaStream_t stream, int *device),
               find(&stream) ?: EMU_ANSWER(device, emu_device_of_slot(stream->queue->device)))
/* Every attribute of a stream is a hint. */
EMU_STREAM_API(cudaStreamSetAttribute, _ptsz,
               (cudaStream_t stream, enum cudaLaunchAttributeID id, const void *value),
               find(&stream) ?: emu_require(id &&value))

static cudaError_t await(cudaStream_t stream, bool only_asks) {
  const cudaError_t error =
      emu_use_stream(&stream) ?: emu_check_not_captured(stream) ?: emu_check_unsafe_call(false);
  if (error)
    return error;
  if (only_asks)
    return emu_poll(&emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, NULL)->clock);
  emu_wait_for_stream(stream->queue);
  return cudaSuccess;
}

static cudaError_t await_device(void) {
  const cudaError_t error = emu_check_unsafe_call(true);
  if (!error)
    emu_wait_for_one_device(emu_device_slot());
  return error;
}

EMU_STREAM_API(cudaStreamSynchronize, _ptsz, (cudaStream_t stream), await(stream, false))
EMU_STREAM_API(cudaStreamQuery, _ptsz, (cudaStream_t stream), await(stream, true))
EMU_API(cudaDeviceSynchronize, (void), await_device())
EMU_API(cudaThreadSynchronize, (void), await_device())

static cudaError_t call_later(cudaStream_t stream, cudaHostFn_t function, void *data) {
  return emu_submit(
      stream, &(emu_task){.kind = EMU_TASK_CALL, .site = emu_call.site, .call = {function, data}});
}

typedef struct {
  cudaStreamCallback_t function;
  cudaStream_t handle;
  void *data;
} callback;

static void run_callback(void *argument) {
  const callback *own = argument;
  own->function(own->handle, cudaSuccess, own->data);
}

static cudaError_t add_callback(cudaStream_t handle, cudaStreamCallback_t function, void *data) {
  cudaStream_t stream = handle;
  const cudaError_t error = emu_use_stream(&stream) ?: emu_check_not_captured(stream);
  if (error)
    return error;
  callback *own = emu_epoch_alloc(sizeof *own);
  *own = (callback){function, handle, data};
  return call_later(handle, run_callback, own);
}

EMU_STREAM_API(cudaLaunchHostFunc, _ptsz, (cudaStream_t stream, cudaHostFn_t function, void *data),
               emu_require(function) ?: call_later(stream, function, data))
EMU_STREAM_API(cudaStreamAddCallback, _ptsz,
               (cudaStream_t stream, cudaStreamCallback_t function, void *data, unsigned flags),
               emu_require(function && !flags) ?: add_callback(stream, function, data))
