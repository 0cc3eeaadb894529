// Right kernels in several orders of addition, to calibrate the default tolerance. `fault` plants
// one of the faults that it must still catch. A block is one warp, so that a case costs little.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

enum Order { IN_SEQUENCE, STRIDED_THEN_TREE, CHUNKS_THEN_SEQUENCE, BACKWARD };
enum Fault { NONE, HALF_ACCUMULATOR, DROPPED_ELEMENT, ONE_PASS_VARIANCE, UNSHIFTED_EXPONENTIAL };

constexpr unsigned ALL = 0xffffffff;

template <class T> using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;

__device__ inline float fast_exp(float x) { return __expf(x); }
__device__ inline double fast_exp(double x) { return exp(x); }

template <class R> __device__ R add(R sum, R term, int fault) {
  return fault == HALF_ACCUMULATOR ? R(__half2float(__float2half(float(sum + term)))) : sum + term;
}

// Every lane gets the sum of term(0) to term(n - 1).
template <class R, class F> __device__ R warp_sum(int n, int order, int fault, F term) {
  const int lane = int(threadIdx.x);
  R sum = 0;
  n -= fault == DROPPED_ELEMENT && n > 100;
  if (order == STRIDED_THEN_TREE) {
    for (int i = lane; i < n; i += 32)
      sum = add(sum, term(i), fault);
    for (int mask = 16; mask; mask /= 2)
      sum = add(sum, __shfl_xor_sync(ALL, sum, mask), fault);
    return sum;
  }
  const int lanes = order == CHUNKS_THEN_SEQUENCE ? 4 : 1, chunk = (n + lanes - 1) / lanes;
  for (int i = lane * chunk; i < min(n, (lane + 1) * chunk); i++)
    sum = add(sum, term(order == BACKWARD ? n - 1 - i : i), fault);
  R total = 0;
  for (int from = 0; from < lanes; from++)
    total = add(total, __shfl_sync(ALL, sum, from), fault);
  return total;
}

template <class T> __global__ void sum(const T *x, T *out, int n, int order, int fault) {
  using R = Real<T>;
  const R total = warp_sum<R>(n, order, fault, [&](int i) { return R(x[i]); });
  if (threadIdx.x == 0)
    *out = T(total);
}

template <class T>
__global__ void dot(const T *x, const T *y, T *out, int n, int order, int fault) {
  using R = Real<T>;
  const R total = warp_sum<R>(n, order, fault, [&](int i) { return R(x[i]) * R(y[i]); });
  if (threadIdx.x == 0)
    *out = T(total);
}

template <class T> __global__ void softmax(const T *x, T *out, int cols, int order, int fault) {
  using R = Real<T>;
  x += size_t(blockIdx.x) * cols, out += size_t(blockIdx.x) * cols;
  R top = -INFINITY;
  for (int i = int(threadIdx.x); i < cols; i += 32)
    top = fmax(top, R(x[i]));
  for (int mask = 16; mask; mask /= 2)
    top = fmax(top, __shfl_xor_sync(ALL, top, mask));
  top = fault == UNSHIFTED_EXPONENTIAL ? 0 : top;
  const R scale =
      1 / warp_sum<R>(cols, order, fault, [&](int i) { return fast_exp(R(x[i]) - top); });
  for (int i = int(threadIdx.x); i < cols; i += 32)
    out[i] = T(fast_exp(R(x[i]) - top) * scale);
}

template <class T>
__global__ void layer_norm(const T *x, const T *gain, const T *bias, T *out, int cols, Real<T> eps,
                           int order, int fault) {
  using R = Real<T>;
  x += size_t(blockIdx.x) * cols, out += size_t(blockIdx.x) * cols;
  const R mean = warp_sum<R>(cols, order, fault, [&](int i) { return R(x[i]); }) / R(cols);
  const R centre = fault == ONE_PASS_VARIANCE ? 0 : mean;
  const R squares = warp_sum<R>(cols, order, fault, [&](int i) {
    const R distance = R(x[i]) - centre;
    return distance * distance;
  });
  const R variance = fmax(squares / R(cols) - (mean - centre) * (mean - centre), R(0));
  const R scale = 1 / sqrt(variance + eps);
  for (int i = int(threadIdx.x); i < cols; i += 32)
    out[i] = T((R(x[i]) - mean) * scale * R(gain[i]) + R(bias[i]));
}

// It rounds to T before it applies the gain, as many frameworks do.
template <class T>
__global__ void rms_norm(const T *x, const T *gain, T *out, int cols, Real<T> eps, int order,
                         int fault) {
  using R = Real<T>;
  x += size_t(blockIdx.x) * cols, out += size_t(blockIdx.x) * cols;
  const R squares = warp_sum<R>(cols, order, fault, [&](int i) { return R(x[i]) * R(x[i]); });
  const R scale = 1 / sqrt(squares / R(cols) + eps);
  for (int i = int(threadIdx.x); i < cols; i += 32)
    out[i] = T(R(T(R(x[i]) * scale)) * R(gain[i]));
}

// The order picks the form of tanh. Each loses all its digits in 1 + tanh(u) below u = -9.
template <class T> __global__ void gelu(const T *in, T *out, int n, int order) {
  using R = Real<T>;
  for (int i = int(threadIdx.x); i < n; i += 32) {
    const R x = R(in[i]), u = R(0.7978845608028654) * (x + R(0.044715) * x * x * x);
    out[i] = T(R(0.5) * x * (1 + (order % 2 ? tanh(u) : 1 - 2 / (fast_exp(2 * u) + 1))));
  }
}

template <class T> __global__ void prefix_sum(const T *x, T *out, int n, int order, int fault) {
  using R = Real<T>;
  const int lane = int(threadIdx.x), width = order == STRIDED_THEN_TREE ? 32 : 1;
  R carry = 0;
  if (order == CHUNKS_THEN_SEQUENCE || order == BACKWARD) { // each lane first sums all before it
    const int chunk = (n + 3) / 4, first = min(n, lane * chunk), end = min(n, first + chunk);
    for (int i = 0; first < end && i < first; i++)
      carry = add(carry, R(x[order == BACKWARD ? first - 1 - i : i]), fault);
    R own = 0;
    for (int i = first; i < end; i++)
      out[i] = T(carry + (own = add(own, R(x[i]), fault)));
    return;
  }
  for (int i = lane; lane < width && i - lane < n; i += width) {
    R own = i < n && !(fault == DROPPED_ELEMENT && i == 100) ? R(x[i]) : 0;
    for (int distance = 1; distance < width; distance *= 2) {
      const R before = __shfl_up_sync(ALL, own, distance);
      own = lane >= distance ? add(own, before, fault) : own;
    }
    own = add(carry, own, fault);
    if (i < n)
      out[i] = T(own);
    carry = width > 1 ? __shfl_sync(ALL, own, 31) : own;
  }
}

// With `cut`, it drops the low 13 bits of each factor, as tensor cores do for tf32.
template <class T>
__global__ void product(const T *a, const T *b, T *c, int m, int n, int k, int order, int fault,
                        bool cut) {
  using R = Real<T>;
  const auto factor = [&](T x) {
    return cut ? R(__uint_as_float(__float_as_uint(float(x)) & 0xffffe000)) : R(x);
  };
  const int terms = k - (fault == DROPPED_ELEMENT && k > 100);
  for (size_t at = threadIdx.x; at < size_t(m) * n; at += 32) {
    R sums[4] = {};
    for (int step = 0; step < terms; step++) {
      const size_t i = order == BACKWARD ? terms - 1 - step : step;
      R &sum = sums[order == STRIDED_THEN_TREE ? i % 4
                                               : (order == CHUNKS_THEN_SEQUENCE ? i * 4 / k : 0)];
      const R x = factor(a[at / n * k + i]), y = factor(b[i * n + at % n]);
      sum = order % 2 && !fault ? fma(x, y, sum) : add(sum, x * y, fault);
    }
    c[at] = T((sums[0] + sums[1]) + (sums[2] + sums[3]));
  }
}

// Its product is rounded to T, which is right only if the model declares that precision.
template <class T> __global__ void multiply_add(const T *x, const T *y, const T *z, T *out, int n) {
  for (int i = int(threadIdx.x); i < n; i += 32)
    out[i] = T(float(T(float(x[i]) * float(y[i]))) + float(z[i]));
}
