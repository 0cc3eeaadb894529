// Kernels for test_compiled.c, which runs what nvcc makes of them. Each takes zeroed words and n.
#include <cassert>
#include <cstdio>

#define KERNEL extern "C" __global__ void

// ---- Loads that the optimiser adds. With n = 32 only the first warp uses the value, and it is in
// order with the store. With n = 33 a thread of the second warp uses it too, which is a race.

__device__ __forceinline__ void speculate(int *words, int n, int t) {
  __shared__ int value;
  if (t == 0)
    value = words[0] + 1;
  __syncwarp();
  int own = 1;
  if (t < n)
    own = value;
  __syncthreads();
  words[t] = own;
}

KERNEL speculated(int *words, int n) { speculate(words, n, int(threadIdx.x)); }
// With the warps exchanged, the plainest schedule makes the load before the store.
KERNEL speculated_early(int *words, int n) { speculate(words, n, 63 - int(threadIdx.x)); }

KERNEL hoisted(int *words, int n) {
  __shared__ int value;
  const int t = int(threadIdx.x);
  if (t == 0)
    value = words[0];
  __syncwarp();
  int sum = 1;
  for (int i = 0; i < n; i++)
    if (words[100 + i] + t < n)
      sum += value * i;
  __syncthreads();
  words[t] = sum;
}

// Three words are loaded as four, while another thread stores to word 35 - n.
KERNEL widened(int *words, int n) {
  __shared__ __align__(16) int parts[4];
  const int t = int(threadIdx.x);
  if (t < 3)
    parts[t] = words[t];
  __syncthreads();
  if (t == 40)
    parts[35 - n] = 7;
  const int sum = parts[0] + parts[1] + parts[2];
  __syncthreads();
  words[t] = sum + 1;
}

// ---- Calls

__device__ __noinline__ unsigned fibonacci(unsigned k) {
  return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2);
}

KERNEL recursion(unsigned *words, int) { words[threadIdx.x] = fibonacci(threadIdx.x % 11); }

struct Scale {
  __device__ virtual unsigned of(unsigned x) const { return 2 * x; }
};
struct Triple : Scale {
  __device__ unsigned of(unsigned x) const override { return 3 * x; }
};
struct Bytes {
  char at[11];
};

__device__ unsigned plus_one(unsigned x) { return x + 1; }
__device__ unsigned plus_two(unsigned x) { return x + 2; }
__device__ unsigned (*additions[2])(unsigned) = {plus_one, plus_two};

__device__ __noinline__ Bytes bump(Bytes bytes, int which, unsigned *callers) {
  bytes.at[which]++;
  *callers += 100;
  return bytes;
}

KERNEL pointers(unsigned *words, int n) {
  const unsigned t = threadIdx.x;
  Scale *scale = t % 3 ? new Scale : new Triple;
  unsigned x = additions[t % 2](scale->of(t));
  free(scale);
  const Bytes bytes = bump(Bytes{}, n, &x);
  words[t] = x + bytes.at[n];
}

__device__ __noinline__ unsigned from_neighbour(unsigned x) { return __shfl_xor_sync(~0U, x, 1); }

KERNEL shuffle_in_two_calls(unsigned *words, int n) {
  const unsigned t = threadIdx.x;
  if (t % 2)
    words[t] = from_neighbour(t + n) - n + 1000;
  else
    words[t + n] = from_neighbour(t);
}

// ---- The driver's functions

KERNEL prints(int *words, int n) {
  if (threadIdx.x == 1)
    words[0] = printf("%d|%5s|%-6.2f|%llx|%c|%03hd|%%\n", -n, "ab", 1.5, 1ULL << 40, 'z', short{7});
}

KERNEL asserts(int *, int n) { assert(threadIdx.x < n); }

// ---- Places

__device__ __noinline__ void count(int *word) {
  atomicAdd(word, 1); // the line of the fault
}

KERNEL overruns_in_a_helper(int *words, int n) {
  count(words + n); // the line of the call
  words[1] = 0;
}

// ---- Blocks that wait for each other

KERNEL chain(unsigned *words, int) {
  volatile unsigned *turn = words + 1024;
  if (threadIdx.x == 0) {
    while (*turn != blockIdx.x) {
    }
    words[blockIdx.x] = blockIdx.x ? words[blockIdx.x - 1] + 1 : 0;
    __threadfence();
    *turn = blockIdx.x + 1;
  }
}

// Nothing says that the flag can change, so the compiler loads it only once.
KERNEL plain_spin(int *words, int) {
  while (threadIdx.x == 0 && !words[0]) {
  }
  words[1 + threadIdx.x] = 1;
}
