/* The backend table over the emulator. */
#include "device/backend.h"

#include "emu/api/allocator.h"
#include "emu/api/graphs.h"
#include "emu/api/launch.h"
#include "emu/api/streams.h"
#include "emu/check/events.h"
#include "emu/core/absent_lanes.h"
#include "emu/core/copies.h"
#include "emu/core/device.h"
#include "emu/front/ptx/counts_file.h"
#include "emu/front/ptx/cudart/binaries.h"
#include "emu/front/source/source.h"

#include <stdlib.h>

/* The harness's own calls leave the subject's last error as it was. */
#define QUIETLY(call)                                                                              \
  __extension__({                                                                                  \
    const cudaError_t before = cudaPeekAtLastError(), result = (call);                             \
    emu_exchange_last_error(before);                                                               \
    (wc_cuda_error) result;                                                                        \
  })

static wc_cuda_error open_device(const wc_backend_config *config) {
  const emu_settings settings = {.device = config->device,
                                 .devices = config->emulated_devices,
                                 .strict = config->strict,
                                 .sink = config->report,
                                 .count_in = config->count_in,
                                 .work = config->work,
                                 .waived = config->waived,
                                 .approximated = config->approximated};
  if (!emu_open(&settings))
    return (wc_cuda_error)cudaGetLastError();
  return emu_source_open() ? cudaSuccess : cudaErrorInitializationError;
}

static const char *error_name(wc_cuda_error error) { return cudaGetErrorName((cudaError_t)error); }

static wc_cuda_error attach(void *module) {
  return ptx_has_binary(module) || emu_source_attach(module) ? cudaSuccess : cudaErrorInvalidValue;
}

static emu_refused_launch refused; /* during the subject's latest call */

static wc_cuda_error last_error(void *module) {
  (void)module;
  refused = emu_take_refused_launch();
  return (wc_cuda_error)cudaGetLastError();
}

static const char *error_cause(wc_cuda_error error) {
  return error && error == (wc_cuda_error)refused.error ? refused.text : NULL;
}

static bool limits_changed(void) {
  return emu_device.stack_bytes != EMU_DEFAULT_STACK || emu_device.heap_bytes != EMU_DEFAULT_HEAP;
}

static void expose(const wc_region *region, void *pointer, size_t bytes, const char *name) {
  emu_on_reuse((emu_area *)region->handle, pointer, bytes, name);
}

static wc_cuda_error map(wc_region *region, size_t bytes) {
  const emu_area *area = emu_map(bytes);
  if (!area)
    return cudaErrorMemoryAllocation;
  *region = (wc_region){(uint8_t *)area->origin, area->room, (uintptr_t)area};
  return cudaSuccess;
}

static wc_cuda_error unmap(const wc_region *region) {
  return emu_unmap((emu_area *)region->handle) ? cudaSuccess : cudaErrorInvalidValue;
}

/* Only the harness's own moves touch it, so the device need not know it. */
static wc_cuda_error host_allocate(void **pointer, size_t bytes) {
  return posix_memalign(pointer, 256, bytes ? bytes : 1) ? cudaErrorMemoryAllocation : cudaSuccess;
}

static wc_cuda_error stream_create(wc_stream *stream) {
  *stream = emu_new_stream(false);
  (*stream)->lasting = true;
  return cudaSuccess;
}

static emu_move native(const wc_move *one) {
  return (emu_move){one->to, one->from, one->bytes, one->fill, one->poison};
}

static wc_cuda_error move(wc_stream stream, const wc_move *moves, size_t count) {
  stream = emu_find_stream(stream);
  if (!stream || stream->capture || count > WC_MAX_MOVES)
    return cudaErrorInvalidValue;
  emu_move list[WC_MAX_MOVES];
  for (size_t i = 0; i < count; i++)
    list[i] = native(&moves[i]);
  const emu_task task = {.kind = EMU_TASK_MOVES, .data = list, .data_bytes = count * sizeof *list};
  emu_enqueue(stream->queue, &task, NULL);
  return cudaSuccess;
}

static wc_cuda_error copy(const wc_move *one) {
  const emu_move now = native(one);
  emu_move_now(&now);
  return cudaSuccess;
}

static wc_cuda_error stall(wc_stream stream) {
  return (wc_cuda_error)emu_submit(stream, &(emu_task){.kind = EMU_TASK_STALL});
}

static wc_cuda_error wait_stream(wc_stream stream) {
  return QUIETLY(cudaStreamSynchronize(stream));
}
static wc_cuda_error wait_all(void) { return QUIETLY(cudaDeviceSynchronize()); }

static wc_cuda_error prepare(wc_stream stream, const wc_conditions *conditions) {
  (void)stream;
  emu_begin_schedule(conditions->schedule, conditions->shared_poison);
  emu_probe_absent_lanes(conditions->absent_lanes);
  return cudaSuccess;
}

static wc_cuda_error capture_begin(wc_stream stream) {
  return QUIETLY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

static wc_cuda_error capture_end(wc_stream stream, wc_graph **graph) {
  cudaGraph_t captured = NULL;
  cudaGraphExec_t executable = NULL;
  const wc_cuda_error error = QUIETLY(cudaStreamEndCapture(stream, &captured)
                                          ?: cudaGraphInstantiate(&executable, captured, 0));
  if (captured)
    emu_release_graph(captured);
  *graph = (wc_graph *)executable;
  return error;
}

static wc_cuda_error graph_launch(wc_graph *graph, wc_stream stream) {
  return QUIETLY(cudaGraphLaunch((cudaGraphExec_t)graph, stream));
}

static wc_cuda_error graph_destroy(wc_graph *graph) {
  return QUIETLY(cudaGraphExecDestroy((cudaGraphExec_t)graph));
}

EMU_EXPORT const wc_backend wc_backend_table = {.open = open_device,
                                                .error_name = error_name,
                                                .attach = attach,
                                                .last_error = last_error,
                                                .error_cause = error_cause,
                                                .limits_changed = limits_changed,
                                                .set_multiprocessors = emu_set_multiprocessors,
                                                .map = map,
                                                .unmap = unmap,
                                                .expose = expose,
                                                .host_allocate = host_allocate,
                                                .heap_poison = emu_poison_allocations,
                                                .heap_fail = emu_fail_allocation,
                                                .heap_has_failed = emu_allocation_has_failed,
                                                .heap_balance = emu_allocated_bytes,
                                                .stream_create = stream_create,
                                                .move = move,
                                                .copy = copy,
                                                .stall = stall,
                                                .wait = wait_stream,
                                                .wait_all = wait_all,
                                                .prepare = prepare,
                                                .capture_begin = capture_begin,
                                                .capture_end = capture_end,
                                                .graph_launch = graph_launch,
                                                .graph_destroy = graph_destroy,
                                                .save_counts = ptx_save_counts};
