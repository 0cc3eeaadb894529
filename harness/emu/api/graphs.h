/* A captured graph. Each stream that joined the capture is a branch of it, and a launch queues each
 * branch on a stream of its own. */
#ifndef EMU_API_GRAPHS_H
#define EMU_API_GRAPHS_H

#include "emu/api/allocator.h"
#include "emu/common/task.h"

enum { EMU_BRANCHES = 32 };

typedef struct emu_node {
  emu_task task; /* its clock counts each branch's nodes that do work */
  uint32_t branch;
  const struct emu_node *after; /* besides the one before it on its branch */
  const emu_task *queued;       /* during a launch */
  emu_allocation *allocation;
  bool frees_it; /* a later node frees the allocation */
  struct emu_node *next;
} emu_node;

struct CUgraph_st {
  emu_node *first, *last;
  uint32_t branches, users;
};

/* Frees the graph if this was its last user. */
void emu_release_graph(cudaGraph_t graph);

#endif
