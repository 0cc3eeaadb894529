// All the probes of the runtime. To check their answers against an H100:
//   nvcc -arch=sm_90 -DSTANDALONE tests/emu/calls/probes.cu -o probes && ./probes
#include "launches.cuh"
#include "memory.cuh"
#include "waits.cuh"

#include "captures.cuh"
#ifndef __WARPCHECK_EMU__
#include "graphs.cuh"
#endif

// The name of a probe; NULL past the last.
extern "C" const char *probe_name(int index) {
  const Probe *probe = probes;
  while (probe && index--)
    probe = probe->next;
  return probe ? probe->name : nullptr;
}

// Gives a line for each wrong answer.
extern "C" const char *run_probe(const char *name) {
  const Probe *probe = probes;
  while (strcmp(probe->name, name) != 0)
    probe = probe->next;
  set_up();
  probe->run();
  return mismatches;
}

#ifdef STANDALONE
#include <sys/wait.h>
#include <unistd.h>

int main() {
  int failed = 0;
  for (const Probe *probe = probes; probe; probe = probe->next) {
    if (fork() == 0)
      return printf("%s", run_probe(probe->name)) != 0;
    int status = 1;
    wait(&status);
    if (status)
      fprintf(stderr, "FAIL %s\n", probe->name);
    failed |= status != 0;
  }
  return failed;
}
#else
// Faults that a GPU does not always report, and calls that the emulator lacks.
extern "C" void misuse(int which) {
  set_up();
  cudaLaunchAttribute attribute = {};
  const cudaLaunchConfig_t config = {2, 1, 0, nullptr, &attribute, 1};
  switch (which) {
  case 0:
    cudaMemcpy(memory + 1, memory, 8, cudaMemcpyDeviceToDevice);
    break;
  case 1:
    cudaMemset2D(memory, 2048, 0, 4, 3);
    break;
  case 2:
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {2, 1, 1};
    cudaLaunchKernelEx(&config, nothing);
    break;
#ifndef __WARPCHECK_EMU__
  case 3:
    store<<<1, 1>>>(variable, 1);
    break;
  case 4:
    cudaDestroyTextureObject(0);
    break;
  case 5:
    recurse<<<1, 1>>>(memory);
    break;
#endif
  }
  cudaDeviceSynchronize();
}

extern "C" int count_multiprocessors() {
  int count = 0;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}

extern "C" cudaError_t launch_with_much_shared_memory(bool opts_in) {
  if (opts_in)
    cudaFuncSetAttribute(nothing, DYNAMIC_LIMIT, 100000);
  nothing<<<1, 1, 100000>>>();
  return cudaGetLastError();
}

// A static constructor runs before the program has a chance to announce the library.
__constant__ int factor = 6;
__global__ void scale(int *value) { *value *= factor; }

extern "C" {
int early_result = [] {
  int value = 7, *own;
  cudaMalloc(&own, sizeof value);
  cudaMemcpy(own, &value, sizeof value, cudaMemcpyHostToDevice);
  scale<<<1, 1>>>(own);
  value = read_back(own);
  cudaFree(own);
  return value;
}();
}
#endif
