#include "emu/api/handles.h"

#include "emu/common/sink.h"

static struct CUstream_st legacy_stream = {.queue = &emu_legacy_stream, .open = true, .id = 1};
static struct CUstream_st per_thread_stream = {
    .queue = &per_thread_stream.own, .own.blocking = true, .open = true, .id = 2};
static cudaStream_t streams;
static cudaEvent_t idle_events;
static uint64_t last_id = 2, resets;

cudaStream_t emu_find_stream(cudaStream_t handle) {
  if (!handle)
    return emu_call.per_thread ? &per_thread_stream : &legacy_stream;
  if (handle == cudaStreamLegacy)
    return &legacy_stream;
  if (handle == cudaStreamPerThread)
    return &per_thread_stream;
  cudaStream_t stream = streams;
  while (stream && stream != handle)
    stream = stream->next;
  return stream && stream->open ? stream : NULL;
}

cudaStream_t emu_new_stream(bool blocking) {
  cudaStream_t stream = streams;
  while (stream && (stream->open || stream->capture))
    stream = stream->next;
  if (!stream) {
    stream = emu_zalloc(1, sizeof *stream);
    stream->queue = &stream->own;
    stream->next = streams;
    streams = stream;
  }
  stream->open = true;
  stream->priority = 0;
  stream->id = ++last_id;
  stream->own.blocking = blocking;
  return stream;
}

void emu_close_stream(cudaStream_t stream) {
  emu_queue_disown(stream->queue);
  stream->open = stream->lasting = false;
}

cudaEvent_t emu_new_event(bool timed) {
  cudaEvent_t event = idle_events ? idle_events : emu_zalloc(1, sizeof *event);
  idle_events = event->next;
  *event = (struct CUevent_st){.open = true, .timed = timed, .resets = resets};
  return event;
}

void emu_close_event(cudaEvent_t event) {
  event->open = false;
  event->next = idle_events;
  idle_events = event;
}

bool emu_is_event(cudaEvent_t event) { return event && event->open && event->resets == resets; }

void emu_close_handles(void) {
  for (cudaStream_t stream = streams; stream; stream = stream->next)
    if (stream->open && !stream->lasting)
      emu_close_stream(stream);
  resets++;
}
