/* The runtime calls that instantiate, launch and destroy graphs. */
#include "emu/api/graphs.h"
#include "emu/api/streams.h"
#include "emu/common/sink.h"

#include <stdlib.h>

/* A graph never changes after its capture, so its instances share it. */
struct CUgraphExec_st {
  cudaGraph_t graph;
  bool frees_on_launch;
};

static cudaError_t instantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                               unsigned long long flags) {
  enum { USE_NODE_PRIORITY = 8 };
  const cudaError_t error = emu_require(executable && graph) ?: emu_check_unsafe_call(false);
  if (error)
    return error;
  if (flags & ~(unsigned long long)(cudaGraphInstantiateFlagAutoFreeOnLaunch | USE_NODE_PRIORITY))
    emu_refuse("graphs that a kernel launches");
  graph->users++;
  *executable = emu_zalloc(1, sizeof **executable);
  **executable = (struct CUgraphExec_st){graph, flags & cudaGraphInstantiateFlagAutoFreeOnLaunch};
  return cudaSuccess;
}

static cudaError_t launch(cudaGraphExec_t executable, cudaStream_t stream) {
  const cudaError_t error =
      emu_require(executable) ?: emu_use_stream(&stream) ?: emu_check_not_captured(stream);
  if (error)
    return error;
  cudaGraph_t graph = executable->graph;
  for (const emu_node *at = graph->first; at; at = at->next)
    if (at->allocation && !at->allocation->freed && !executable->frees_on_launch)
      return cudaErrorInvalidValue;
  cudaStream_t branches[EMU_BRANCHES] = {stream};
  for (uint32_t i = 1; i < graph->branches; i++)
    branches[i] = emu_new_stream(false);
  /* A dependent launch in the graph must not take an earlier kernel for its primary. */
  if (graph->first && graph->first->task.kind == EMU_TASK_KERNEL)
    graph->first->task.kernel.is_dependent = false;
  for (emu_node *at = graph->first; at; at = at->next) {
    at->queued = emu_enqueue(branches[at->branch]->queue, &at->task,
                             at->after ? &at->after->queued->clock : NULL);
    if (at->allocation)
      at->allocation->freed = at->frees_it;
  }
  for (uint32_t i = 1; i < graph->branches; i++)
    emu_close_stream(branches[i]);
  return cudaSuccess;
}

static cudaError_t destroy(cudaGraph_t graph, cudaGraphExec_t executable) {
  if (!graph)
    return cudaErrorInvalidValue;
  emu_release_graph(graph);
  free(executable);
  return cudaSuccess;
}

EMU_API(cudaGraphInstantiate,
        (cudaGraphExec_t * executable, cudaGraph_t graph, unsigned long long flags),
        instantiate(executable, graph, flags))
EMU_API(cudaGraphInstantiateWithFlags,
        (cudaGraphExec_t * executable, cudaGraph_t graph, unsigned long long flags),
        instantiate(executable, graph, flags))
EMU_STREAM_API(cudaGraphUpload, _ptsz, (cudaGraphExec_t executable, cudaStream_t stream),
               emu_require(executable) ?: emu_use_stream(&stream))
EMU_STREAM_API(cudaGraphLaunch, _ptsz, (cudaGraphExec_t executable, cudaStream_t stream),
               launch(executable, stream))
EMU_API(cudaGraphDestroy, (cudaGraph_t graph), destroy(graph, NULL))
EMU_API(cudaGraphExecDestroy, (cudaGraphExec_t executable),
        destroy(executable ? executable->graph : NULL, executable))
