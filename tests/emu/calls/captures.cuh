// What a capture allows, and what spoils it.
#include "probe.cuh"

static cudaGraph_t graph;
static cudaGraphExec_t executable;

static void begin(cudaStream_t on = stream) {
  OK(cudaStreamBeginCapture(on, cudaStreamCaptureModeGlobal));
  store<<<1, 1, 0, on>>>(memory, 3);
}

static cudaError_t end(cudaStream_t on = stream) { return cudaStreamEndCapture(on, &graph); }

static void instantiate() {
  OK(end());
  OK(cudaGraphInstantiate(&executable, graph, 0));
}

#define SPOILS(call, error) (begin(), IS(call, error), IS(end(), cudaErrorStreamCaptureInvalidated))
#define IS_UNSAFE(call) SPOILS(call, cudaErrorStreamCaptureUnsupported)

PROBE(unsafe_calls_spoil_a_capture) {
  void *more;
  cudaGraphExec_t second;
  begin();
  instantiate();
  const cudaGraph_t first = graph;
  OK(cudaEventRecord(event, other_stream));
  IS_UNSAFE(cudaStreamSynchronize(other_stream));
  IS_UNSAFE(cudaStreamQuery(other_stream));
  IS_UNSAFE(cudaEventQuery(event));
  IS_UNSAFE(cudaFree(nullptr));
  IS_UNSAFE(cudaMalloc(&more, 4));
  IS_UNSAFE(cudaMallocAsync(&more, 4, other_stream));
  IS_UNSAFE(cudaGraphLaunch(executable, stream));
  IS_UNSAFE(cudaGraphInstantiate(&second, first, 0));
  SPOILS(cudaStreamWaitEvent(stream, event), cudaErrorStreamCaptureIsolation);
  SPOILS((cudaEventRecord(event, stream), cudaEventSynchronize(event)), cudaErrorCapturedEvent);
  SPOILS((nothing<<<0, 1, 0, stream>>>(), cudaGetLastError()), BAD_SHAPE);
}

PROBE(other_calls_leave_it_alone) {
  int pageable = 0;
  size_t available, total;
  void *pointer;
  cudaStream_t created;
  OK(cudaMallocAsync(&pointer, 4, stream));
  begin();
  IS(cudaFreeAsync(pointer, stream), cudaErrorInvalidValue);
  OK(cudaMemcpy(&pageable, other_memory, 4, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy(other_memory, &pageable, 4, cudaMemcpyHostToDevice));
  OK(cudaMemset(other_memory, 0, 4));
  OK(cudaMemcpyToSymbol(variable, &pageable, 4));
  OK(cudaMemGetInfo(&available, &total));
  OK(cudaStreamCreate(&created));
  OK(cudaGetSymbolAddress(&pointer, variable));
  OK(cudaFuncSetAttribute(with_dynamic, DYNAMIC_LIMIT, 100000));
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  OK(cudaMalloc(&pointer, 4));
  OK(end());
}

PROBE(the_legacy_stream_cannot_wait_for_a_capture) {
  cudaStreamCaptureStatus status;
  begin(blocking_stream);
  IS(cudaStreamIsCapturing(nullptr, &status), cudaErrorStreamCaptureImplicit);
  OK(end(blocking_stream));
  begin(blocking_stream);
  nothing<<<1, 1>>>();
  LAST_ERROR_IS(cudaErrorStreamCaptureImplicit);
  IS(end(blocking_stream), cudaErrorStreamCaptureInvalidated);
}

PROBE(a_branch_with_work_must_be_joined) {
  const auto fork = [](bool works) {
    begin();
    OK(cudaEventRecord(event, stream));
    OK(cudaStreamWaitEvent(other_stream, event));
    if (works)
      nothing<<<1, 1, 0, other_stream>>>();
  };
  fork(false);
  OK(end());
  IS(cudaEventQuery(event), cudaErrorInvalidValue);
  IS(cudaStreamWaitEvent(other_stream, event), cudaErrorInvalidValue);
  fork(true);
  IS(end(), cudaErrorStreamCaptureUnjoined);
  fork(true);
  OK(cudaEventRecord(other_event, other_stream));
  OK(cudaStreamWaitEvent(stream, other_event));
  OK(cudaStreamDestroy(other_stream));
  OK(cudaEventDestroy(other_event));
  OK(end());
}

PROBE(a_graph_reads_pageable_memory_when_it_runs) {
  int in = 1, out = 0;
  begin();
  OK(cudaMemcpyAsync(memory, &in, 4, cudaMemcpyHostToDevice, stream));
  OK(cudaMemcpyAsync(&out, memory, 4, cudaMemcpyDeviceToHost, stream));
  instantiate();
  in = 2;
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaDeviceSynchronize());
  IS(out, 2);
}

PROBE(a_graphs_allocation_must_be_freed_before_it_runs_again) {
  int *own;
  begin();
  OK(cudaMallocAsync(&own, 4, stream));
  store<<<1, 1, 0, stream>>>(own, 4);
  instantiate();
  OK(cudaGraphLaunch(executable, stream));
  IS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
  OK(cudaFreeAsync(own, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaStreamSynchronize(stream));
  IS(read_back(own), 4);
  OK(cudaFree(own));
}
