#include "emu/api/graphs.h"

#include "emu/core/tasks.h"

#include <stdlib.h>

/* Memory that a launch left allocated outlives the graph, until the program frees it. */
void emu_release_graph(cudaGraph_t graph) {
  if (--graph->users)
    return;
  for (emu_node *at = graph->first, *next; at; at = next) {
    next = at->next;
    if (at->allocation && at->allocation->freed) {
      emu_run_pending();
      emu_discard(at->allocation);
    } else if (at->allocation)
      at->allocation->in_graph = false;
    free(at);
  }
  free(graph);
}
