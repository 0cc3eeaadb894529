// The form of a probe: a few runtime calls, each with the answer that it must give. A probe has a
// process of its own, and starts with the memory, streams and events below.
#pragma once

#include <cuda_runtime.h>
#include <stdio.h>
#include <string.h>

struct Probe {
  const char *name;
  void (*run)();
  const Probe *next;
};

static const Probe *probes;
static char mismatches[2048];

static void expect(long long got, long long wanted, const char *text, const char *file, int line) {
  const size_t used = strlen(mismatches);
  if (got != wanted)
    snprintf(mismatches + used, sizeof mismatches - used, "%s:%d: %s is %lld, not %lld\n", file,
             line, text, got, wanted);
}

#define PROBE(name)                                                                                \
  static void name();                                                                              \
  static const Probe name##_probe = {#name, name, probes};                                         \
  [[maybe_unused]] static const Probe *name##_link = probes = &name##_probe;                       \
  static void name()

#define IS(value, wanted) expect((long long)(value), wanted, #value, __FILE__, __LINE__)
#define OK(call) IS(call, cudaSuccess)
#define LAST_ERROR_IS(error) IS(cudaGetLastError(), error)

constexpr int INTS = 1024;
static int *memory, *other_memory, *pinned; // zeroed
static cudaStream_t stream, other_stream;   // non-blocking
static cudaStream_t blocking_stream;
static cudaEvent_t event, other_event;

static void set_up() {
  int **const arrays[] = {&memory, &other_memory};
  for (int **array : arrays) {
    OK(cudaMalloc(array, INTS * sizeof(int)));
    OK(cudaMemset(*array, 0, INTS * sizeof(int)));
  }
  OK(cudaMallocHost(&pinned, 2 * sizeof(int)));
  pinned[0] = pinned[1] = 0;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&other_stream, cudaStreamNonBlocking));
  OK(cudaStreamCreate(&blocking_stream));
  OK(cudaEventCreate(&event));
  OK(cudaEventCreate(&other_event));
  OK(cudaDeviceSynchronize());
}

static int read_back(const int *from) {
  int value = -1;
  OK(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

__global__ void nothing() {}
__global__ void store(int *to, int value) { *to = value; }

// On a GPU it takes long enough to show whether the call after it waits.
__global__ void store_one_slowly(int *to) {
  for (const long long start = clock64(); clock64() - start < 3000000;) {
  }
  *to = 1;
}
