#include "emu/api/capture.h"

#include "emu/api/device.h"
#include "emu/api/graphs.h"
#include "emu/common/findings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STREAMS = 64 };

typedef struct emu_capture emu_capture;

struct emu_capture {
  uint64_t number;
  enum cudaStreamCaptureMode mode;
  pthread_t thread; /* that began it */
  bool spoiled;
  cudaGraph_t graph;
  cudaStream_t streams[MOST_STREAMS]; /* the first began it */
  uint32_t stream_count;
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
    for (uint32_t i = 0; i < capture->stream_count; i++)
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

static void add_stream(emu_capture *capture, cudaStream_t stream) {
  if (capture->stream_count == MOST_STREAMS)
    emu_refuse("captures of more than 64 streams");
  stream->capture = capture;
  capture->streams[capture->stream_count++] = stream;
}

static cudaError_t check_unspoiled(const emu_capture *capture) {
  return capture->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

/* The tasks of one runtime call, such as the rows of a copy, make one node. */
static emu_node *node_of_call(cudaStream_t stream, emu_node_type type) {
  cudaGraph_t graph = stream->capture->graph;
  if (graph->count && graph->nodes[graph->count - 1]->call == emu_call_count)
    return graph->nodes[graph->count - 1];
  emu_node *node = emu_add_node(graph, type);
  node->dependencies = stream->frontier;
  stream->frontier = (emu_node_set){0};
  emu_set_add(&stream->frontier, node->index);
  return node;
}

static cudaError_t capture_free(cudaStream_t stream, const void *pointer) {
  cudaGraph_t graph = stream->capture->graph;
  for (uint32_t i = 0; i < graph->count; i++) {
    emu_node *node = graph->nodes[i];
    if (node->allocation && node->work.tasks->copy.to == pointer && !node->frees_it) {
      node->frees_it = true;
      node_of_call(stream, EMU_FREE_NODE);
      return cudaSuccess;
    }
  }
  return cudaErrorInvalidValue;
}

cudaError_t emu_capture_task(cudaStream_t stream, const emu_task *task) {
  const cudaError_t error = check_unspoiled(stream->capture);
  if (error || task->kind == EMU_TASK_FREE)
    return error ?: capture_free(stream, task->free.pointer);
  const emu_node_type type = task->kind == EMU_TASK_KERNEL ? EMU_KERNEL_NODE
                             : task->kind == EMU_TASK_CALL ? EMU_HOST_NODE
                             : task->kind != EMU_TASK_COPY ? EMU_EMPTY_NODE
                             : task->copy.from             ? EMU_COPY_NODE
                                                           : EMU_FILL_NODE;
  emu_work_add_task(&node_of_call(stream, type)->work, task);
  return cudaSuccess;
}

/* Each replay finds the memory dirty, as a fresh allocation would be. */
cudaError_t emu_capture_allocation(cudaStream_t stream, emu_allocation *allocation) {
  const emu_area *area = allocation->area;
  const emu_task dirty = {
      .kind = EMU_TASK_COPY,
      .site = emu_call.site,
      .copy = {.to = (void *)area->base, .bytes = area->bytes, .fill = 0xa5, .poison = true}};
  const cudaError_t error = check_unspoiled(stream->capture);
  if (error) {
    emu_discard(allocation);
    return error;
  }
  allocation->in_graph = allocation->freed = true;
  emu_node *node = node_of_call(stream, EMU_ALLOCATION_NODE);
  emu_work_add_task(&node->work, &dirty);
  node->allocation = allocation;
  return cudaSuccess;
}

cudaError_t emu_capture_record(cudaStream_t stream, cudaEvent_t event) {
  const cudaError_t error = check_unspoiled(stream->capture);
  if (!error) {
    event->capture = stream->capture->number;
    emu_set_clear(&event->frontier);
    emu_set_join(&event->frontier, &stream->frontier);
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
    add_stream(capture, stream);
  if (stream->capture != capture)
    return spoil(capture, cudaErrorStreamCaptureMerge);
  emu_set_join(&stream->frontier, &event->frontier);
  return check_unspoiled(capture);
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
  capture->graph = emu_new_graph();
  capture->next = captures;
  captures = capture;
  add_stream(capture, stream);
  return cudaSuccess;
}

/* Whether every node is in the frontier or has another that depends on it. */
static bool is_joined(cudaGraph_t graph, const emu_node_set *frontier) {
  bool *is_awaited = emu_zalloc(graph->count + 1, sizeof *is_awaited);
  for (uint32_t i = 0; i <= graph->count; i++) {
    const emu_node_set *set = i < graph->count ? &graph->nodes[i]->dependencies : frontier;
    for (uint32_t k = 0; k < set->count; k++)
      is_awaited[set->at[k]] = true;
  }
  const bool joined = !memchr(is_awaited, false, graph->count);
  free(is_awaited);
  return joined;
}

static cudaError_t end(cudaStream_t stream, cudaGraph_t *graph) {
  stream = emu_find_stream(stream);
  if (!stream || !graph)
    return stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle;
  *graph = NULL;
  emu_capture *capture = stream->capture, **link = &captures;
  if (!capture || stream != capture->streams[0])
    return capture ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState;
  const cudaError_t error = check_unspoiled(capture)
                                ?: is_joined(capture->graph, &stream->frontier)
                                   ? cudaSuccess
                                   : cudaErrorStreamCaptureUnjoined;
  for (uint32_t i = 0; i < capture->stream_count; i++) {
    capture->streams[i]->capture = NULL;
    emu_set_clear(&capture->streams[i]->frontier);
  }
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
    emu_refuse("the dependencies of a capturing stream");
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
