/* The calls that add a node to a graph, or change what one does. Each captures the stream call that
 * does the same work, so that call's checks apply. */
#include "emu/api/launch.h"
#include "emu/api/replay.h"
#include "emu/common/sink.h"

#include <stdlib.h>
#include <string.h>

/* The layouts of cudaKernelNodeParams, cudaMemsetParams and cudaHostNodeParams. */
typedef struct {
  const void *kernel;
  emu_dim3 grid, block;
  unsigned shared_bytes;
  void **arguments, **extra;
} kernel_parameters;

typedef struct {
  void *to;
  size_t pitch;
  unsigned value, element_bytes;
  size_t width, height;
} fill_parameters;

typedef struct {
  cudaHostFn_t function;
  void *data;
} host_parameters;

cudaError_t cudaLaunchKernel(const void *kernel, emu_dim3 grid, emu_dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);

static cudaStream_t recorder;
static emu_node_work recorded;

static cudaError_t begin_recording(void) {
  return cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking)
             ?: cudaStreamBeginCapture(recorder, cudaStreamCaptureModeRelaxed);
}

/* Leaves the work in `recorded`, unless `error` says that its call failed. */
static cudaError_t end_recording(emu_node_type type, cudaError_t error) {
  cudaGraph_t graph = NULL;
  const cudaError_t ending = cudaStreamEndCapture(recorder, &graph);
  cudaStreamDestroy(recorder);
  recorded =
      !error && graph && graph->count ? emu_copy_work(&graph->nodes[0]->work) : (emu_node_work){0};
  recorded.type = type;
  if (graph)
    emu_release_graph(graph);
  return error ?: ending;
}

#define RECORD(type, call) (begin_recording() ?: end_recording(type, call))

static cudaError_t record_kernel(const kernel_parameters *launch) {
  if (launch && launch->extra)
    emu_refuse("a kernel node's arguments in `extra`");
  return emu_require(launch)
             ?: RECORD(EMU_KERNEL_NODE,
                       cudaLaunchKernel(launch->kernel, launch->grid, launch->block,
                                        launch->arguments, launch->shared_bytes, recorder));
}

/* The emulator fills with single bytes, so a row of a wider value becomes a copy of such a row. */
static void widen_fill(emu_task *task, const fill_parameters *fill) {
  uint8_t *row = emu_zalloc(task->copy.bytes, 1);
  for (size_t at = 0; at < task->copy.bytes; at += fill->element_bytes)
    memcpy(row + at, &fill->value, fill->element_bytes);
  task->data = row;
  task->data_bytes = task->copy.bytes;
}

static cudaError_t record_fill(const fill_parameters *fill) {
  const size_t bytes = fill ? fill->element_bytes : 0;
  if ((bytes != 1 && bytes != 2 && bytes != 4) || (uintptr_t)fill->to % bytes || !fill->width ||
      !fill->height)
    return cudaErrorInvalidValue;
  const size_t width = fill->width * bytes, pitch = fill->height == 1 ? width : fill->pitch;
  const cudaError_t error =
      RECORD(EMU_FILL_NODE,
             cudaMemset2DAsync(fill->to, pitch, (int)fill->value, width, fill->height, recorder));
  const uint8_t *value = (const uint8_t *)&fill->value;
  for (size_t i = 0; !error && memcmp(value, value + 1, bytes - 1) != 0 && i < recorded.task_count;
       i++)
    widen_fill(&recorded.tasks[i], fill);
  return error;
}

static cudaError_t record_host_call(const host_parameters *call) {
  return emu_require(call)
             ?: RECORD(EMU_HOST_NODE, cudaLaunchHostFunc(recorder, call->function, call->data));
}

static cudaError_t record_child(cudaGraph_t child) {
  if (!child || emu_has_allocations(child))
    return child ? cudaErrorNotSupported : cudaErrorInvalidValue;
  recorded = (emu_node_work){.type = EMU_CHILD_NODE, .child = emu_copy_graph(child)};
  return cudaSuccess;
}

static cudaError_t record_nothing(void) {
  recorded = (emu_node_work){.type = EMU_EMPTY_NODE};
  return cudaSuccess;
}

static cudaError_t check_place(emu_node *const *node, cudaGraph_t graph,
                               emu_node *const *dependencies, size_t count) {
  bool valid = node && graph && (dependencies || !count);
  for (size_t i = 0; valid && i < count; i++) {
    valid = dependencies[i] && dependencies[i]->graph == graph;
    for (size_t k = 0; valid && k < i; k++)
      valid = dependencies[k] != dependencies[i];
  }
  return emu_require(valid);
}

static cudaError_t add_recorded(emu_node **node, cudaGraph_t graph, emu_node *const *dependencies,
                                size_t count) {
  emu_node *added = emu_add_node(graph, recorded.type);
  emu_set_work(added, recorded);
  for (size_t i = 0; i < count; i++)
    emu_set_add(&added->dependencies, dependencies[i]->index);
  *node = added;
  return cudaSuccess;
}

static cudaError_t set_recorded(emu_node *node) {
  if (node && node->work.type == recorded.type) {
    emu_set_work(node, recorded);
    return cudaSuccess;
  }
  emu_set_work(&(emu_node){.work = recorded}, (emu_node_work){0});
  return cudaErrorInvalidValue;
}

#define LIST(...) __VA_ARGS__
#define ADD_API(name, parameters, record)                                                          \
  EMU_API(name, (emu_node * *node, cudaGraph_t graph, emu_node *const *dependencies, size_t count LIST parameters), \
          check_place(node, graph, dependencies, count) ?: (record) ?: add_recorded(node, graph, dependencies, count))

/* For one kind of node: add it, change it, and change it in an executable graph. */
#define NODE_API(kind, form, parameters, record)                                                   \
  ADD_API(cudaGraphAdd##kind##Node##form, (, LIST parameters), record)                             \
  EMU_API(cudaGraph##kind##NodeSetParams##form, (emu_node * node, LIST parameters),                \
          (record) ?: set_recorded(node))                                                          \
  EMU_API(cudaGraphExec##kind##NodeSetParams##form, (cudaGraphExec_t executable, const emu_node *node, LIST parameters), \
          emu_require(executable) ?: (record) ?: set_recorded(emu_find_copy(executable->graph, node)))

ADD_API(cudaGraphAddEmptyNode, (), record_nothing())
ADD_API(cudaGraphAddChildGraphNode, (, cudaGraph_t child), record_child(child))
NODE_API(Kernel, , (const kernel_parameters *launch), record_kernel(launch))
NODE_API(Memset, , (const fill_parameters *fill), record_fill(fill))
NODE_API(Host, , (const host_parameters *call), record_host_call(call))
NODE_API(Memcpy, , (const struct cudaMemcpy3DParms *copy),
         RECORD(EMU_COPY_NODE, cudaMemcpy3DAsync(copy, recorder)))
NODE_API(Memcpy, 1D, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
         RECORD(EMU_COPY_NODE, cudaMemcpyAsync(to, from, bytes, kind, recorder)))
NODE_API(Memcpy, ToSymbol,
         (const void *symbol, const void *from, size_t bytes, size_t offset,
          enum cudaMemcpyKind kind),
         RECORD(EMU_COPY_NODE,
                cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, recorder)))
NODE_API(Memcpy, FromSymbol,
         (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
         RECORD(EMU_COPY_NODE,
                cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, recorder)))
