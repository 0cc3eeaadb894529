// Bucket multiselect, in two reads of the input. A sample gives a monotone map from keys to
// buckets. The first read counts the buckets, which tells the bucket of each rank; the second
// copies out only those buckets, and one block finishes each. Where that would be slower than
// a sort, which the counts show, a radix sort takes over.
#include "bucket_select.cuh"

extern "C" const char wck_traits[] = "reentrant any-scratch validates";

namespace {
using namespace wck;

template <class K>
cudaError_t by_buckets(void *tmp, size_t *tmp_bytes, Input<K> in, Ranks<K> asked,
                       cudaStream_t stream) {
  if (in.n > MAX_SAMPLED_N)
    return cudaErrorInvalidValue;
  Device device;
  WCK_TRY(device.describe());
  Scratch scratch(tmp);
  uint64_t *ranks = scratch.take<uint64_t>(asked.k);
  const BucketSelect<K> select(scratch, device, in, asked.k);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || asked.k == 0)
    return cudaSuccess;
  WCK_TRY(
      cudaMemcpyAsync(ranks, asked.ranks, asked.k * sizeof *ranks, cudaMemcpyHostToDevice, stream));
  return select.run({ranks, asked.k, asked.out}, stream);
}

} // namespace

#define ENTRY(name, T, K) WCK_MULTISELECT_ENTRY(wck_multiselect_##name, T, K, by_buckets)
WCK_TYPES(ENTRY)
