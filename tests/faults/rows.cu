// Faults in the top k of each row. A warp sorts a whole row, which is slow, so the file keeps its
// inputs short.
#include "../../gpu/common/block_sort.cuh"
#include "plain.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" const char wck_traits[] = "max-n=9000";

namespace {

using f16 = __half;
using bf16 = __nv_bfloat16;

enum Fault {
  NONE,
  REVERSES_UNSORTED, // correct: an unsorted answer may come in any order
  NO_INDICES,        // correct under `values-only`
  STRIDE_IGNORED,
  GAP_READ,
  FLAT_INDEX,
  SORTED_IGNORED,
  FEW_ROWS_ONLY,
  PAIRS_ASSUMED,
  NAN_BY_COMPARISON,
  NAN_AS_BF16,
  TIES_SHARE_INDEX,
  LONG_ROW_CUT,
  UNCHECKED,
  NO_INDICES_ZERO_UNSIGNED,
  NO_INDICES_LONG_REPEAT
};

constexpr unsigned MOST_BLOCKS = 40, LONG_FROM = 4200;

template <class T> struct Job {
  const T *in;
  unsigned rows, cols, stride, k;
  bool sorted;
  T *values;
  u32 *indices;
  u32 *keys, *columns; // `stride` of each for a row
};

// The largest value has the least key, and values that tie have the same.
template <Fault F, class T> __device__ u32 key_of(T element) {
  constexpr u32 SIGN = u32(1) << 31;
  const float value = float(element);
  bool is_nan = F != NAN_BY_COMPARISON && isnan(value);
  if constexpr (F == NAN_AS_BF16)
    is_nan = (wck::bit_cast<uint16_t>(element) & 0x7fff) > 0x7f80;
  const u32 bits = wck::bit_cast<u32>(value);
  if (is_nan || value == 0)
    return is_nan ? 0 : SIGN;
  if (isnan(value))
    return ~u32(0);
  return bits & SIGN ? bits : SIGN - bits;
}

template <Fault F, class T> __device__ T element_of(const T *row, unsigned i, unsigned cols) {
  struct alignas(2 * sizeof(T)) Two {
    T item[2];
  };
  if (F != PAIRS_ASSUMED || (i | 1) >= cols)
    return row[i];
  const Two two = reinterpret_cast<const Two *>(row)[i / 2];
  return two.item[i % 2];
}

template <Fault F, class T> __device__ void answer_row(const Job<T> &job, unsigned row) {
  const T *in = job.in + row * (F == STRIDE_IGNORED ? job.cols : job.stride);
  unsigned n = F == GAP_READ && row + 1 < job.rows ? job.stride : job.cols;
  if (F == LONG_ROW_CUT && n > LONG_FROM && job.k <= LONG_FROM)
    n = LONG_FROM;
  u32 *keys = job.keys + row * job.stride, *columns = job.columns + row * job.stride;
  for (unsigned i = threadIdx.x; i < n; i += WARP) {
    keys[i] = key_of<F>(element_of<F>(in, i, n));
    columns[i] = i;
  }
  wck::block_sort(keys, n, columns);
  const bool reversed = F == SORTED_IGNORED || (F == REVERSES_UNSORTED && !job.sorted);
  for (unsigned i = threadIdx.x; i < job.k; i += WARP) {
    unsigned rank = reversed ? job.k - 1 - i : i;
    if (F == TIES_SHARE_INDEX && rank > 0 && keys[rank - 1] == keys[rank])
      rank--;
    if (F == NO_INDICES_LONG_REPEAT && n > LONG_FROM && rank > 0 && rank == job.k - 1)
      rank--;
    const T value = in[columns[rank]];
    job.values[row * job.k + i] =
        F == NO_INDICES_ZERO_UNSIGNED && float(value) == 0 ? T(0.f) : value;
    if (F != NO_INDICES && F != NO_INDICES_ZERO_UNSIGNED && F != NO_INDICES_LONG_REPEAT)
      job.indices[row * job.k + i] = columns[rank] + (F == FLAT_INDEX ? row * job.stride : 0);
  }
}

template <Fault F, class T> __global__ void top(Job<T> job) {
  for (unsigned row = blockIdx.x; row < job.rows; row += F == FEW_ROWS_ONLY ? job.rows : gridDim.x)
    answer_row<F>(job, row);
}

template <Fault F, class T>
cudaError_t topk_rows(void *tmp, size_t *tmp_bytes, Job<T> job, cudaStream_t stream) {
  const size_t slots = size_t(job.rows) * job.stride, needed = (2 * slots + 1) * sizeof(u32);
  if (tmp == nullptr)
    *tmp_bytes = needed;
  if (*tmp_bytes < needed || (job.k > job.cols && F != UNCHECKED))
    return cudaErrorInvalidValue;
  if (tmp == nullptr || job.rows == 0 || job.k > job.cols)
    return cudaSuccess;
  job.keys = static_cast<u32 *>(tmp);
  job.columns = job.keys + slots;
  top<F><<<min(job.rows, MOST_BLOCKS), WARP, 0, stream>>>(job);
  return cudaGetLastError();
}

} // namespace

#define TOPK_ROWS(T, variant, fault)                                                               \
  extern "C" cudaError_t wck_topk_rows_##T##_##variant(                                            \
      void *tmp, size_t *tmp_bytes, const T *in, size_t rows, size_t cols, size_t stride,          \
      size_t k, int sorted, T *values, u32 *indices, cudaStream_t stream) {                        \
    return topk_rows<fault, T>(tmp, tmp_bytes,                                                     \
                               {in, unsigned(rows), unsigned(cols), unsigned(stride), unsigned(k), \
                                sorted != 0, values, indices, nullptr, nullptr},                   \
                               stream);                                                            \
  }

TOPK_ROWS(f32, stride_ignored, STRIDE_IGNORED)
TOPK_ROWS(f32, gap_read, GAP_READ)
TOPK_ROWS(f32, flat_index, FLAT_INDEX)
TOPK_ROWS(f32, sorted_ignored, SORTED_IGNORED)
TOPK_ROWS(f32, few_rows_only, FEW_ROWS_ONLY)
TOPK_ROWS(f32, long_row_cut, LONG_ROW_CUT)
TOPK_ROWS(bf16, nan_by_comparison, NAN_BY_COMPARISON)
TOPK_ROWS(f16, nan_as_bf16, NAN_AS_BF16)
TOPK_ROWS(bf16, ties_share_index, TIES_SHARE_INDEX)
TOPK_ROWS(f32, pairs_assumed, PAIRS_ASSUMED)
TOPK_ROWS(f32, pairs_assumed_declared, PAIRS_ASSUMED)
TRAITS(topk_rows_f32_pairs_assumed_declared, "align=8 max-n=600")
TOPK_ROWS(f32, large_k_accepted, UNCHECKED)
TRAITS(topk_rows_f32_large_k_accepted, "validates")
TOPK_ROWS(f32, no_indices, NO_INDICES)
TOPK_ROWS(f32, no_indices_declared, NO_INDICES)
TRAITS(topk_rows_f32_no_indices_declared, "values-only max-n=4400")
TOPK_ROWS(f32, zero_unsigned, NO_INDICES_ZERO_UNSIGNED)
TRAITS(topk_rows_f32_zero_unsigned, "values-only")
TOPK_ROWS(f32, long_repeat, NO_INDICES_LONG_REPEAT)
TRAITS(topk_rows_f32_long_repeat, "values-only")
TOPK_ROWS(f16, twin_sort, NONE)
TRAITS(topk_rows_f16_twin_sort, "validates max-n=600")
TOPK_ROWS(bf16, twin_reversed, REVERSES_UNSORTED)
TRAITS(topk_rows_bf16_twin_reversed, "max-n=600")
