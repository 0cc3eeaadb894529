/* The calls that create, copy, list and connect graphs, and that update one from another. */
#include "emu/api/replay.h"

/* The values of cudaGraphExecUpdateResult, and the layout of cudaGraphExecUpdateResultInfo. */
typedef enum { UPDATED, TOPOLOGY_CHANGED = 2, NODE_TYPE_CHANGED } update_result;

typedef struct {
  update_result result;
  emu_node *node, *from_node;
} update_info;

static cudaError_t clone_graph(cudaGraph_t *copy, cudaGraph_t graph) {
  return emu_require(graph)
             ?: emu_has_allocations(graph) ? cudaErrorNotSupported
                                           : EMU_ANSWER(copy, emu_copy_graph(graph));
}

/* Without `nodes` it only counts. The places left over get NULL. */
static cudaError_t list_nodes(cudaGraph_t graph, emu_node **nodes, size_t *count, bool only_roots) {
  if (!graph || !count || (nodes && !*count))
    return cudaErrorInvalidValue;
  size_t found = 0;
  for (uint32_t i = 0; i < graph->count && (!nodes || found < *count); i++) {
    if (only_roots && graph->nodes[i]->dependencies.count)
      continue;
    if (nodes)
      nodes[found] = graph->nodes[i];
    found++;
  }
  for (size_t i = found; nodes && i < *count; i++)
    nodes[i] = NULL;
  *count = found;
  return cudaSuccess;
}

static cudaError_t connect(cudaGraph_t graph, emu_node *const *from, emu_node *const *to,
                           const uint64_t *edges, size_t count) {
  if (!graph || (count && (!from || !to)))
    return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; i++) {
    if (edges && edges[i]) /* a cudaGraphEdgeData, all zeros for a plain edge */
      emu_refuse("programmatic edges of a graph");
    if (!from[i] || !to[i] || from[i] == to[i] || from[i]->graph != graph ||
        to[i]->graph != graph || emu_set_has(&to[i]->dependencies, from[i]->index))
      return cudaErrorInvalidValue;
    emu_set_add(&to[i]->dependencies, from[i]->index);
  }
  return cudaSuccess;
}

static bool are_equal(const emu_node_set *a, const emu_node_set *b) {
  bool equal = a->count == b->count;
  for (uint32_t i = 0; equal && i < a->count; i++)
    equal = a->at[i] == b->at[i];
  return equal;
}

/* Nodes are paired in the order of their adding. */
static update_info compare(cudaGraph_t old, cudaGraph_t graph) {
  update_info info = {.result = old->count == graph->count ? UPDATED : TOPOLOGY_CHANGED};
  for (uint32_t i = 0; info.result == UPDATED && i < graph->count; i++) {
    emu_node *before = old->nodes[i], *node = graph->nodes[i];
    if (!are_equal(&before->dependencies, &node->dependencies))
      info = (update_info){TOPOLOGY_CHANGED, node, NULL};
    else if (before->work.type != node->work.type)
      info = (update_info){NODE_TYPE_CHANGED, node, NULL};
    else if (node->work.child)
      info = compare(before->work.child, node->work.child);
  }
  return info;
}

static cudaError_t update(cudaGraphExec_t executable, cudaGraph_t graph, update_info *info) {
  if (!executable || !graph || !info)
    return cudaErrorInvalidValue;
  if (emu_has_allocations(executable->graph) || emu_has_allocations(graph))
    emu_refuse("updates of a graph that allocates");
  *info = compare(executable->graph, graph);
  for (uint32_t i = 0; info->result == UPDATED && i < graph->count; i++)
    emu_set_work(executable->graph->nodes[i], emu_copy_work(&graph->nodes[i]->work));
  return info->result == UPDATED ? cudaSuccess : cudaErrorGraphExecUpdateFailure;
}

static cudaError_t enable(cudaGraphExec_t executable, const emu_node *original, bool enabled) {
  emu_node *node = executable ? emu_find_copy(executable->graph, original) : NULL;
  if (!node || node->work.type > EMU_FILL_NODE)
    return cudaErrorInvalidValue;
  node->is_disabled = !enabled;
  return cudaSuccess;
}

EMU_API(cudaGraphCreate, (cudaGraph_t * graph, unsigned flags),
        emu_require(!flags) ?: EMU_ANSWER(graph, emu_new_graph()))
EMU_API(cudaGraphClone, (cudaGraph_t * copy, cudaGraph_t graph), clone_graph(copy, graph))
EMU_API(cudaGraphNodeFindInClone, (emu_node * *found, const emu_node *original, cudaGraph_t copy),
        emu_require(copy &&emu_find_copy(copy, original))
            ?: EMU_ANSWER(found, emu_find_copy(copy, original)))
EMU_API(cudaGraphGetNodes, (cudaGraph_t graph, emu_node **nodes, size_t *count),
        list_nodes(graph, nodes, count, false))
EMU_API(cudaGraphGetRootNodes, (cudaGraph_t graph, emu_node **nodes, size_t *count),
        list_nodes(graph, nodes, count, true))
EMU_API(cudaGraphNodeGetType, (const emu_node *node, emu_node_type *type),
        emu_require(node) ?: EMU_ANSWER(type, node->work.type))
EMU_API(cudaGraphNodeSetEnabled,
        (cudaGraphExec_t executable, const emu_node *node, unsigned enabled),
        enable(executable, node, enabled))
EMU_API(cudaGraphExecUpdate, (cudaGraphExec_t executable, cudaGraph_t graph, update_info *info),
        update(executable, graph, info))
EMU_API(cudaGraphAddDependencies_v2,
        (cudaGraph_t graph, emu_node *const *from, emu_node *const *to, const uint64_t *edges,
         size_t count),
        connect(graph, from, to, edges, count))
/* Under its plain name it takes `edges` only from CUDA 13 on. */
EMU_API(cudaGraphAddDependencies,
        (cudaGraph_t graph, emu_node *const *from, emu_node *const *to, uintptr_t fourth,
         size_t fifth),
        emu_toolkit_version >= 13000 ? connect(graph, from, to, (const uint64_t *)fourth, fifth)
                                     : connect(graph, from, to, NULL, fourth))
