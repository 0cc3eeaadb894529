// An ordered set as a lock-free skip list, in three variants that differ in what the sample is used
// for: where a search starts (the default), how tall a node is (`ranked`), or nothing (`random`).
//
// All state is in one device allocation, so the calls on a set only queue work.
#include "apply.cuh"
#include "knots.cuh"
#include "listing.cuh"

#include <algorithm>
#include <new>
#include <numeric>

extern "C" const char wck_traits[] = "graph reentrant survives-oom";

namespace {
using namespace wck;
using namespace wck::set;

constexpr size_t MAX_CAPACITY = size_t(1) << 29; // so that a link fits 32 bits
constexpr size_t MAX_BATCH = size_t(GROUP) << 32;

struct Set {
  void *memory;
  List list;
  Device device;
  UpdateState *updates;
  ListingSpace listing;
  Picks sorted_picks; // none without a usable sample
  uint32_t *margin_gaps;
  Chain knot_chain;
};

// A thread for each of `count` things, in at most `most_blocks`.
Grid grid_for(size_t count, size_t most_blocks = MAX_BLOCKS) {
  return {lesser(pieces(count, THREADS), most_blocks), THREADS};
}

void choose_sizes(Set &set, Variant variant, uint32_t capacity, size_t sample_n) {
  List &list = set.list;
  list.variant = variant;
  if (variant != Variant::random && sample_n > 1) {
    list.guide.ranks = std::max(capacity, 1u);
    set.sorted_picks.count = uint32_t(std::min<size_t>({sample_n, MAX_PICKS, capacity + 2}));
  }
  list.buckets = variant == Variant::guided ? std::max(list.guide.ranks, 1u) : 1;
  list.levels = SHORT_LEVELS + 1;
  while (list.levels < MAX_LEVELS && capacity >> (list.levels * PROMOTION_BITS) > 1)
    list.levels++;
  // Twice the tall nodes that the coin asks for. If they run out, a short one stands in.
  const uint32_t tall = capacity >> (SHORT_LEVELS * PROMOTION_BITS - 1);
  const uint32_t first_tall = (capacity / TALL_UNITS + 1) * TALL_UNITS;
  list.short_nodes.size = capacity;
  list.short_nodes.first = list.short_nodes.stride = 2;
  list.tall_nodes.size = tall;
  list.tall_nodes.first = 2 * first_tall;
  list.tall_nodes.stride = 2 * TALL_UNITS;
}

// Returns the bytes needed. What lies from `express` up to `units` must start as zeros.
size_t lay_out(Set &set) {
  List &list = set.list;
  Scratch memory(set.memory);
  list.express = memory.take<Link>(MAX_LEVELS);
  list.batches = memory.take<uint64_t>(1);
  set.updates = memory.take<UpdateState>(1);
  const uint32_t picks = set.sorted_picks.count;
  set.margin_gaps = memory.take<uint32_t>(1);
  set.knot_chain = take_chain(memory, pieces(picks, THREADS));
  list.heads = memory.take<Link>(size_t(list.buckets) * SHORT_LEVELS);
  const size_t units = list.tall_nodes.first / 2 + size_t(list.tall_nodes.size) * TALL_UNITS;
  list.units = memory.take<Link>(units * UNIT_WORDS);
  for (Pool *pool : {&list.short_nodes, &list.tall_nodes}) {
    pool->stack = memory.take<Link>(pool->size);
    pool->retired = memory.take<Link>(pool->size);
    pool->counts = memory.take<PoolCounts>(1);
  }
  list.guide.cells = memory.take<uint32_t>(1);
  list.guide.knots = memory.take<uint64_t>(picks);
  list.guide.knot_ranks = memory.take<uint32_t>(picks);
  set.sorted_picks.keys = memory.take<uint64_t>(picks);
  set.listing.state = memory.take<ListingState>(1);
  for (Place *&cuts : set.listing.cuts)
    cuts = memory.take<Place>(list.tall_nodes.size);
  set.listing.piece_sizes = memory.take<uint32_t>(most_pieces(list));
  size_t bytes = SIZE_MAX;
  memory.settle(&bytes);
  return bytes;
}

__global__ void fill_pools(const List list) {
  list.short_nodes.fill(thread_index());
  list.tall_nodes.fill(thread_index());
}

cudaError_t initialise(Set &set, const uint64_t *sample, size_t sample_n, cudaStream_t stream) {
  WCK_TRY(set.device.describe());
  WCK_TRY(cudaMalloc(&set.memory, lay_out(set)));
  lay_out(set);
  const List &list = set.list;
  WCK_TRY(
      cudaMemsetAsync(list.express, 0, size_t(list.units - list.express) * sizeof(Link), stream));
  WCK_TRY(launch(fill_pools, grid_for(size_t(list.short_nodes.size) + 1), stream, list));
  const Picks sorted = set.sorted_picks, picks = {list.guide.knots, sorted.count};
  if (picks.count == 0)
    return cudaSuccess;
  const Grid sorting = {pieces(picks.count, SORTED_TOGETHER), THREADS},
             each_pick = grid_for(picks.count);
  WCK_TRY(launch(pick_keys, sorting, stream, sample, sample_n, picks));
  WCK_TRY(launch(merge_picks, each_pick, stream, picks, sorted.keys));
  WCK_TRY(launch(sum_margins, each_pick, stream, sorted, list.guide.ranks, set.margin_gaps));
  return launch(place_knots, each_pick, stream, sorted, list.guide, set.margin_gaps,
                set.knot_chain);
}

cudaError_t destroy(Set *set) {
  const cudaError_t error = set ? cudaFree(set->memory) : cudaSuccess;
  delete set;
  return error;
}

cudaError_t create(void **handle, Variant variant, size_t capacity, const uint64_t *sample,
                   size_t sample_n, cudaStream_t stream) {
  if (handle == nullptr)
    return cudaErrorInvalidValue;
  *handle = nullptr;
  if (capacity > MAX_CAPACITY)
    return cudaErrorNotSupported;
  Set *set = new (std::nothrow) Set{};
  if (set == nullptr)
    return cudaErrorMemoryAllocation;
  choose_sizes(*set, variant, uint32_t(capacity), sample_n);
  const cudaError_t error = initialise(*set, sample, sample_n, stream);
  if (error == cudaSuccess)
    *handle = set;
  else {
    destroy(set);
    cudaGetLastError(); // or the next launch would report it again
  }
  return error;
}

// Near the golden section, so that any run of turns is spread evenly.
uint64_t spreading_stride(uint64_t groups) {
  auto stride = uint64_t(double(groups) * 0.6180339887498949);
  while (std::gcd(stride, groups) != 1)
    stride++;
  return stride;
}

cudaError_t apply(const Set *set, const Batch &batch, cudaStream_t stream) {
  if (set == nullptr || batch.n > MAX_BATCH)
    return cudaErrorInvalidValue;
  if (batch.n == 0)
    return cudaSuccess;
  const uint64_t groups = pieces(batch.n, GROUP);
  Stage stage = {groups, spreading_stride(groups), 0, 0};
  const bool one_launch = batch.n <= ONE_LAUNCH_UP_TO;
  WCK_TRY(launch(look_up, grid_for(batch.n + THREADS), stream, set->list, batch, set->updates,
                 one_launch));
  const Grid team = grid_for(batch.n, size_t(set->device.multiprocessors) * UPDATE_BLOCKS);
  if (one_launch)
    return launch_dependent(update_in_stages, team, stream, set->list, batch, stage, set->updates);
  WCK_TRY(launch_dependent(append, team, stream, set->list, batch, set->updates));
  while (stage.advance())
    WCK_TRY(launch(update, grid_for(stage.size()), stream, set->list, batch, stage, set->updates));
  return launch(sweep, grid_for(std::min(batch.n, MAX_SWEEPERS)), stream, set->list);
}

cudaError_t write_listing(const Set *set, const Listing &job, cudaStream_t stream) {
  if (set == nullptr || job.level >= set->list.levels)
    return cudaErrorInvalidValue;
  if (job.first > job.last)
    return cudaMemsetAsync(job.counts, 0, sizeof *job.counts, stream);
  const Grid team =
      grid_for(most_pieces(set->list), size_t(set->device.multiprocessors) * LISTING_BLOCKS);
  WCK_TRY(launch(begin_listing, {1, 2 * WARP}, stream, set->list, job, set->listing.state));
  return launch_dependent(write_long_listing, team, stream, set->list, job, set->listing);
}

} // namespace

#define WCK_SET_ENTRIES(suffix, variant)                                                           \
  extern "C" cudaError_t wck_set_create##suffix(                                                   \
      void **set, size_t capacity, const uint64_t *sample, size_t sample_n, cudaStream_t stream) { \
    return create(set, variant, capacity, sample, sample_n, stream);                               \
  }                                                                                                \
  extern "C" cudaError_t wck_set_apply##suffix(void *set, const uint8_t *ops,                      \
                                               const uint64_t *keys, size_t n, uint8_t *results,   \
                                               cudaStream_t stream) {                              \
    return apply(static_cast<Set *>(set), {ops, keys, results, n}, stream);                        \
  }                                                                                                \
  extern "C" cudaError_t wck_set_range##suffix(void *set, uint64_t first, uint64_t last,           \
                                               uint64_t *out, size_t room, uint64_t *count,        \
                                               cudaStream_t stream) {                              \
    return write_listing(static_cast<Set *>(set), {first, last, 0, out, nullptr, room, count},     \
                         stream);                                                                  \
  }                                                                                                \
  extern "C" cudaError_t wck_set_level##suffix(void *set, unsigned level, uint64_t *keys,          \
                                               uint8_t *heights, size_t room, uint64_t *counts,    \
                                               cudaStream_t stream) {                              \
    return write_listing(static_cast<Set *>(set),                                                  \
                         {0, UINT64_MAX, level, keys, heights, room, counts}, stream);             \
  }                                                                                                \
  extern "C" cudaError_t wck_set_destroy##suffix(void *set) {                                      \
    return destroy(static_cast<Set *>(set));                                                       \
  }

WCK_SET_ENTRIES(, Variant::guided)
WCK_SET_ENTRIES(_ranked, Variant::ranked)
WCK_SET_ENTRIES(_random, Variant::random)
