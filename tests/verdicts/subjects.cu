// Subjects for pairs.c whose faults only a wide campaign meets, or that only seem to have one. Each
// fault stands beside its correct twin.
#include <cuda_runtime.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace {

struct Call {
  const uint32_t *in;
  uint32_t *out, *copy;
  size_t n, rows, planes;
  cudaStream_t stream;

  size_t count() const { return n * rows * planes; }
  unsigned blocks() const { return static_cast<unsigned>((count() + 31) / 32); }
};

// With `once`, each thread does one element however small the grid is.
__global__ void add_one(Call c, bool once) {
  const size_t count = c.n * c.rows * c.planes, threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
    c.out[i] = c.in[i] + 1;
    if (c.copy)
      c.copy[i] = c.in[i] + 1;
    if (once)
      break;
  }
}

__global__ void do_nothing() {}

__global__ void count_for_ever(volatile uint32_t *out) {
  for (;;)
    *out = *out + 1;
}

__global__ void read_often(const volatile uint32_t *in, size_t n, size_t times) {
  for (size_t i = 0; i < times; i++)
    (void)in[i % n];
}

__global__ void spin_in_registers() {
  for (volatile unsigned i = 0;; i = i + 1) {
  }
}

cudaError_t right(const Call &c) {
  add_one<<<std::clamp(c.blocks(), 1U, 64U), 32, 0, c.stream>>>(c, false);
  return cudaGetLastError();
}

int multiprocessors() {
  int count = 0;
  cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);
  return count;
}

// It takes shared memory for each element, up to 80 KiB. `opt_in` says whether to ask for that.
cudaError_t staged(const Call &c, bool opt_in) {
  constexpr size_t kMost = 80 << 10;
  if (opt_in)
    cudaFuncSetAttribute(do_nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, kMost);
  do_nothing<<<1, 1, std::min(4 * c.n, kMost), c.stream>>>();
  return right(c);
}

void compute_for(double seconds) {
  for (const auto start = std::clock();
       static_cast<double>(std::clock() - start) < seconds * CLOCKS_PER_SEC;) {
  }
}

} // namespace

#define ENTRY(name, ...)                                                                           \
  extern "C" cudaError_t wck_##name(const uint32_t *in, uint32_t *out, uint32_t *copy, size_t n,   \
                                    size_t rows, size_t planes, cudaStream_t stream) {             \
    Call c{in, out, copy, n, rows, planes, stream};                                                \
    __VA_ARGS__;                                                                                   \
    return right(c);                                                                               \
  }

ENTRY(row_right)
ENTRY(batch_right)
ENTRY(copy_right)

// State that earlier cases leave.
ENTRY(row_opts_in_late, return staged(c, 4 * n > 50000))
ENTRY(row_opts_in_once, static bool done; const bool first = !done; done = true;
      return staged(c, first))
ENTRY(row_sets_up_if_small, static bool ready; ready |= n < 200;
      if (!ready) return cudaErrorUnknown)
ENTRY(row_raises_limit_if_small, size_t bytes = 0;
      if (n < 200) cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
      cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize);
      if (bytes < 32 << 20) return cudaErrorUnknown)
ENTRY(row_raises_limit_once,
      static const cudaError_t set = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20);
      size_t bytes = 0; cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize);
      if (set || bytes < 32 << 20) return cudaErrorUnknown)
ENTRY(row_works_one_time, static int calls; if (calls++) return cudaErrorUnknown)

// The reach of the quick tier.
ENTRY(row_caps_grid, add_one<<<std::clamp(c.blocks(), 1U, 32768U), 32, 0, stream>>>(c, true);
      return cudaGetLastError())
ENTRY(row_wraps_at_2_to_31, if (n > INT32_MAX) c.out -= n)
ENTRY(row_writes_past_end, c.out++)
ENTRY(batch_rows_in_y, do_nothing<<<dim3(1, static_cast<unsigned>(rows)), 1, 0, stream>>>())
ENTRY(batch_planes_in_z, do_nothing<<<dim3(1, 1, static_cast<unsigned>(planes)), 1, 0, stream>>>())
ENTRY(row_has_room_for_128_multiprocessors, if (multiprocessors() > 128) return cudaErrorUnknown)
ENTRY(row_has_four_multiprocessors, if (multiprocessors() != 4) return cudaErrorUnknown)
ENTRY(row_counts_multiprocessors_once, static const int count = multiprocessors();
      if (count != multiprocessors()) return cudaErrorUnknown)

// Errors that the call does not return.
ENTRY(row_leaves_empty_grid, add_one<<<c.blocks(), 32, 0, stream>>>(c, false); return cudaSuccess)
ENTRY(row_leaves_failed_allocation, right(c); void *spare = nullptr;
      cudaMalloc(&spare, size_t{1} << 60); return cudaSuccess)

// Skips.
ENTRY(row_declines_large, if (n > 4) return cudaErrorNotSupported)
ENTRY(row_declines_most, if (n % 4 != 1) return cudaErrorNotSupported)

// Calls that never end, and calls that end late.
ENTRY(row_loops_on_host, for (volatile size_t left = n; left > 2000;){})
// NOLINTNEXTLINE(bugprone-infinite-loop): that is its fault
ENTRY(row_launches_for_ever, while (n > 2000) right(c), cudaStreamSynchronize(stream))
ENTRY(row_counts_for_ever, if (n > 2000) count_for_ever<<<1, 1, 0, stream>>>(out))
ENTRY(row_spins_in_registers, if (n > 2000) spin_in_registers<<<1, 1, 0, stream>>>())
ENTRY(row_naps, usleep(200000))
ENTRY(row_computes_on_host, compute_for(n > 2048 ? 5 : (n == 2048 ? 0.4 : 0)))
ENTRY(row_has_many_blocks, if (n > 2000) do_nothing<<<1 << 30, 32, 0, stream>>>())
ENTRY(row_has_many_blocks_for_many_multiprocessors,
      if (multiprocessors() > 4) do_nothing<<<1 << 30, 32, 0, stream>>>())
ENTRY(row_has_one_busy_thread, if (n > 2000) read_often<<<1, 1, 0, stream>>>(in, n, 4 << 20))
