/* The runtime calls for events. */
#include "emu/api/streams.h"
#include "emu/common/epoch.h"

static cudaError_t create(cudaEvent_t *event, unsigned flags) {
  const bool timed = !(flags & cudaEventDisableTiming);
  if (!event || flags > (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess) ||
      (flags & cudaEventInterprocess && timed))
    return cudaErrorInvalidValue;
  *event = emu_new_event(timed);
  return cudaSuccess;
}

static cudaError_t check(cudaEvent_t event) {
  return emu_is_event(event) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

static cudaError_t destroy(cudaEvent_t event) {
  const cudaError_t error = check(event);
  if (!error)
    emu_close_event(event);
  return error;
}

/* The one flag of a record or a wait makes the event a node of the graph that is being captured. */
static cudaError_t check_flags(cudaStream_t stream, unsigned flags) {
  if (flags == 1 && stream->capture)
    emu_refuse("external events in a graph");
  return flags == 1 ? cudaErrorIllegalState : emu_require(!flags);
}

static cudaError_t record(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  const cudaError_t error = check(event) ?: emu_use_stream(&stream) ?: check_flags(stream, flags);
  if (error)
    return error;
  if (event->device != stream->queue->device)
    return cudaErrorInvalidResourceHandle;
  if (stream->capture)
    return emu_capture_record(stream, event);
  event->clock = emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, NULL)->clock;
  event->epoch = emu_epoch;
  event->capture = 0;
  event->recorded = true;
  return cudaSuccess;
}

static cudaError_t wait_in_stream(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  const cudaError_t error = check(event) ?: emu_use_stream(&stream) ?: check_flags(stream, flags);
  if (error)
    return error;
  if (stream->capture || event->capture)
    return emu_capture_wait(stream, event);
  if (event->epoch == emu_epoch)
    emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, &event->clock);
  return cudaSuccess;
}

static cudaError_t await(cudaEvent_t event, bool only_asks) {
  const cudaError_t error =
      check(event) ?: emu_check_event_not_captured(event) ?: emu_check_unsafe_call(false);
  if (error || event->epoch != emu_epoch)
    return error;
  if (only_asks)
    return emu_poll(&event->clock);
  emu_wait_for(&event->clock);
  return cudaSuccess;
}

static cudaError_t check_timed(cudaEvent_t event) {
  return check(event) ?: emu_check_event_not_captured(event)
         ?: event->timed && event->recorded ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

/* The emulator keeps no time, so everything takes one millisecond. */
static cudaError_t elapsed(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return check_timed(start) ?: check_timed(end) ?: await(start, true) ?: await(end, true) ?: EMU_ANSWER(milliseconds, 1);
}

EMU_API(cudaEventCreate, (cudaEvent_t * event), create(event, 0))
EMU_API(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), create(event, flags))
EMU_API(cudaEventDestroy, (cudaEvent_t event), destroy(event))
EMU_STREAM_API(cudaEventRecord, _ptsz, (cudaEvent_t event, cudaStream_t stream),
               record(event, stream, 0))
EMU_STREAM_API(cudaEventRecordWithFlags, _ptsz,
               (cudaEvent_t event, cudaStream_t stream, unsigned flags),
               record(event, stream, flags))
EMU_STREAM_API(cudaStreamWaitEvent, _ptsz, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
               wait_in_stream(stream, event, flags))
EMU_API(cudaEventSynchronize, (cudaEvent_t event), await(event, false))
EMU_API(cudaEventQuery, (cudaEvent_t event), await(event, true))
EMU_API(cudaEventElapsedTime, (float *milliseconds, cudaEvent_t start, cudaEvent_t end),
        elapsed(milliseconds, start, end))
EMU_API(cudaEventElapsedTime_v2, (float *milliseconds, cudaEvent_t start, cudaEvent_t end),
        elapsed(milliseconds, start, end))
