#include "emu/api/handles.h"

#include "emu/api/device.h"
#include "emu/common/sink.h"

static struct CUstream_st legacy_streams[EMU_DEVICES] = {
    {.queue = &emu_legacy_stream, .open = true, .id = 1},
    {.queue = &legacy_streams[1].own,
     .own = {.blocking = true, .legacy = true, .device = 1},
     .open = true,
     .id = 2}};
static cudaStream_t streams;
static cudaEvent_t idle_events;
static uint64_t last_id = EMU_DEVICES, resets[EMU_DEVICES];

/* Its work may outlast its thread, so it is no thread-local itself. */
static cudaStream_t per_thread_stream(void) {
  static _Thread_local cudaStream_t made[EMU_DEVICES];
  cudaStream_t *own = &made[emu_device_slot()];
  if (!*own) {
    *own = emu_zalloc(1, sizeof **own);
    **own = (struct CUstream_st){.queue = &(*own)->own,
                                 .own = {.blocking = true, .device = emu_device_slot()},
                                 .open = true,
                                 .id = ++last_id};
  }
  return *own;
}

cudaStream_t emu_find_stream(cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (!handle && emu_call.per_thread))
    return per_thread_stream();
  if (!handle || handle == cudaStreamLegacy)
    return &legacy_streams[emu_device_slot()];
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
  stream->own.device = emu_device_slot();
  return stream;
}

void emu_close_stream(cudaStream_t stream) {
  emu_queue_disown(stream->queue);
  stream->open = stream->lasting = false;
}

cudaEvent_t emu_new_event(bool timed) {
  cudaEvent_t event = idle_events ? idle_events : emu_zalloc(1, sizeof *event);
  idle_events = event->next;
  *event = (struct CUevent_st){.open = true,
                               .timed = timed,
                               .device = emu_device_slot(),
                               .resets = resets[emu_device_slot()]};
  return event;
}

void emu_close_event(cudaEvent_t event) {
  event->open = false;
  emu_set_clear(&event->frontier);
  event->next = idle_events;
  idle_events = event;
}

bool emu_is_event(cudaEvent_t event) {
  return event && event->open && event->resets == resets[event->device];
}

void emu_close_handles(void) {
  for (cudaStream_t stream = streams; stream; stream = stream->next)
    if (stream->open && !stream->lasting && stream->own.device == emu_device_slot())
      emu_close_stream(stream);
  resets[emu_device_slot()]++;
}
