// Faults that a wait inside the harness would hide, each with its correct twin. With one_pair.c.
#include <cuda_runtime.h>

#define TRY(call)                                                                                  \
  do {                                                                                             \
    if (const cudaError_t try_error = (call))                                                      \
      return try_error;                                                                            \
  } while (0)
#define ENTRY(variant, ...)                                                                        \
  extern "C" cudaError_t wck_one_##variant(unsigned *out, cudaStream_t stream) {                   \
    return __VA_ARGS__(out, stream);                                                               \
  }

namespace {

__global__ void store(unsigned *to, unsigned value) { *to = value; }
__global__ void copy(unsigned *to, const unsigned *from) { *to = *from; }

__global__ void store_one_late(unsigned *to) {
  for (const long long start = clock64(); clock64() - start < 4000000;) {
  }
  *to = 1;
}

enum Memory { PLAIN, POOLED };
enum Release { FREE, FREE_ASYNC };

// Of these ways to allocate and free, only cudaFree of plain memory waits for the kernel.
template <Memory M, Release R, bool WAITS>
cudaError_t read_back(unsigned *out, cudaStream_t stream) {
  static unsigned *pinned;
  void *block;
  if (!pinned)
    TRY(cudaMallocHost(&pinned, sizeof *pinned));
  *pinned = 0;
  TRY(M == PLAIN ? cudaMalloc(&block, 64) : cudaMallocAsync(&block, 64, stream));
  TRY(cudaStreamSynchronize(stream));
  store_one_late<<<1, 1, 0, stream>>>(pinned);
  TRY(R == FREE ? cudaFree(block) : cudaFreeAsync(block, stream));
  if (WAITS)
    TRY(cudaStreamSynchronize(stream));
  store<<<1, 1, 0, stream>>>(out, *pinned);
  return cudaStreamSynchronize(stream);
}

// The store runs well after cudaFreeAsync has returned.
template <unsigned INDEX> cudaError_t late_store(unsigned *out, cudaStream_t stream) {
  unsigned *block;
  TRY(cudaMallocAsync(&block, 3 * sizeof *block, stream));
  store_one_late<<<1, 1, 0, stream>>>(block + INDEX);
  copy<<<1, 1, 0, stream>>>(out, block + INDEX);
  return cudaFreeAsync(block, stream);
}

// In all it allocates more than a GPU has.
cudaError_t reuse(unsigned *out, cudaStream_t stream) {
  for (int round = 0; round < 100; round++) {
    unsigned *block;
    TRY(cudaMallocAsync(&block, size_t{1} << 30, stream));
    store<<<1, 1, 0, stream>>>(block, 1);
    copy<<<1, 1, 0, stream>>>(out, block);
    TRY(cudaFreeAsync(block, stream));
  }
  return cudaSuccess;
}

// The fault allocates in a way that a capture forbids.
template <Memory M> cudaError_t own_graph(unsigned *out, cudaStream_t stream) {
  static cudaStream_t recorder;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  unsigned *block;
  if (!recorder)
    TRY(cudaStreamCreateWithFlags(&recorder, cudaStreamNonBlocking));
  TRY(cudaStreamBeginCapture(recorder, cudaStreamCaptureModeThreadLocal));
  if ((M == PLAIN ? cudaMalloc(&block, 4) : cudaMallocAsync(&block, 4, recorder)) == cudaSuccess) {
    store<<<1, 1, 0, recorder>>>(block, 1);
    copy<<<1, 1, 0, recorder>>>(out, block);
    if (M == POOLED)
      cudaFreeAsync(block, recorder);
  }
  TRY(cudaStreamEndCapture(recorder, &graph));
  TRY(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  TRY(cudaGraphLaunch(runnable, stream));
  TRY(cudaGraphDestroy(graph));
  return cudaGraphExecDestroy(runnable);
}

template <bool RIGHT> cudaError_t on_stream(unsigned *out, cudaStream_t stream) {
  store<<<1, 1, 0, RIGHT ? stream : nullptr>>>(out, 1);
  return cudaGetLastError();
}

} // namespace

ENTRY(after_free_async, read_back<POOLED, FREE_ASYNC, false>)
ENTRY(twin_after_free_async, read_back<POOLED, FREE_ASYNC, true>)
ENTRY(after_pooled_free, read_back<POOLED, FREE, false>)
ENTRY(twin_after_plain_free, read_back<PLAIN, FREE, false>)
ENTRY(late_overrun, late_store<3>)
ENTRY(twin_late_store, late_store<2>)
ENTRY(malloc_in_capture, own_graph<PLAIN>)
ENTRY(twin_own_graph, own_graph<POOLED>)
ENTRY(default_stream, on_stream<false>)
ENTRY(twin_own_stream, on_stream<true>)
ENTRY(reuse, reuse)
