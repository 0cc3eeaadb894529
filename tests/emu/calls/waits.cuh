// Which calls wait for the device, and which do not.
#include "probe.cuh"

PROBE(a_query_does_not_wait_but_a_loop_of_them_ends) {
  store_one_slowly<<<1, 1, 0, stream>>>(pinned);
  IS(cudaStreamQuery(stream), cudaErrorNotReady);
  IS(*pinned, 0);
  LAST_ERROR_IS(cudaSuccess);
  OK(cudaStreamQuery(other_stream));
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
  }
  IS(*pinned, 1);
}

PROBE(elapsed_time_does_not_wait) {
  float milliseconds;
  IS(cudaEventElapsedTime(&milliseconds, event, other_event), cudaErrorInvalidResourceHandle);
  OK(cudaEventSynchronize(event));
  OK(cudaEventRecord(event, stream));
  store_one_slowly<<<1, 1, 0, stream>>>(pinned);
  OK(cudaEventRecord(other_event, stream));
  IS(cudaEventElapsedTime(&milliseconds, event, other_event), cudaErrorNotReady);
  IS(*pinned, 0);
  while (cudaEventQuery(other_event) == cudaErrorNotReady) {
  }
  OK(cudaEventElapsedTime(&milliseconds, event, other_event));
  IS(*pinned, 1);
}

PROBE(a_free_waits_unless_the_memory_is_from_a_pool) {
  void *pooled;
  OK(cudaMallocAsync(&pooled, 64, stream));
  OK(cudaStreamSynchronize(stream));
  store_one_slowly<<<1, 1, 0, other_stream>>>(pinned);
  OK(cudaFree(pooled));
  IS(*pinned, 0);
  OK(cudaFree(other_memory));
  IS(*pinned, 1);
}

PROBE(a_copy_waits_if_it_involves_pageable_memory) {
  int pageable = 0;
  store_one_slowly<<<1, 1, 0, blocking_stream>>>(pinned);
  OK(cudaMemcpy(memory, other_memory, 4, cudaMemcpyDeviceToDevice));
  IS(*pinned, 0);
  OK(cudaMemcpy(memory, &pageable, 4, cudaMemcpyHostToDevice));
  IS(*pinned, 1);
  store_one_slowly<<<1, 1, 0, stream>>>(memory + 1);
  OK(cudaMemcpyAsync(&pageable, memory + 1, 4, cudaMemcpyDeviceToHost, stream));
  IS(pageable, 1);
}

PROBE(a_copy_within_the_host_waits) {
  const cudaMemcpyKind kinds[] = {cudaMemcpyHostToHost, cudaMemcpyDeviceToHost};
  for (const cudaMemcpyKind kind : kinds) {
    pinned[0] = pinned[1] = 0;
    store_one_slowly<<<1, 1, 0, stream>>>(pinned);
    OK(cudaMemcpyAsync(pinned + 1, pinned, 4, kind, stream));
    IS(pinned[1], 1);
  }
}

PROBE(a_stream_calls_host_functions_in_order) {
  store_one_slowly<<<1, 1, 0, stream>>>(pinned);
  const auto doubles = [](void *) {
    void *more;
    IS(cudaMalloc(&more, 4), cudaErrorNotPermitted);
    *pinned *= 2;
  };
  const auto adds = [](cudaStream_t own, cudaError_t status, void *to) {
    IS(own == stream && status == cudaSuccess, true);
    *static_cast<int *>(to) += 1;
  };
  OK(cudaLaunchHostFunc(stream, doubles, nullptr));
  OK(cudaStreamAddCallback(stream, adds, pinned, 0));
  OK(cudaStreamSynchronize(stream));
  IS(*pinned, 3);
  LAST_ERROR_IS(cudaSuccess);
}

PROBE(streams_and_events_keep_their_settings) {
  int least, greatest, priority;
  unsigned flags;
  float milliseconds;
  cudaStream_t urgent;
  cudaEvent_t untimed;
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100));
  OK(cudaStreamGetPriority(urgent, &priority));
  IS(least, 0);
  IS(greatest, -5);
  IS(priority, greatest);
  OK(cudaStreamGetFlags(nullptr, &flags));
  IS(flags, cudaStreamDefault);
  IS(cudaStreamDestroy(nullptr), cudaErrorInvalidResourceHandle);
  IS(cudaEventCreateWithFlags(&untimed, cudaEventInterprocess), cudaErrorInvalidValue);
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  OK(cudaEventRecord(untimed, urgent));
  OK(cudaEventSynchronize(untimed));
  IS(cudaEventElapsedTime(&milliseconds, untimed, untimed), cudaErrorInvalidResourceHandle);
}
