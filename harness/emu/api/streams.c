/* The runtime calls for streams and events. */
#include "emu/api/streams.h"

#include "emu/common/epoch.h"

static cudaError_t use_stream(cudaStream_t *stream, emu_site site) {
  emu_require_host(site);
  *stream = emu_find_stream(*stream);
  if (!*stream)
    return emu_fail(cudaErrorInvalidResourceHandle);
  return emu_is_legacy(*stream) ? emu_check_legacy_use() : cudaSuccess;
}

cudaError_t emu_submit(cudaStream_t handle, const emu_task *task) {
  const cudaError_t error = use_stream(&handle, task->site);
  if (error)
    return error;
  if (handle->capture)
    return emu_capture_task(handle, task);
  emu_enqueue(handle->queue, task, NULL);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  if (!stream || flags > cudaStreamNonBlocking)
    return emu_fail(cudaErrorInvalidValue);
  *stream = emu_new_stream(!flags);
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

/* A priority is a hint, and orders nothing. */
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  (void)priority;
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least)
    *least = 0;
  if (greatest)
    *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  stream = emu_find_stream(stream);
  if (!stream || !flags)
    return emu_fail(stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle);
  *flags = stream->queue->blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (emu_find_stream(stream) != stream)
    return emu_fail(cudaErrorInvalidResourceHandle);
  emu_close_stream(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  cudaError_t error = use_stream(&stream, 0);
  if (!error)
    error = stream->capture ? emu_check_not_captured(stream) : emu_check_unsafe_call(false);
  if (!error)
    emu_wait_for_stream(stream->queue);
  return error;
}

/* Work runs only while the host waits, so a query that did not wait would never succeed. */
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaDeviceSynchronize(void) {
  emu_require_host(EMU_CALLER());
  const cudaError_t error = emu_check_unsafe_call(true);
  if (!error)
    emu_wait_for_device();
  return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  if (!function)
    return emu_fail(cudaErrorInvalidValue);
  return emu_submit(
      stream, &(emu_task){.kind = EMU_TASK_CALL, .site = EMU_CALLER(), .call = {function, data}});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming))
    return emu_fail(cudaErrorInvalidValue);
  *event = emu_new_event(!(flags & cudaEventDisableTiming));
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

static cudaError_t check_event(cudaEvent_t event) {
  return event && event->open ? cudaSuccess : emu_fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const cudaError_t error = check_event(event);
  if (!error)
    emu_close_event(event);
  return error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const cudaError_t error = check_event(event) ?: use_stream(&stream, EMU_CALLER());
  if (error)
    return error;
  if (stream->capture)
    return emu_capture_record(stream, event);
  event->clock = emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, NULL)->clock;
  event->epoch = emu_epoch;
  event->capture = 0;
  event->recorded = true;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  const cudaError_t error = check_event(event) ?: use_stream(&stream, EMU_CALLER());
  if (error || flags)
    return error ?: emu_fail(cudaErrorInvalidValue);
  if (stream->capture || event->capture)
    return emu_capture_wait(stream, event);
  if (event->epoch == emu_epoch)
    emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, &event->clock);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  emu_require_host(0);
  const cudaError_t error = check_event(event) ?: emu_check_unsafe_call(false);
  if (error || event->capture)
    return error ?: emu_fail(cudaErrorCapturedEvent);
  if (event->epoch == emu_epoch)
    emu_wait_for(&event->clock);
  return cudaSuccess;
}

/* The emulator keeps no time, so everything takes one millisecond. */
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const cudaError_t error = cudaEventSynchronize(start) ?: cudaEventSynchronize(end);
  if (error || !milliseconds)
    return error ?: emu_fail(cudaErrorInvalidValue);
  if (!start->timed || !end->timed || !start->recorded || !end->recorded)
    return emu_fail(cudaErrorInvalidResourceHandle);
  *milliseconds = 1;
  return cudaSuccess;
}
