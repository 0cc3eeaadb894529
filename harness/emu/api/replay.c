/* The runtime calls that instantiate, launch and destroy graphs.
 *
 * A launch cuts the graph into branches, which are chains of dependent nodes, and queues each on a
 * stream of its own. So only the graph's edges order its nodes, and a missing edge shows. */
#include "emu/api/replay.h"

#include "emu/api/streams.h"
#include "emu/common/epoch.h"
#include "emu/common/sink.h"

#include <stdlib.h>

enum { BRANCHES = 32 };

/* The graph's indices, each after those of its dependencies; NULL if it has a cycle. */
static uint32_t *sort_nodes(cudaGraph_t graph) {
  uint32_t *order = emu_zalloc(graph->count + 1, sizeof *order), count = 0;
  bool *is_placed = emu_zalloc(graph->count + 1, sizeof *is_placed);
  for (uint32_t before = UINT32_MAX; count < graph->count && count != before;) {
    before = count;
    for (uint32_t i = 0; i < graph->count; i++) {
      const emu_node_set *dependencies = &graph->nodes[i]->dependencies;
      bool is_ready = !is_placed[i];
      for (uint32_t k = 0; is_ready && k < dependencies->count; k++)
        is_ready = is_placed[dependencies->at[k]];
      if (is_ready)
        is_placed[order[count++] = i] = true;
    }
  }
  free(is_placed);
  if (count == graph->count)
    return order;
  free(order);
  return NULL;
}

static bool has_cycle(cudaGraph_t graph) {
  uint32_t *order = sort_nodes(graph);
  bool found = !order;
  free(order);
  for (uint32_t i = 0; !found && i < graph->count; i++)
    found = graph->nodes[i]->work.child && has_cycle(graph->nodes[i]->work.child);
  return found;
}

static cudaError_t instantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                               unsigned long long flags) {
  enum { USE_NODE_PRIORITY = 8 };
  const cudaError_t error = emu_require(executable && graph) ?: emu_check_unsafe_call(false) ?: emu_require(!has_cycle(graph));
  if (error)
    return error;
  if (flags & ~(unsigned long long)(cudaGraphInstantiateFlagAutoFreeOnLaunch | USE_NODE_PRIORITY))
    emu_refuse("graphs that a kernel launches");
  *executable = emu_zalloc(1, sizeof **executable);
  **executable =
      (struct CUgraphExec_st){.graph = emu_copy_graph(graph),
                              .frees_on_launch = flags & cudaGraphInstantiateFlagAutoFreeOnLaunch};
  return cudaSuccess;
}

typedef struct {
  cudaStream_t streams[BRANCHES];  /* the first is the launch's own */
  const emu_task *tails[BRANCHES]; /* the last task of each */
  uint32_t count;
  const emu_task *start, **ends; /* the latter is the last task of each node */
} launch_state;

static const emu_task *enqueue_graph(cudaGraph_t graph, cudaStream_t stream);

static const emu_task *enqueue_mark(cudaStream_t stream, const emu_clock *after) {
  return emu_enqueue(stream->queue, &(emu_task){.kind = EMU_TASK_MARK}, after);
}

/* The branch that ends in one of the node's dependencies, or BRANCHES. */
static uint32_t branch_to_continue(const launch_state *state, const emu_node *node) {
  for (uint32_t i = 0; i < node->dependencies.count; i++)
    for (uint32_t branch = 0; branch < state->count; branch++)
      if (state->tails[branch] == state->ends[node->dependencies.at[i]])
        return branch;
  return BRANCHES;
}

/* A branch whose work all comes before `after` anyway, or a new one. With none left, the node
 * shares a branch, which adds order: that can hide a fault but not invent one. */
static uint32_t spare_branch(launch_state *state, const emu_node *node, const emu_clock *after) {
  for (uint32_t branch = 0; branch < state->count; branch++) {
    const emu_task *tail = state->tails[branch];
    if (tail->clock.at[tail->queue] <= after->at[tail->queue])
      return branch;
  }
  if (state->count < BRANCHES) {
    state->streams[state->count] = emu_new_stream(false);
    state->streams[state->count]->queue->device = state->streams[0]->queue->device;
    return state->count++;
  }
  if (emu_config.approximated)
    emu_config.approximated();
  return node->index % BRANCHES;
}

static void enqueue_node(launch_state *state, const emu_node *node) {
  uint32_t branch = branch_to_continue(state, node);
  const bool continues = branch < BRANCHES;
  /* Its stream orders it after that dependency, in the way that a dependent launch may relax. */
  emu_clock after = state->start->clock;
  for (uint32_t i = 0; i < node->dependencies.count; i++) {
    const emu_task *end = state->ends[node->dependencies.at[i]];
    if (!continues || end != state->tails[branch])
      emu_clock_join(&after, &end->clock);
  }
  if (!continues)
    branch = spare_branch(state, node, &after);
  cudaStream_t stream = state->streams[branch];
  const size_t task_count = node->is_disabled ? 0 : node->work.task_count;
  const emu_task *last = continues && task_count ? NULL : enqueue_mark(stream, &after);
  for (size_t i = 0; i < task_count; i++)
    last = emu_enqueue(stream->queue, &node->work.tasks[i], &after);
  if (node->work.child)
    last = enqueue_graph(node->work.child, stream);
  if (node->allocation)
    node->allocation->freed = node->frees_it;
  state->tails[branch] = state->ends[node->index] = last;
}

/* Returns a task that comes after all of the graph's. */
static const emu_task *enqueue_graph(cudaGraph_t graph, cudaStream_t stream) {
  launch_state state = {.streams = {stream}, .count = 1};
  state.tails[0] = state.start = enqueue_mark(stream, NULL);
  state.ends = (const emu_task **)emu_zalloc(graph->count + 1, sizeof(emu_task *));
  uint32_t *order = sort_nodes(graph);
  for (uint32_t i = 0; order && i < graph->count; i++)
    enqueue_node(&state, graph->nodes[order[i]]);
  emu_clock after = {0};
  for (uint32_t i = 1; i < state.count; i++) {
    emu_clock_join(&after, &state.tails[i]->clock);
    emu_close_stream(state.streams[i]);
  }
  free(order);
  free((void *)state.ends);
  return enqueue_mark(stream, &after);
}

static cudaError_t launch(cudaGraphExec_t executable, cudaStream_t stream) {
  const cudaError_t error =
      emu_require(executable) ?: emu_use_stream(&stream) ?: emu_check_not_captured(stream);
  if (error)
    return error;
  cudaGraph_t graph = executable->graph;
  for (uint32_t i = 0; i < graph->count; i++) {
    const emu_allocation *allocation = graph->nodes[i]->allocation;
    if (allocation && !allocation->freed && !executable->frees_on_launch)
      return cudaErrorInvalidValue;
  }
  if (executable->epoch == emu_epoch) /* its launches take turns, whichever their streams */
    enqueue_mark(stream, &executable->ending);
  executable->ending = enqueue_graph(graph, stream)->clock;
  executable->epoch = emu_epoch;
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
