// Bare kernels and launchers, in a file with a main() that needs a library which is not here.
#include <cuda_fp16.h>

#define count 7 // a model's parameter has this name too

__global__ void twice(const float *in, float *out, int n) {
  for (int i = int(threadIdx.x); i < n; i += 32)
    out[i] = 2 * in[i];
}

// `in` is not const, as in many samples.
__global__ void twice_backward(float *in, float *out, int n, int wrong_at) {
  for (int i = n - 1 - int(threadIdx.x); i >= 0; i -= 32)
    out[i] = in[i] + (i == wrong_at ? 1 : in[i]);
}

template <class T> __global__ void axpy(float a, const T *x, T *y, int n) {
  for (int i = int(threadIdx.x); i < n; i += 32)
    y[i] = T(a * float(x[i]) + float(y[i]));
}

__global__ void histogram(const int *bin, unsigned long long *counts, int n) {
  for (int i = int(threadIdx.x); i < n; i += 32)
    atomicAdd(&counts[bin[i]], 1ULL);
}

// It copies `width` columns of each row.
__global__ void copy_rows(const int *in, int *out, int rows, int width, int stride) {
  for (int r = 0; r < rows; r++)
    for (int c = int(threadIdx.x); c < width; c += 32)
      out[r * stride + c] = in[r * stride + c];
}

template <class T> __global__ void copy_even(const T *in, T *out, int n) {
  for (int i = 2 * int(threadIdx.x); i < n; i += 64)
    out[i] = in[i];
}

__global__ void set_signs(const int *in, unsigned *mask, int n) {
  for (int i = int(threadIdx.x); i < n; i += 32)
    if (in[i] < 0)
      atomicOr(&mask[i / 32], 1u << i % 32);
    else
      atomicAnd(&mask[i / 32], ~(1u << i % 32));
}

// Each traps if its argument is not as the model's directives promise.
__global__ void promised(int n, int k, float eps, const float *x, const bool *flags, int *out) {
  if (n % 4 || n < 8 || n > 64 || k < 1 || k > n || eps != 0.25f)
    __trap();
  for (int i = 0; i < n; i++)
    if (!(x[i] >= 0.5f && x[i] <= 2) || reinterpret_cast<const unsigned char *>(flags)[i] > 1)
      __trap();
  *out = k;
}

cudaError_t with_stream(int n, const float *in, float *out, cudaStream_t stream) {
  twice<<<1, 32, 0, stream>>>(in, out, n);
  return n == 33 ? cudaErrorInvalidValue : cudaSuccess;
}

void without_stream(int n, const float *in, float *out, bool negate = false) {
  if (!negate)
    twice<<<1, 32>>>(in, out, n);
}

void defined_elsewhere();
int main() { defined_elsewhere(); }
