#include "emu/api/handles.h"

#include "emu/common/sink.h"

static struct CUstream_st legacy_stream = {.queue = &emu_legacy_stream, .open = true};
static struct CUstream_st per_thread_stream = {
    .queue = &per_thread_stream.own, .own.blocking = true, .open = true};
static cudaStream_t streams;
static cudaEvent_t idle_events;

cudaStream_t emu_find_stream(cudaStream_t handle) {
  if (!handle || handle == cudaStreamLegacy)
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
  stream->own.blocking = blocking;
  return stream;
}

void emu_close_stream(cudaStream_t stream) {
  emu_queue_disown(stream->queue);
  stream->open = false;
}

cudaEvent_t emu_new_event(bool timed) {
  cudaEvent_t event = idle_events ? idle_events : emu_zalloc(1, sizeof *event);
  idle_events = event->next;
  *event = (struct CUevent_st){.open = true, .timed = timed};
  return event;
}

void emu_close_event(cudaEvent_t event) {
  event->open = false;
  event->next = idle_events;
  idle_events = event;
}
