// Top-k by randomized selection, in one read of the input: a sample gives a bound that a few more
// than k elements reach, a filter keeps those, and they are sorted. The launches of the exact
// recovery are always queued, and return at once if it is not needed, so a call can be captured.
//
// The variant `bucket` finds the k-th element by bucket multiselect, and filters exactly.
#include "../multiselect/bucket_select.cuh"
#include "finish.cuh"

extern "C" const char wck_traits[] = "graph reentrant any-scratch validates";

namespace {
using namespace wck;

#ifdef WCK_SMALL_TILES
constexpr size_t ONE_BLOCK_UP_TO = 200;
#else
constexpr size_t ONE_BLOCK_UP_TO = 65536;
#endif

template <class K> struct State {
  Progress<K> progress;
  Digits digits;
};

template <class K>
cudaError_t in_one_block(void *tmp, size_t *tmp_bytes, Input<K> in, Top<K> top,
                         cudaStream_t stream) {
  const Scratch scratch(tmp);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query() || top.k == 0)
    return cudaSuccess;
  return launch(top_of_input<K>, {1, SELECT_THREADS}, stream, in, top);
}

template <class K>
cudaError_t by_sampling(void *tmp, size_t *tmp_bytes, Device device, Input<K> in, Top<K> top,
                        cudaStream_t stream) {
  const Estimate estimate = Estimate::of<K>(in.n, top.k);
  Scratch scratch(tmp);
  State<K> *state = scratch.take<State<K>>(1);
  K *sample = scratch.take<K>(estimate.samples);
  const Finish<K> finish(scratch, device, in, top, estimate.room,
                         state ? &state->progress : nullptr);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query())
    return cudaSuccess;

  WCK_TRY(launch(take_sample<K>, {pieces(estimate.samples, LIST_THREADS), LIST_THREADS}, stream, in,
                 sample, estimate.samples, reinterpret_cast<Count *>(state),
                 sizeof *state / sizeof(Count)));
  WCK_TRY(launch(choose_bound<K>, {1, SELECT_THREADS}, stream, sample, estimate, in.n,
                 &state->progress));
  WCK_TRY(finish.keep(Keep::SAMPLED, stream));
  const Grid digit_grid = {device.sweep_blocks<K>(in.n, DIGIT_THREADS, DIGIT_RESIDENT),
                           DIGIT_THREADS};
  for (unsigned pass = 0; pass < DIGIT_PASSES<K>; pass++)
    WCK_TRY(launch(find_digit<K>, digit_grid, stream, in, finish.survivors, &state->digits, pass));
  return finish.run(stream);
}

template <class K> __global__ void ask_for_kth(Progress<K> *progress, uint64_t *rank, size_t k) {
  *progress = {};
  *rank = k;
}

template <class K>
cudaError_t by_buckets(void *tmp, size_t *tmp_bytes, Device device, Input<K> in, Top<K> top,
                       cudaStream_t stream) {
  Scratch scratch(tmp);
  Progress<K> *progress = scratch.take<Progress<K>>(1);
  uint64_t *rank = scratch.take<uint64_t>(1);
  const BucketSelect<K> select(scratch, device, in, 1);
  const Finish<K> finish(scratch, device, in, top, top.k, progress);
  WCK_TRY(scratch.settle(tmp_bytes));
  if (scratch.is_query())
    return cudaSuccess;
  WCK_TRY(launch(ask_for_kth<K>, {1, 1}, stream, progress, rank, top.k));
  WCK_TRY(select.run({rank, 1, &progress->kth}, stream));
  return finish.run(stream);
}

template <bool BUCKETS, class K>
cudaError_t top_k(void *tmp, size_t *tmp_bytes, Input<K> in, Top<K> top, cudaStream_t stream) {
  if (in.n > MAX_SAMPLED_N)
    return cudaErrorInvalidValue;
  if (top.k == 0 || (in.n <= ONE_BLOCK_UP_TO && top.k <= RUN))
    return in_one_block(tmp, tmp_bytes, in, top, stream);
  Device device;
  WCK_TRY(device.describe());
  return (BUCKETS ? by_buckets<K> : by_sampling<K>)(tmp, tmp_bytes, device, in, top, stream);
}

} // namespace

#define ENTRIES(name, T, K)                                                                        \
  WCK_TOPK_ENTRY(wck_topk_##name, T, K, top_k<false>)                                              \
  WCK_TOPK_ENTRY(wck_topk_##name##_bucket, T, K, top_k<true>)
WCK_TYPES(ENTRIES)
