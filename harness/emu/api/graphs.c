/* Capture and replay. Each stream that joins a capture is a branch of the graph, and a replay
 * queues each branch on a stream of its own. */
#include "emu/api/graphs.h"

#include "emu/api/allocator.h"
#include "emu/common/findings.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BRANCHES = 32 };

typedef struct emu_node {
  emu_task task; /* its clock counts each branch's nodes that do work */
  uint32_t branch;
  const struct emu_node *after; /* besides the one before it on its branch */
  const emu_task *queued;       /* during a replay */
  void *allocation;
  bool freed; /* by the graph itself, which then keeps the memory for its replays */
  struct emu_node *next;
} node;

struct CUgraph_st {
  node *first, *last;
  uint32_t branches, users;
};

typedef struct emu_capture emu_capture;

struct emu_capture {
  uint64_t number;
  enum cudaStreamCaptureMode mode;
  bool spoiled;
  cudaGraph_t graph;
  cudaStream_t streams[MAX_BRANCHES];
  emu_clock clocks[MAX_BRANCHES];
  emu_capture *next;
};

static emu_capture *captures;
static uint64_t last_number;

static cudaError_t spoil(emu_capture *capture, cudaError_t error) {
  capture->spoiled = true;
  return emu_fail(error);
}

cudaError_t emu_check_unsafe_call(bool even_if_relaxed) {
  cudaError_t error = cudaSuccess;
  for (emu_capture *capture = captures; capture; capture = capture->next)
    if (even_if_relaxed || capture->mode != cudaStreamCaptureModeRelaxed)
      error = spoil(capture, cudaErrorStreamCaptureUnsupported);
  return error;
}

cudaError_t emu_check_legacy_use(void) {
  for (emu_capture *capture = captures; capture; capture = capture->next)
    for (uint32_t i = 0; i < capture->graph->branches; i++)
      if (capture->streams[i]->queue->blocking)
        return spoil(capture, cudaErrorStreamCaptureImplicit);
  return cudaSuccess;
}

cudaError_t emu_check_not_captured(cudaStream_t stream) {
  return stream->capture ? spoil(stream->capture, cudaErrorStreamCaptureUnsupported) : cudaSuccess;
}

static void add_branch(emu_capture *capture, cudaStream_t stream) {
  if (capture->graph->branches == MAX_BRANCHES)
    emu_report_unsupported(0, "captures of more than 32 streams");
  stream->capture = capture;
  stream->branch = capture->graph->branches++;
  capture->streams[stream->branch] = stream;
}

static cudaError_t add_node(cudaStream_t stream, const emu_task *task, const node *after) {
  emu_capture *capture = stream->capture;
  if (capture->spoiled)
    return emu_fail(cudaErrorStreamCaptureInvalidated);
  emu_clock *clock = &capture->clocks[stream->branch];
  if (after)
    emu_clock_join(clock, &after->task.clock);
  clock->at[stream->branch] += task->kind != EMU_TASK_MARK;
  node *added = emu_zalloc(1, sizeof *added + task->data_bytes);
  *added = (node){.task = *task, .branch = stream->branch, .after = after};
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
  for (node *at = stream->capture->graph->first; at; at = at->next)
    if (at->allocation == task->free.pointer && !at->freed) {
      at->freed = true;
      return add_node(stream, &(emu_task){.kind = EMU_TASK_MARK}, NULL);
    }
  return spoil(stream->capture, cudaErrorInvalidValue);
}

/* Each replay finds the memory dirty, as a fresh allocation would be. */
cudaError_t emu_capture_allocation(cudaStream_t stream, void *pointer, size_t bytes,
                                   emu_site site) {
  const emu_task dirty = {.kind = EMU_TASK_COPY,
                          .site = site,
                          .copy = {.to = pointer, .bytes = bytes, .fill = 0xa5, .poison = true}};
  const cudaError_t error = add_node(stream, &dirty, NULL);
  if (error)
    emu_release(pointer, site);
  else
    stream->capture->graph->last->allocation = pointer;
  return error;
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
  emu_capture *capture = captures;
  while (capture && capture->number != event->capture)
    capture = capture->next;
  if (!capture)
    return emu_fail(cudaErrorInvalidValue);
  if (emu_is_legacy(stream))
    return spoil(capture, cudaErrorStreamCaptureImplicit);
  if (!stream->capture)
    add_branch(capture, stream);
  if (stream->capture != capture)
    return spoil(capture, cudaErrorStreamCaptureMerge);
  return add_node(stream, &(emu_task){.kind = EMU_TASK_MARK}, event->node);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode) {
  stream = emu_find_stream(stream);
  if (!stream)
    return emu_fail(cudaErrorInvalidResourceHandle);
  if (emu_is_legacy(stream) || stream->capture)
    return emu_fail(stream->capture ? cudaErrorIllegalState : cudaErrorStreamCaptureUnsupported);
  emu_capture *capture = emu_zalloc(1, sizeof *capture);
  capture->number = ++last_number;
  capture->mode = mode;
  capture->graph = emu_zalloc(1, sizeof *capture->graph);
  capture->graph->users = 1;
  capture->next = captures;
  captures = capture;
  add_branch(capture, stream);
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  stream = emu_find_stream(stream);
  if (!stream || !graph)
    return emu_fail(stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle);
  *graph = NULL;
  emu_capture *capture = stream->capture, **link = &captures;
  if (!capture || stream->branch)
    return emu_fail(capture ? cudaErrorStreamCaptureUnmatched : cudaErrorIllegalState);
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
    cudaGraphDestroy(capture->graph);
  else
    *graph = capture->graph;
  free(capture);
  return emu_fail(error);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
  stream = emu_find_stream(stream);
  if (!stream || !status)
    return emu_fail(stream ? cudaErrorInvalidValue : cudaErrorInvalidResourceHandle);
  *status = !stream->capture           ? cudaStreamCaptureStatusNone
            : stream->capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                       : cudaStreamCaptureStatusActive;
  return cudaSuccess;
}

/* A graph never changes after its capture, so an executable one is the same object. */
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
  if (!executable || !graph)
    return emu_fail(cudaErrorInvalidValue);
  if (flags)
    emu_report_unsupported(EMU_CALLER(), "flags to cudaGraphInstantiate");
  graph->users++;
  *executable = (cudaGraphExec_t)graph;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  cudaGraph_t graph = (cudaGraph_t)executable;
  cudaStream_t branches[MAX_BRANCHES] = {emu_find_stream(stream)};
  if (!graph || !branches[0])
    return emu_fail(graph ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue);
  const cudaError_t error = emu_check_not_captured(branches[0]);
  if (error)
    return error;
  for (uint32_t i = 1; i < graph->branches; i++)
    branches[i] = emu_new_stream(false);
  for (node *at = graph->first; at; at = at->next)
    at->queued = emu_enqueue(branches[at->branch]->queue, &at->task,
                             at->after ? &at->after->queued->clock : NULL);
  for (uint32_t i = 1; i < graph->branches; i++)
    emu_close_stream(branches[i]);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  if (!graph)
    return emu_fail(cudaErrorInvalidValue);
  if (--graph->users)
    return cudaSuccess;
  for (node *at = graph->first, *next; at; at = next) {
    next = at->next;
    if (at->allocation && (at->freed || !at->queued)) {
      emu_run_pending();
      emu_release(at->allocation, at->task.site);
    }
    free(at);
  }
  free(graph);
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return cudaGraphDestroy((cudaGraph_t)executable);
}
