// Top-k, of an array or of each row, by randomized selection in one read of the input: a sample
// gives a bound that a few more than k elements reach, a filter keeps those, and radix selection
// finishes among them. The sample decides only the speed. plan.cuh chooses the kernels.
//
// The variant `bucket` takes the k-th element as its bound, which bucket multiselect finds first.
#include "../multiselect/bucket_select.cuh"
#include "plan.cuh"

extern "C" const char wck_traits[] = "graph reentrant any-scratch validates";

namespace {
using namespace wck;

__global__ void store_rank(uint64_t *rank, size_t k) { *rank = k; }

template <class K>
cudaError_t by_buckets(void *tmp, size_t *tmp_bytes, TopCall<K> call, cudaStream_t stream) {
  if (call.n * sizeof(K) < SPLIT_FROM_BYTES)
    return by_sampling(tmp, tmp_bytes, call, stream);
  return plan_call(tmp, tmp_bytes, call, [&](Scratch &scratch, Device device, auto index) {
    uint64_t *rank = scratch.take<uint64_t>(1);
    K *kth = scratch.take<K>(1);
    const BucketSelect<K> select(scratch, device, {call.in.first.bits, call.n, call.codec}, 1);
    TopPlan<K, decltype(index)> plan(scratch, device, call, true);
    WCK_TRY(scratch.settle(tmp_bytes));
    if (scratch.is_query())
      return cudaSuccess;
    WCK_TRY(launch(store_rank, {1, 1}, stream, rank, call.k));
    WCK_TRY(select.run({rank, 1, kth}, stream));
    return plan.run(stream, kth);
  });
}

} // namespace

#define ENTRIES(name, T, K)                                                                        \
  WCK_TOPK_ENTRY(wck_topk_##name, T, K, by_sampling)                                               \
  WCK_TOPK_ENTRY(wck_topk_##name##_bucket, T, K, by_buckets)
WCK_TYPES(ENTRIES)

#define ROWS_ENTRY(name, T, K, fraction_bits)                                                      \
  WCK_TOPK_ROWS_ENTRY(wck_topk_rows_##name, T, K, fraction_bits, by_sampling)
WCK_ROW_TYPES(ROWS_ENTRY)
