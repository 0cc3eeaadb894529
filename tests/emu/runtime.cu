// The host's calls, against the behaviour that CUDA documents.
#include "fixture.cuh"

__global__ void __launch_bounds__(128) add(int *to, int amount) { atomicAdd(to, amount); }

__global__ void staged(int *to) {
  extern __shared__ int dynamic[];
  __shared__ int fixed[256];
  dynamic[0] = fixed[0] = 1;
  *to = flag(dynamic[0]) + flag(fixed[0]);
}

static int read_back(const int *from, cudaStream_t stream) {
  int value = -1;
  OK(cudaMemcpyAsync(&value, from, sizeof value, cudaMemcpyDeviceToHost, stream));
  return value; // a copy to pageable memory has finished
}

FIXTURE(configuration) {
  add<<<0, 1, 0, stream>>>(memory, 1);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  add<<<1, dim3(1, 1, 65), 0, stream>>>(memory, 1);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  add<<<1, 129, 0, stream>>>(memory, 1);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  add<<<1, 1, 48 * 1024 + 1, stream>>>(memory, 1);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  assert(read_back(memory, stream) == 0);
  const auto limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
  FAILS(cudaFuncSetAttribute(staged, limit, 228 * 1024), cudaErrorInvalidValue);
  if (!fault)
    OK(cudaFuncSetAttribute(staged, limit, 100 * 1024));
  staged<<<1, 1, (fault ? 48 : 100) * 1024, stream>>>(memory);
  assert(read_back(memory, stream) == 2);
  int blocks, major;
  cudaDeviceProp device;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, staged, 256, 100 * 1024));
  OK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  OK(cudaGetDeviceProperties(&device, 0));
  assert(blocks == 2 && major == 9 && device.sharedMemPerBlockOptin == 227 * 1024);
  FAILS(cudaSetDevice(64), cudaErrorInvalidDevice);
}

__constant__ int factors[2] = {2, 3};
__device__ int product, unused;

__global__ void multiply() { product = factors[0] * factors[1]; }

FIXTURE(symbols) {
  int value = 7, *address;
  size_t bytes;
  OK(cudaMemcpyToSymbol(factors, &value, sizeof value, sizeof value));
  multiply<<<1, 1>>>();
  OK(cudaMemcpyFromSymbol(&value, product, sizeof value));
  OK(cudaGetSymbolAddress(reinterpret_cast<void **>(&address), product));
  OK(cudaGetSymbolSize(&bytes, factors));
  assert(value == 14 && read_back(address, nullptr) == 14 && bytes == 8);
  FAILS(cudaMemcpyToSymbol(factors, &value, sizeof value, 5), cudaErrorInvalidValue);
  FAILS(cudaMemcpyToSymbol(value, &value, sizeof value), cudaErrorInvalidSymbol);
}

FIXTURE(staging) {
  int pageable = 1, *pinned;
  OK(cudaMallocHost(&pinned, sizeof(int)));
  OK(cudaMemcpyAsync(memory, &pageable, sizeof(int), cudaMemcpyHostToDevice, stream));
  pageable = 2;
  *pinned = 0;
  OK(cudaMemcpyAsync(pinned, memory, sizeof(int), cudaMemcpyDeviceToHost, stream));
  if (fault != 1)
    OK(cudaStreamSynchronize(stream));
  assert(*pinned == 1);
  OK(cudaMemcpyAsync(memory + INTS - 1, pinned, 4, cudaMemcpyDefault, stream));
  OK(cudaMemsetAsync(memory + INTS - 1, 0, fault == 2 ? 5 : 4, stream));
  OK(cudaMemsetAsync(fault == 3 ? &pageable : memory, 0, 4, stream));
  OK(cudaFreeHost(pinned));
}

// The legacy stream orders blocking streams, and no others.
FIXTURE(legacy) {
  cudaStream_t other;
  int *own;
  OK(cudaStreamCreateWithFlags(&other, fault ? cudaStreamNonBlocking : cudaStreamDefault));
  OK(cudaMalloc(&own, sizeof(int)));
  OK(cudaMemset(own, 0, sizeof(int)));
  add<<<1, 1, 0, other>>>(own, 1);
  add<<<1, 1>>>(own, 2);
  add<<<1, 1, 0, cudaStreamPerThread>>>(own, 4);
  OK(cudaDeviceSynchronize());
  assert(read_back(own, nullptr) == 7);
  OK(cudaFree(own));
  OK(cudaStreamDestroy(other));
}

__global__ void meet(int *own, int *other) {
  flag(*own) = 1;
  while (!flag(*other)) {
  }
}

FIXTURE(two_kernels) {
  cudaStream_t other;
  OK(cudaStreamCreate(&other));
  OK(cudaStreamSynchronize(stream));
  meet<<<1, 1, 0, stream>>>(memory, memory + 1);
  meet<<<1, 1, 0, fault ? stream : other>>>(memory + 1, memory);
  OK(cudaStreamSynchronize(stream));
  OK(cudaStreamSynchronize(other));
  OK(cudaStreamDestroy(other));
}

FIXTURE(graphs) {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCaptureStatus status;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamIsCapturing(stream, &status));
  add<<<1, 2, 0, stream>>>(memory, 5);
  OK(cudaStreamEndCapture(stream, &graph));
  assert(status == cudaStreamCaptureStatusActive && read_back(memory, stream) == 0);
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaGraphExecDestroy(executable));
  assert(read_back(memory, stream) == 20);
}

// Called under capture.
FIXTURE(captured) {
  cudaStream_t side;
  cudaEvent_t event;
  void *own;
  OK(cudaStreamCreate(&side));
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(side, event));
  add<<<1, 1, 0, side>>>(memory, 1);
  OK(cudaEventRecord(event, side));
  if (fault != 1)
    OK(cudaStreamWaitEvent(stream, event));
  if (fault == 2)
    FAILS(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  if (fault == 3)
    FAILS(cudaMalloc(&own, 4), cudaErrorStreamCaptureUnsupported);
  if (fault == 4)
    FAILS(cudaMemset(memory, 0, 4), cudaErrorStreamCaptureImplicit);
  OK(cudaEventDestroy(event));
  OK(cudaStreamDestroy(side));
}
