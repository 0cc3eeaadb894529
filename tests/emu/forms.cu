// The many ways to declare device functions and variables, which the rewriter must tell apart.
#include "fixture.cuh"

#include <algorithm>
#include <array>
#include <memory>
#include <string>

template <class T, int N> struct Cells {
  T at[N];
  __host__ __device__ Cells() {}
  __device__ explicit Cells(T first) : at{first} {}
  __device__ T &operator[](int i) { return at[i]; }
  __device__ T operator()() const noexcept { return at[0]; }
  __device__ bool operator<(const Cells &other) const { return at[0] < other.at[0]; }
  __device__ static T &common() {
    __shared__ T one;
    return one;
  }
};

struct Base {
  __device__ virtual int value() const { return 1; }
};
struct Derived : Base {
  __device__ int value() const override { return 2; }
};

struct Pair {
  int first, second;
};

static __forceinline__ __device__ int twice(int x) { return 2 * x; }
__device__ auto thrice(int x) -> decltype(x + 1) { return 3 * x; }
__device__ int (*operation)(int) = thrice;
__device__ Pair pair{1, 2}, pairs[] = {{3, 4}, {5, 6}};
__device__ Cells<int, (4 > 2)> cells;
__constant__ const int primes[] = {2, 3, 5};
static __device__ __align__(16) volatile unsigned counter = 1U << 3;
__device__ constexpr int seven = 7;
template <class T> __device__ T by_type;
namespace {
extern "C" {
__device__ int with_c_linkage;
}
} // namespace

template <class... Values> __global__ void sum(int *to, Values... values) { *to = (values + ...); }
template <class T> __global__ void mark(T *to);
template <> __global__ void mark<int>(int *to) { *to = 1; }
template __global__ void sum<int>(int *, int);
extern "C" __global__ void defaulted(int *to, int value = 5) { *to = value; }

__launch_bounds__(32) __global__
    static void use_all(const __grid_constant__ Pair given, Pair changed) {
  __shared__ Cells<int, 2> tile, Pair;
  __shared__ typename std::remove_const<const int>::type plain;
  __shared__ struct { int inner[2]; } unnamed;
  static int calls;
  const auto own = [] {
    __shared__ int in_lambda;
    return &in_lambda;
  };
  changed.first += int(threadIdx.x); // each thread has its own copy
  assert(changed.first == int(1 + threadIdx.x) && given.second == 2);
  if (threadIdx.x)
    return;
  tile[1] = Pair[0] = plain = unnamed.inner[1] = *own() = Cells<int, 1>::common() = ++calls;
  by_type<int> = with_c_linkage = cells[0] = *own();
  const Derived derived;
  const Base *volatile base = &derived;
  assert(by_type<int> == calls && base->value() == 2 && operation(twice(seven)) == 42);
  assert(plain == unnamed.inner[1]);
  assert(pairs[pair.first].second == 6 && primes[pair.second] == 5 && counter == 8);
}

FIXTURE(declarations) {
  const dim3 gridDim(1), blockDim(2);
  use_all<<<gridDim, blockDim, 0, stream>>>({1, 2}, Pair{1, 0});
  sum<<<1, 1, 0, stream>>>(memory, 1, 2L, '\3');
  mark<<<1, 1, 0, stream>>>(memory + 1);
  switch (fault) {
  default:
    defaulted<<<1, 1, 0, stream>>>(memory + 2);
  }
  const auto seen = std::make_shared<std::array<int, 3>>();
  OK(cudaMemcpyAsync(seen->data(), memory, sizeof *seen, cudaMemcpyDeviceToHost, stream));
  std::sort(seen->begin(), seen->end());
  static const std::string expected = "156";
  assert(std::to_string(100 * (*seen)[0] + 10 * (*seen)[1] + (*seen)[2]) == expected);
}

KERNEL(greeting, 1, 1) { printf("thread %u of %s\n", threadIdx.x, "one"); }
