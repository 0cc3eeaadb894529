#include "emu/api/graphs.h"

#include "emu/common/sink.h"
#include "emu/core/tasks.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for one more item in an array that is full at each power of two. */
static void *with_room(void *items, size_t count, size_t item_bytes) {
  if (count & (count - 1))
    return items;
  void *larger = emu_zalloc(count ? 2 * count : 1, item_bytes);
  if (count)
    memcpy(larger, items, count * item_bytes);
  free(items);
  return larger;
}

bool emu_set_has(const emu_node_set *set, uint32_t index) {
  for (uint32_t i = 0; i < set->count; i++)
    if (set->at[i] == index)
      return true;
  return false;
}

void emu_set_add(emu_node_set *set, uint32_t index) {
  if (emu_set_has(set, index))
    return;
  set->at = with_room(set->at, set->count, sizeof *set->at);
  set->at[set->count++] = index;
}

void emu_set_join(emu_node_set *set, const emu_node_set *other) {
  for (uint32_t i = 0; i < other->count; i++)
    emu_set_add(set, other->at[i]);
}

void emu_set_clear(emu_node_set *set) {
  free(set->at);
  *set = (emu_node_set){0};
}

void emu_work_add_task(emu_node_work *work, const emu_task *task) {
  work->tasks = with_room(work->tasks, work->task_count, sizeof *task);
  emu_task *added = &work->tasks[work->task_count++];
  *added = *task;
  added->data = task->data_bytes
                    ? memcpy(emu_zalloc(task->data_bytes, 1), task->data, task->data_bytes)
                    : NULL;
}

emu_node_work emu_copy_work(const emu_node_work *work) {
  emu_node_work copy = {.type = work->type,
                        .child = work->child ? emu_copy_graph(work->child) : NULL};
  for (size_t i = 0; i < work->task_count; i++)
    emu_work_add_task(&copy, &work->tasks[i]);
  return copy;
}

void emu_set_work(emu_node *node, emu_node_work work) {
  for (size_t i = 0; i < node->work.task_count; i++)
    free((void *)node->work.tasks[i].data);
  free(node->work.tasks);
  if (node->work.child)
    emu_release_graph(node->work.child);
  node->work = work;
}

cudaGraph_t emu_new_graph(void) {
  cudaGraph_t graph = emu_zalloc(1, sizeof *graph);
  graph->users = 1;
  return graph;
}

emu_node *emu_add_node(cudaGraph_t graph, emu_node_type type) {
  static uint64_t last_id;
  emu_node *node = emu_zalloc(1, sizeof *node);
  *node = (emu_node){.graph = graph,
                     .index = graph->count,
                     .id = ++last_id,
                     .call = emu_call_count,
                     .work.type = type};
  graph->nodes = (emu_node **)with_room((void *)graph->nodes, graph->count, sizeof(emu_node *));
  return graph->nodes[graph->count++] = node;
}

cudaGraph_t emu_copy_graph(cudaGraph_t graph) {
  cudaGraph_t copy = emu_new_graph();
  for (uint32_t i = 0; i < graph->count; i++) {
    const emu_node *original = graph->nodes[i];
    emu_node *node = emu_add_node(copy, original->work.type);
    node->original = original->id;
    emu_set_join(&node->dependencies, &original->dependencies);
    node->work = emu_copy_work(&original->work);
    node->allocation = original->allocation;
    node->frees_it = original->frees_it;
  }
  if (emu_has_allocations(graph)) {
    copy->lender = graph;
    graph->users++;
  }
  return copy;
}

emu_node *emu_find_copy(cudaGraph_t copy, const emu_node *original) {
  emu_node *found = original && original->index < copy->count ? copy->nodes[original->index] : NULL;
  return found && found->original == original->id ? found : NULL;
}

bool emu_has_allocations(cudaGraph_t graph) {
  for (uint32_t i = 0; i < graph->count; i++)
    if (graph->nodes[i]->allocation)
      return true;
  return false;
}

/* Memory that a launch left allocated outlives the graph, until the program frees it. */
static void release_allocation(emu_allocation *allocation) {
  if (!allocation->freed) {
    allocation->in_graph = false;
    return;
  }
  emu_run_pending();
  emu_discard(allocation);
}

void emu_release_graph(cudaGraph_t graph) {
  if (--graph->users)
    return;
  for (uint32_t i = 0; i < graph->count; i++) {
    emu_node *node = graph->nodes[i];
    if (node->allocation && !graph->lender)
      release_allocation(node->allocation);
    emu_set_clear(&node->dependencies);
    emu_set_work(node, (emu_node_work){0});
    free(node);
  }
  if (graph->lender)
    emu_release_graph(graph->lender);
  free((void *)graph->nodes);
  free(graph);
}
