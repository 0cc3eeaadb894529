/* The runtime calls for errors, streams and events. Handles are never freed, only reused, so that a
 * stale one is an error and no crash. */
#include "emu/runtime/streams.h"

#include "emu/runtime/findings.h"

#include <pthread.h>

static cudaError_t last_error;
static pthread_t host_thread;
static struct CUstream_st per_thread_stream = {.open = true, .blocking = true};
static cudaStream_t streams;
static cudaEvent_t idle_events;

cudaError_t wc_fail(cudaError_t error) {
  if (error)
    last_error = error;
  return error;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

#define ERROR_ROW(name, value, text) {name, #name, text},
static const struct {
  cudaError_t error;
  const char *name, *text;
} errors[] = {WC_EMU_ERRORS(ERROR_ROW){cudaErrorUnknown, "unrecognized error code",
                                       "unrecognized error code"}};

static size_t error_row(cudaError_t error) {
  size_t row = 0;
  while (row + 1 < WC_COUNT(errors) && errors[row].error != error)
    row++;
  return row;
}

const char *cudaGetErrorName(cudaError_t error) { return errors[error_row(error)].name; }
const char *cudaGetErrorString(cudaError_t error) { return errors[error_row(error)].text; }

void wc_claim_thread(void) { host_thread = pthread_self(); }

void wc_require_host(const void *pc) {
  if (!pthread_equal(host_thread, pthread_self()))
    wc_report_unsupported(pc, "CUDA calls from a second host thread");
  if (wc_emu.thread)
    wc_report_unsupported(pc, "launches and runtime calls in device code");
}

cudaStream_t wc_find_stream(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy)
    return &wc_legacy_stream;
  if (handle == cudaStreamPerThread)
    return &per_thread_stream;
  cudaStream_t stream = streams;
  while (stream && stream != handle)
    stream = stream->next;
  return stream && stream->open ? stream : NULL;
}

cudaStream_t wc_new_stream(bool blocking) {
  cudaStream_t stream = streams;
  while (stream && (stream->open || stream->capture))
    stream = stream->next;
  if (!stream) {
    stream = wc_emu_zalloc(1, sizeof *stream);
    stream->next = streams;
    streams = stream;
  }
  stream->open = true;
  stream->blocking = blocking;
  return stream;
}

void wc_close_stream(cudaStream_t stream) {
  wc_queue_disown(stream);
  stream->open = false;
}

static cudaError_t use_stream(cudaStream_t *stream, const void *pc) {
  wc_require_host(pc);
  *stream = wc_find_stream(*stream);
  if (!*stream)
    return wc_fail(cudaErrorInvalidResourceHandle);
  return *stream == &wc_legacy_stream ? wc_check_legacy_use() : cudaSuccess;
}

cudaError_t wc_submit(cudaStream_t handle, const wc_task *task) {
  const cudaError_t error = use_stream(&handle, task->pc);
  if (error)
    return error;
  if (handle->capture)
    return wc_capture_task(handle, task);
  wc_queue(handle, task, NULL);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  if (!stream || flags > cudaStreamNonBlocking)
    return wc_fail(cudaErrorInvalidValue);
  *stream = wc_new_stream(!flags);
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
  stream = wc_find_stream(stream);
  if (!stream || !flags)
    return wc_fail(stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle);
  *flags = stream->blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (wc_find_stream(stream) != stream)
    return wc_fail(cudaErrorInvalidResourceHandle);
  wc_close_stream(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  cudaError_t error = use_stream(&stream, NULL);
  if (!error)
    error = stream->capture ? wc_check_not_captured(stream) : wc_check_unsafe_call(false);
  if (!error)
    wc_wait_for_stream(stream);
  return error;
}

/* Work runs only while the host waits, so a query that did not wait would never succeed. */
cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaDeviceSynchronize(void) {
  wc_require_host(WC_CALLER());
  const cudaError_t error = wc_check_unsafe_call(true);
  if (!error)
    wc_wait_for_device();
  return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  if (!function)
    return wc_fail(cudaErrorInvalidValue);
  return wc_submit(stream,
                   &(wc_task){.kind = WC_TASK_CALL, .pc = WC_CALLER(), .call = {function, data}});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming))
    return wc_fail(cudaErrorInvalidValue);
  *event = idle_events ? idle_events : wc_emu_zalloc(1, sizeof **event);
  idle_events = (*event)->next;
  **event = (struct CUevent_st){.open = true, .timed = !(flags & cudaEventDisableTiming)};
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

static cudaError_t check_event(cudaEvent_t event) {
  return event && event->open ? cudaSuccess : wc_fail(cudaErrorInvalidResourceHandle);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const cudaError_t error = check_event(event);
  if (!error) {
    event->open = false;
    event->next = idle_events;
    idle_events = event;
  }
  return error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const cudaError_t error = check_event(event) ?: use_stream(&stream, WC_CALLER());
  if (error)
    return error;
  if (stream->capture)
    return wc_capture_record(stream, event);
  event->clock = wc_queue(stream, &(wc_task){.kind = WC_TASK_MARK}, NULL)->clock;
  event->epoch = wc_epoch;
  event->capture = 0;
  event->recorded = true;
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  const cudaError_t error = check_event(event) ?: use_stream(&stream, WC_CALLER());
  if (error || flags)
    return error ?: wc_fail(cudaErrorInvalidValue);
  if (stream->capture || event->capture)
    return wc_capture_wait(stream, event);
  if (event->epoch == wc_epoch)
    wc_queue(stream, &(wc_task){.kind = WC_TASK_MARK}, &event->clock);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  wc_require_host(NULL);
  const cudaError_t error = check_event(event) ?: wc_check_unsafe_call(false);
  if (error || event->capture)
    return error ?: wc_fail(cudaErrorCapturedEvent);
  if (event->epoch == wc_epoch)
    wc_wait_for(&event->clock);
  return cudaSuccess;
}

/* The emulator keeps no time, so everything takes one millisecond. */
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  const cudaError_t error = cudaEventSynchronize(start) ?: cudaEventSynchronize(end);
  if (error || !milliseconds)
    return error ?: wc_fail(cudaErrorInvalidValue);
  if (!start->timed || !end->timed || !start->recorded || !end->recorded)
    return wc_fail(cudaErrorInvalidResourceHandle);
  *milliseconds = 1;
  return cudaSuccess;
}
