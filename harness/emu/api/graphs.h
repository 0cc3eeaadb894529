/* A graph of work, whether captured from streams or built node by node. */
#ifndef EMU_API_GRAPHS_H
#define EMU_API_GRAPHS_H

#include "emu/api/allocator.h"
#include "emu/common/task.h"

/* The values of cudaGraphNodeType. */
typedef enum {
  EMU_KERNEL_NODE,
  EMU_COPY_NODE,
  EMU_FILL_NODE,
  EMU_HOST_NODE,
  EMU_CHILD_NODE,
  EMU_EMPTY_NODE,
  EMU_ALLOCATION_NODE = 10,
  EMU_FREE_NODE
} emu_node_type;

/* Nodes of one graph, by their indices. */
typedef struct {
  uint32_t *at, count;
} emu_node_set;

/* What a node does. It owns its tasks' data and its child. */
typedef struct {
  emu_node_type type;
  emu_task *tasks; /* a copy has one for each row */
  size_t task_count;
  cudaGraph_t child;
} emu_node_work;

typedef struct CUgraphNode_st {
  cudaGraph_t graph;
  uint32_t index;
  uint64_t id, original; /* the latter is the id of the node that this is a copy of */
  uint64_t call;         /* the number of the runtime call that added it */
  emu_node_set dependencies;
  emu_node_work work;
  emu_allocation *allocation;
  bool frees_it; /* a later node frees the allocation */
  bool is_disabled;
} emu_node;

struct CUgraph_st {
  emu_node **nodes; /* in the order of their adding */
  uint32_t count, users;
  cudaGraph_t lender; /* owns the allocations of a copy; else NULL */
};

bool emu_set_has(const emu_node_set *set, uint32_t index);
void emu_set_add(emu_node_set *set, uint32_t index);
void emu_set_join(emu_node_set *set, const emu_node_set *other);
void emu_set_clear(emu_node_set *set);

void emu_work_add_task(emu_node_work *work, const emu_task *task);
emu_node_work emu_copy_work(const emu_node_work *work);
/* Frees what the node did so far, and takes over `work`. */
void emu_set_work(emu_node *node, emu_node_work work);

cudaGraph_t emu_new_graph(void);
emu_node *emu_add_node(cudaGraph_t graph, emu_node_type type);
cudaGraph_t emu_copy_graph(cudaGraph_t graph);
/* The copy of `original` in `copy`, or NULL. */
emu_node *emu_find_copy(cudaGraph_t copy, const emu_node *original);
bool emu_has_allocations(cudaGraph_t graph);
/* Frees the graph if this was its last user. */
void emu_release_graph(cudaGraph_t graph);

#endif
