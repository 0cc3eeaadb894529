// Bucket multiselect, in two reads of the input. A sample gives a monotone map from keys to
// buckets. The first read counts the buckets, which tells the bucket of each rank; the second
// copies out only those buckets, and one block finishes each. Where that would be slower than
// a sort, which the counts show, a radix sort takes over in the same memory.
#include "bucket_select.cuh"

extern "C" const char wck_traits[] = "reentrant any-scratch validates";

namespace {
using namespace wck;

// A copy of under 64 KiB starts so much sooner than a longer one that two of them are quicker.
cudaError_t copy_ranks(uint64_t *to, const uint64_t *from, size_t k, cudaStream_t stream) {
  constexpr size_t SHORT_COPY = 8000;
  const size_t each = k <= 2 * SHORT_COPY ? SHORT_COPY : k;
  for (size_t done = 0; done < k; done += each)
    WCK_TRY(cudaMemcpyAsync(to + done, from + done, lesser(each, k - done) * sizeof *to,
                            cudaMemcpyHostToDevice, stream));
  return cudaSuccess;
}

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
  WCK_TRY(copy_ranks(ranks, asked.ranks, asked.k, stream));
  return select.run({ranks, asked.k, asked.out}, stream);
}

} // namespace

#define ENTRY(name, T, K) WCK_MULTISELECT_ENTRY(wck_multiselect_##name, T, K, by_buckets)
WCK_TYPES(ENTRY)
