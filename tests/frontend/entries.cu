// Entries that only the ptx front end runs. They share a file, since nvcc takes seconds for each.
// The tests find lines by the comments at their ends.
#include <cassert>
#include <cstdlib>

#define ENTRY(variant)                                                                             \
  extern "C" cudaError_t wck_triple##variant(const unsigned *in, unsigned *out, size_t n,          \
                                             cudaStream_t stream)

// Nothing defines these.
extern "C" int cublasCreate_v2(void **handle);
namespace framework {
extern int threads;
}

__device__ unsigned triple(unsigned x) {
  asm("mul.lo.u32 %0, %0, 3;" : "+r"(x));
  return x;
}

__global__ void right(const unsigned *in, unsigned *out, size_t n) {
  if (n == 12345)   // one way
    out[n] = in[n]; // never
  if (threadIdx.x < n)
    out[threadIdx.x] = triple(in[threadIdx.x]); // always
}

__device__ void count(unsigned *counter) {
  atomicAdd(counter, 1); // inlined
}

__global__ void stray(unsigned *out, size_t n) {
  count(out + n); // caller
}

__global__ void magic(const unsigned *in, unsigned *out) {
  const unsigned x = in[threadIdx.x];
  out[threadIdx.x] = x == 0x5eed1234 ? 0 : triple(x);
}

ENTRY() {
  right<<<1, 64, 0, stream>>>(in, out, n);
  return cudaGetLastError();
}

ENTRY(_stray) {
  stray<<<1, 1, 0, stream>>>(out, n);
  return cudaGetLastError();
}

ENTRY(_magic) {
  magic<<<1, unsigned(n), 0, stream>>>(in, out);
  return cudaGetLastError();
}

ENTRY(_library) {
  void *handle;
  return cudaError_t(cublasCreate_v2(&handle) != 0); // library
}

ENTRY(_variable) {
  return cudaError_t(framework::threads != 0); // variable
}

ENTRY(_asserts) {
  assert(n > 64); // asserts
  return cudaSuccess;
}

ENTRY(_peeks) {
  return cudaError_t(in[0] == 1); // peeks
}

ENTRY(_exits) { exit(7); }

int main() { return 1; }
