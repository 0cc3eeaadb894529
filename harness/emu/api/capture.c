#include "emu/api/capture.h"

#include "emu/api/device.h"
#include "emu/api/graphs.h"
#include "emu/common/findings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct emu_capture emu_capture;

struct emu_capture {
  uint64_t number;
  enum cudaStreamCaptureMode mode;
  pthread_t thread; /* that began it */
  bool spoiled;
  cudaGraph_t graph;
  cudaStream_t streams[EMU_BRANCHES];
  emu_clock clocks[EMU_BRANCHES];
  emu_capture *next;
};

static emu_capture *captures;
static uint64_t last_number;
static _Thread_local enum cudaStreamCaptureMode thread_mode;

static cudaError_t spoil(emu_capture *capture, cudaError_t error) {
  capture->spoiled = true;
  return error;
}

/* Another thread's capture matters only if both threads are in the global mode. */
static bool forbids_unsafe_calls(const emu_capture *capture) {
  if (!pthread_equal(capture->thread, pthread_self()))
    return capture->mode == cudaStreamCaptureModeGlobal &&
           thread_mode == cudaStreamCaptureModeGlobal;
  return capture->mode != cudaStreamCaptureModeRelaxed &&
         thread_mode != cudaStreamCaptureModeRelaxed;
}

cudaError_t emu_check_unsafe_call(bool even_if_relaxed) {
  cudaError_t error = cudaSuccess;
  for (emu_capture *capture = captures; capture; capture = capture->next)
    if (even_if_relaxed || forbids_unsafe_calls(capture))
      error = spoil(capture, cudaErrorStreamCaptureUnsupported);
  return error;
}

/* A capture that the legacy stream would have to wait for, or NULL. */
static emu_capture *blocking_capture(void) {
  for (emu_capture *capture = captures; capture; capture = capture->next)
    for (uint32_t i = 0; i < capture->graph->branches; i++)
      if (capture->streams[i]->queue->blocking &&
          capture->streams[i]->queue->device == emu_device_slot())
        return capture;
  return NULL;
}

cudaError_t emu_check_legacy_use(void) {
  emu_capture *capture = blocking_capture();
  return capture ? spoil(capture, cudaErrorStreamCaptureImplicit) : cudaSuccess;
}

cudaError_t emu_spoil_capture_of(cudaStream_t stream, cudaError_t error) {
  return stream && stream->capture ? spoil(stream->capture, error) : error;
}

cudaError_t emu_check_not_captured(cudaStream_t stream) {
  return stream->capture ? spoil(stream->capture, cudaErrorStreamCaptureUnsupported) : cudaSuccess;
}

/* The capture that recorded the event, if that is still going on. */
static emu_capture *capture_of(cudaEvent_t event) {
  emu_capture *capture = captures;
  while (capture && capture->number != event->capture)
    capture = capture->next;
  return capture;
}

cudaError_t emu_check_event_not_captured(cudaEvent_t event) {
  emu_capture *capture = capture_of(event);
  return capture ? spoil(capture, cudaErrorCapturedEvent) : emu_require(!event->capture);
}

static void add_branch(emu_capture *capture, cudaStream_t stream) {
  if (capture->graph->branches == EMU_BRANCHES)
    emu_refuse("captures of more than 32 streams");
  stream->capture = capture;
  stream->branch = capture->graph->branches++;
  capture->streams[stream->branch] = stream;
}

static cudaError_t add_node(cudaStream_t stream, const emu_task *task, const emu_node *after) {
  emu_capture *capture = stream->capture;
  if (capture->spoiled)
    return cudaErrorStreamCaptureInvalidated;
  emu_clock *clock = &capture->clocks[stream->branch];
  if (after)
    emu_clock_join(clock, &after->task.clock);
  clock->at[stream->branch] += task->kind != EMU_TASK_MARK;
  emu_node *added = emu_zalloc(1, sizeof *added + task->data_bytes);
  *added = (emu_node){.task = *task, .branch = stream->branch, .after = after};
  added->task.clock = *clock;
  if (task->data_bytes)
    added->task.data = memcpy(added + 1, task->data, task->data_bytes);
  cudaGraph_t graph = capture->graph;
  *(graph->first ? &graph->last->next : &graph->first) = added;
  graph->last = added;
  return cudaSuccess;
}

cudaError_t emu_capture_task(cudaStream_t stream, const emu_task *task) {
  if (task->kind != EMU_TASK_FREE)
    return add_node(stream, task, NULL);
  for (emu_node *at = stream->capture->graph->first; at; at = at->next)
    if (at->allocation && at->task.copy.to == task->free.pointer && !at->frees_it) {
      at->frees_it = true;
      return add_node(stream, &(emu_task){.kind = EMU_TASK_MARK}, NULL);
    }
  return cudaErrorInvalidValue;
}

/* Each replay finds the memory dirty, as a fresh allocation would be. */
cudaError_t emu_capture_allocation(cudaStream_t stream, emu_allocation *allocation) {
  const emu_area *area = allocation->area;
  const emu_task dirty = {
      .kind = EMU_TASK_COPY,
      .site = emu_call.site,
      .copy = {.to = (void *)area->base, .bytes = area->bytes, .fill = 0xa5, .poison = true}};
  const cudaError_t error = add_node(stream, &dirty, NULL);
  if (error) {
    emu_discard(allocation);
    return error;
  }
  allocation->in_graph = allocation->freed = true;
  stream->capture->graph->last->allocation = allocation;
  return cudaSuccess;
}

cudaError_t emu_capture_record(cudaStream_t stream, cudaEvent_t event) {
  const cudaError_t error = add_node(stream, &(emu_task){.kind = EMU_TASK_MARK}, NULL);
  if (!error) {
    event->capture = stream->capture->number;
    event->node = stream->capture->graph->last;
  }
  return error;
}

cudaError_t emu_capture_wait(cudaStream_t stream, cudaEvent_t event) {
  if (!event->capture)
    return event->recorded ? spoil(stream->capture, cudaErrorStreamCaptureIsolation) : cudaSuccess;
  emu_capture *capture = capture_of(event);
  if (!capture)
    return cudaErrorInvalidValue;
  if (emu_is_legacy(stream))
    return spoil(capture, cudaErrorStreamCaptureImplicit);
  if (!stream->capture)
    add_branch(capture, stream);
  if (stream->capture != capture)
    return spoil(capture, cudaErrorStreamCaptureMerge);
  return add_node(stream, &(emu_task){.kind = EMU_TASK_MARK}, event->node);
}

static cudaError_t begin(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  stream = emu_find_stream(stream);
  if (!stream)
    return cudaErrorInvalidResourceHandle;
  if (emu_is_legacy(stream) || stream->capture)
    return stream->capture ? cudaErrorIllegalState : cudaErrorStreamCaptureUnsupported;
  emu_capture *capture = emu_zalloc(1, sizeof *capture);
  capture->number = ++last_number;
  capture->mode = mode;
  capture->thread = pthread_self();
  capture->graph = emu_zalloc(1, sizeof *capture->graph);
  capture->graph->users = 1;
  capture->next = captures;
  captures = capture;
  add_branch(capture, stream);
  return cudaSuccess;
}

static cudaError_t end(cudaStream_t stream, cudaGraph_t *graph) {
  stream = emu_find_stream(stream);
  if (!stream || !graph)
    return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
  *graph = NULL;
  emu_capture *capture = stream->capture, **link = &captures;
  if (!capture || stream->branch)
    return capture ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState;
  cudaError_t error = cudaSuccess;
  for (uint32_t i = 0; i < capture->graph->branches; i++) {
    capture->streams[i]->capture = NULL;
    if (capture->clocks[0].at[i] < capture->clocks[i].at[i])
      error = cudaErrorStreamCaptureUnjoined;
  }
  if (capture->spoiled)
    error = cudaErrorStreamCaptureInvalidated;
  while (*link != capture)
    link = &(*link)->next;
  *link = capture->next;
  if (error)
    emu_release_graph(capture->graph);
  else
    *graph = capture->graph;
  free(capture);
  return error;
}

static cudaError_t describe(cudaStream_t stream, enum cudaStreamCaptureStatus *status,
                            unsigned long long *id, cudaGraph_t *graph, bool wants_dependencies) {
  stream = emu_find_stream(stream);
  if (!stream || !status)
    return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
  if (emu_is_legacy(stream) && blocking_capture())
    return cudaErrorStreamCaptureImplicit;
  const emu_capture *capture = stream->capture;
  *status = !capture           ? cudaStreamCaptureStatusNone
            : capture->spoiled ? cudaStreamCaptureStatusInvalidated
                               : cudaStreamCaptureStatusActive;
  if (capture && wants_dependencies)
    emu_refuse("the nodes of a graph");
  if (capture && id)
    *id = capture->number;
  if (capture && graph)
    *graph = capture->graph;
  return cudaSuccess;
}

static cudaError_t exchange_mode(enum cudaStreamCaptureMode *mode) {
  if (!mode || *mode > cudaStreamCaptureModeRelaxed)
    return cudaErrorInvalidValue;
  const enum cudaStreamCaptureMode before = thread_mode;
  thread_mode = *mode;
  *mode = before;
  return cudaSuccess;
}

EMU_STREAM_API(cudaStreamBeginCapture, _ptsz,
               (cudaStream_t stream, enum cudaStreamCaptureMode mode),
               emu_require(mode <= cudaStreamCaptureModeRelaxed) ?: begin(stream, mode))
EMU_STREAM_API(cudaStreamEndCapture, _ptsz, (cudaStream_t stream, cudaGraph_t *graph),
               end(stream, graph))
EMU_STREAM_API(cudaStreamIsCapturing, _ptsz,
               (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
               describe(stream, status, NULL, NULL, false))
EMU_HOST_API(cudaThreadExchangeStreamCaptureMode, (enum cudaStreamCaptureMode * mode),
             exchange_mode(mode))

/* CUDA 12's headers use the name that ends in _v2, which lacks `edges`. */
#define CAPTURE_INFO(name)                                                                         \
  EMU_STREAM_API(name, _ptsz,                                                                      \
                 (cudaStream_t stream, enum cudaStreamCaptureStatus * status,                      \
                  unsigned long long *id, cudaGraph_t *graph, const void *nodes,                   \
                  const void *edges, const size_t *count),                                         \
                 describe(stream, status, id, graph, nodes || edges || count))
CAPTURE_INFO(cudaStreamGetCaptureInfo)
CAPTURE_INFO(cudaStreamGetCaptureInfo_v3)
EMU_STREAM_API(cudaStreamGetCaptureInfo_v2, _ptsz,
               (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id,
                cudaGraph_t *graph, const void *nodes, const size_t *count),
               describe(stream, status, id, graph, nodes || count))
