// The GPU's backend table: the device, streams, graphs and timing.
#include "gpu.cuh"

extern "C" {
#include "device/gpu/heap.h"

extern const wc_backend wc_backend_table;
}

#include <dlfcn.h>

#include <cstdlib>
#include <utility>

namespace wc_gpu {
namespace {

wc_backend_config config;
const wc_gpu_heap *heap;
thread_local bool capturing;

using Limits = std::pair<size_t, size_t>;
Limits first_limits;

// The stack's limit is left out, since the driver itself raises it for a kernel that needs more.
wc_cuda_error read_limits(Limits &limits) {
  WC_TRY(cudaDeviceGetLimit(&limits.first, cudaLimitMallocHeapSize));
  return cudaDeviceGetLimit(&limits.second, cudaLimitPrintfFifoSize);
}

bool limits_changed() {
  Limits now;
  return read_limits(now) != cudaSuccess || now != first_limits;
}

cudaEvent_t event_of(void *mark) { return static_cast<cudaEvent_t>(mark); }

wc_cuda_error record_mark(wc_stream stream, void **mark) {
  cudaEvent_t event = nullptr;
  WC_TRY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  *mark = event;
  return cudaEventRecord(event, stream);
}

// An error in these is sticky, and shows when the call is waited for.
const wc_stream_marks marks = {
    record_mark, [](void *mark) { return cudaEventQuery(event_of(mark)) != cudaErrorNotReady; },
    [](void *mark) {
      cudaEventSynchronize(event_of(mark));
      cudaEventDestroy(event_of(mark));
    }};

wc_cuda_error after_wait(cudaError_t error) {
  if (!error)
    wc_heap_reclaim();
  return error;
}

wc_cuda_error open(const wc_backend_config *chosen) {
  config = *chosen;
  heap = wc_heap_open(&wc_backend_table, &marks, config.report);
  // Blocking launches, or too few connections, run streams one after another, which hides work on a
  // wrong one. With the default of 8, one slot's slow producer holds up the streams of others.
  unsetenv("CUDA_LAUNCH_BLOCKING");
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", config.threaded ? "32" : "8", 1);
  // Loading a kernel at its first launch waits for the device and wipes shared memory, so a case
  // would fail in a campaign and pass in a replay.
  setenv("CUDA_MODULE_LOADING", "EAGER", 0);
  WC_TRY(cudaSetDevice(config.device));
  WC_TRY(read_limits(first_limits));
  WC_TRY(open_memory(config.device, config.plain_memory));
  WC_TRY(open_jitter());
  return open_disturbances(config.device);
}

// A library from the user's own build has no shim.
wc_shim *shim_of(void *module) { return static_cast<wc_shim *>(dlsym(module, WC_SHIM_SYMBOL)); }

wc_cuda_error attach(void *module) {
  wc_shim *shim = shim_of(module);
  if (!shim)
    return cudaSuccess;
  // In a capture, CUDA itself must see an allocation, to record it or to refuse it.
  shim->heap = []() -> const wc_gpu_heap * {
    return capturing || config.plain_memory ? nullptr : heap;
  };
  return shim->start();
}

wc_cuda_error last_error(void *module) {
  static thread_local void *known_module;
  static thread_local wc_shim *shim;
  if (module != known_module)
    shim = shim_of(known_module = module);
  return shim ? shim->last_error() : cudaSuccess;
}

wc_cuda_error prepare(wc_stream stream, const wc_conditions *conditions) {
  if (conditions->jitter)
    WC_TRY(set_jitter(stream, *shim_of(conditions->jittered_module), conditions->jitter));
  return disturb(stream, conditions);
}

wc_cuda_error capture_begin(wc_stream stream) {
  WC_TRY(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  capturing = true;
  return cudaSuccess;
}

wc_cuda_error capture_end(wc_stream stream, wc_graph **out) {
  capturing = false;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  cudaError_t error = cudaStreamEndCapture(stream, &graph);
  if (!error) {
    error = cudaGraphInstantiateWithFlags(&ready, graph, 0);
    WC_TRY(cudaGraphDestroy(graph));
  }
  cudaGetLastError();
  *out = reinterpret_cast<wc_graph *>(ready);
  return error;
}

// Behind a stall, the work is all queued before the clock starts.
wc_cuda_error time(wc_stream stream, wc_cuda_error (*work)(void *), void *argument,
                   double *seconds) {
  static thread_local cudaEvent_t start, stop;
  if (!stop) {
    WC_TRY(cudaEventCreate(&start));
    WC_TRY(cudaEventCreate(&stop));
  }
  float milliseconds = 0;
  WC_TRY(stall(stream));
  WC_TRY(cudaEventRecord(start, stream));
  WC_TRY(work(argument));
  WC_TRY(cudaEventRecord(stop, stream));
  WC_TRY(cudaEventSynchronize(stop));
  WC_TRY(cudaEventElapsedTime(&milliseconds, start, stop));
  *seconds = 1e-3 * static_cast<double>(milliseconds);
  return cudaSuccess;
}

cudaGraphExec_t native(wc_graph *graph) { return reinterpret_cast<cudaGraphExec_t>(graph); }

wc_backend make_table() {
  using Error = wc_cuda_error;
  wc_backend table{};
  table.open = open;
  table.error_name = [](Error error) { return cudaGetErrorName(static_cast<cudaError_t>(error)); };
  table.attach = attach;
  table.last_error = last_error;
  table.limits_changed = limits_changed;
  table.map = map;
  table.unmap = unmap;
  table.expose = [](const wc_region *, void *, size_t, const char *) {}; // the pages do it
  table.host_allocate = [](void **out, size_t bytes) -> Error {
    return cudaMallocHost(out, bytes);
  };
  table.heap_poison = wc_heap_poison;
  table.heap_fail = wc_heap_fail;
  table.heap_has_failed = wc_heap_has_failed;
  table.heap_balance = wc_heap_balance;
  table.stream_create = [](wc_stream *out) -> Error {
    return cudaStreamCreateWithFlags(out, cudaStreamNonBlocking);
  };
  table.move = move;
  table.copy = copy;
  table.stall = stall;
  table.wait = [](wc_stream stream) { return after_wait(cudaStreamSynchronize(stream)); };
  table.wait_all = [] { return after_wait(cudaDeviceSynchronize()); };
  table.prepare = prepare;
  table.capture_begin = capture_begin;
  table.capture_end = capture_end;
  table.graph_launch = [](wc_graph *graph, wc_stream stream) -> Error {
    return cudaGraphLaunch(native(graph), stream);
  };
  table.graph_destroy = [](wc_graph *graph) -> Error {
    return cudaGraphExecDestroy(native(graph));
  };
  table.join = []() -> Error { return cudaSetDevice(config.device); };
  table.generate = generate;
  table.regenerate = regenerate;
  table.verify = verify;
  table.time = time;
  table.device_copy = [](wc_stream stream, void *to, const void *from, size_t bytes) -> Error {
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
  };
  table.random_access = random_access;
  return table;
}

} // namespace
} // namespace wc_gpu

extern "C" __attribute__((visibility("default"))) const wc_backend wc_backend_table =
    wc_gpu::make_table();
