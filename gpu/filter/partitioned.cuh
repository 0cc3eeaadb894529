// The partitioned path, for batches that touch most of a table too large for the cache. After the
// sort, a block copies one segment to shared memory and applies that segment's run from every tile.
// Device memory then sees short runs and whole segments, and no atomics. That is the only way past
// its rate of random accesses, which bounds the direct path.
#pragma once

#include "mapped_segment.cuh"
#include "partition.cuh"
#include "skew.cuh"

namespace wck::filter {

// A batch is partitioned if the table is large and has at most so many bytes for each key.
#ifdef WCK_SMALL_TILES
constexpr unsigned SEGMENT_THREADS = 64, GATHERS = 3;
constexpr size_t PARTITION_FROM_BYTES = 128, PARTITION_FROM_KEYS = 96, PARTITION_BYTES_PER_KEY = 32;
constexpr size_t MAX_PARTITION_KEYS = 9000;
#else
constexpr unsigned SEGMENT_THREADS = 1024, GATHERS = 3;
constexpr size_t PARTITION_FROM_BYTES = 32 << 20, PARTITION_FROM_KEYS = 1 << 22;
constexpr size_t PARTITION_BYTES_PER_KEY = 32;
constexpr size_t MAX_PARTITION_KEYS = 1 << 28; // at a time, which bounds the workspace
#endif

static_assert(PARTITION_FROM_KEYS >= SKEW_SAMPLES, "there is a key for each sample");
static_assert(MAX_PARTITION_KEYS <= INT32_MAX, "look_up_beside counts keys in 32 bits");

// Lookups gain nothing until the table is twice as large, since the cache serves them well.
inline bool partitioning_pays(const Table &table, Op op, size_t n) {
  return table.bytes() >= PARTITION_FROM_BYTES * (op == Op::CONTAINS ? 2 : 1) &&
         table.segments <= MAX_SORTED_SEGMENTS && n >= PARTITION_FROM_KEYS &&
         n >= table.bytes() / PARTITION_BYTES_PER_KEY;
}

struct Run {
  uint32_t first, end; // in its tile
};

// The runs of a warp's lanes, laid end to end.
class Runs {
public:
  __device__ Runs(uint32_t first, uint32_t length)
      : through(warp_inclusive_scan<Sum<uint32_t>>(length)), shift(first - (through - length)) {}

  __device__ uint32_t total() const { return __shfl_sync(ALL_LANES, through, WARP - 1); }

  // Where the entry at that index lies. The whole warp calls this.
  __device__ uint32_t position(uint32_t index) const {
    int lane = 0;
#pragma unroll
    for (int step = WARP / 2; step > 0; step /= 2)
      if (__shfl_sync(ALL_LANES, through, lane + step - 1) <= index)
        lane += step;
    return index + __shfl_sync(ALL_LANES, shift, lane);
  }

private:
  uint32_t through, shift;
};

// Results start as 1, so only the others cost a scattered store.
template <Op OP, class S, class Entry>
__device__ inline void apply_runs(const S &segment, const Runs &runs, const Entry *all,
                                  uint8_t *results) {
  const uint32_t total = runs.total();
  for (uint32_t done = 0; done < total;) {
    uint32_t positions[GATHERS] = {};
    Entry entries[GATHERS] = {};
#pragma unroll
    for (unsigned i = 0; i < GATHERS; i++) {
      const uint32_t index = done + i * WARP + lane_id();
      positions[i] = runs.position(index);
      if (index < total)
        entries[i] = __ldg(all + positions[i]);
    }
    // The entries file past one copy of the operation's code.
#pragma unroll 1
    for (unsigned turn = 0; turn < GATHERS && done < total; turn++, done += WARP) {
      if (done + lane_id() < total) {
        Item item = to_item(entries[0]);
        if constexpr (OP == Op::INSERT)
          item.bucket = segment.better_bucket(item);
        if (!apply<OP>(segment, item))
          results[positions[0]] = 0;
      }
      __syncwarp();
#pragma unroll
      for (unsigned i = 1; i < GATHERS; i++)
        entries[i - 1] = entries[i], positions[i - 1] = positions[i];
    }
  }
}

// The block calls this once it has stored the segment to `memory`. It ends with a barrier.
template <Op OP, unsigned VECTORS>
__device__ inline auto open_segment(const Table &table, uint4 *memory) {
  if constexpr (OP == Op::INSERT)
    return MappedSegment::build<SEGMENT_THREADS>(table, memory);
  else {
    __syncthreads();
    return Segment<VECTORS, false>{table, reinterpret_cast<uint32_t *>(memory)};
  }
}

template <Op OP, unsigned VECTORS, class Entry>
__global__ void __launch_bounds__(SEGMENT_THREADS, 1)
    apply_segments(Table table, Partition<Entry> partition, uint8_t *results) {
  extern __shared__ uint4 block_memory[];
  follow_previous_kernel();
  if (OP == Op::CONTAINS && *partition.skewed)
    return;
  const uint32_t share = divide_up(partition.tiles, SEGMENT_THREADS / WARP);
  const uint32_t first = warp_id() * share, end = min(first + share, partition.tiles);
  const uint16_t *ends = partition.ends_by_segment + size_t(blockIdx.x) * partition.tiles;
  const auto run_in = [&](uint32_t tile) -> Run {
    if (tile >= end)
      return {0, 0};
    return {blockIdx.x == 0 ? 0u : (ends - partition.tiles)[tile], ends[tile]};
  };
  Run next = run_in(first + lane_id());

  uint4 *home = reinterpret_cast<uint4 *>(table.segment(blockIdx.x));
  const unsigned vectors = table.segment_words / VECTOR_WORDS;
#pragma unroll 8
  for (unsigned i = threadIdx.x; i < vectors; i += SEGMENT_THREADS)
    block_memory[i] = __ldcs(home + i);
  const auto segment = open_segment<OP, VECTORS>(table, block_memory);

  for (uint32_t group = first; group < end; group += WARP) {
    const uint32_t tile = group + lane_id();
    const Runs runs(tile * Partition<Entry>::TILE + next.first, next.end - next.first);
    next = run_in(tile + WARP);
    apply_runs<OP>(segment, runs, partition.entries, results);
  }
  if constexpr (OP != Op::CONTAINS) {
    __syncthreads();
    for (unsigned i = threadIdx.x; i < vectors; i += SEGMENT_THREADS)
      __stcs(home + i, block_memory[i]);
  }
}

constexpr unsigned MAX_SORT_SHARED_BYTES = SORT_TILE_BYTES + (MAX_SORTED_SEGMENTS + 1) * 4;
constexpr unsigned MAX_APPLY_SHARED_BYTES = MAX_SEGMENT_BYTES + map_bytes(MAX_SEGMENT_BYTES, 8);

template <Op OP, unsigned VECTORS, class Entry>
cudaError_t apply_partitioned(const Table &table, Device device, Batch batch,
                              Partition<Entry> partition) {
  const cudaStream_t stream = batch.stream;
  WCK_TRY(allow_shared(sort_tiles<Entry>, MAX_SORT_SHARED_BYTES));
  const auto apply_all = apply_segments < OP, OP == Op::INSERT ? 0 : VECTORS, Entry > ;
  WCK_TRY(allow_shared(apply_all, MAX_APPLY_SHARED_BYTES));
  const auto then = [&](auto kernel, Grid grid, auto... arguments) {
    return launch_dependent(kernel, grid, stream, arguments...);
  };
  const Grid sorting = {partition.tiles, SORT_THREADS, sort_shared_bytes(table)};
  if constexpr (OP == Op::CONTAINS) {
    const Grid sampling = {size_t(device.multiprocessors), SKEW_SAMPLES};
    WCK_TRY(launch(look_up_if_skewed<VECTORS>, sampling, stream, table, batch, partition.skewed));
    WCK_TRY(then(sort_tiles<Entry>, sorting, table, batch, partition));
  } else {
    partition.skewed = nullptr;
    WCK_TRY(cudaMemsetAsync(batch.results, 1, batch.n, stream));
    WCK_TRY(launch(sort_tiles<Entry>, sorting, stream, table, batch, partition));
  }
  const size_t squares = pieces(table.segments, WARP) * pieces(partition.tiles, WARP);
  WCK_TRY(then(transpose, {squares, TRANSPOSE_WARPS * WARP}, partition.ends_by_tile,
               partition.ends_by_segment, partition.tiles, table.segments, partition.skewed));
  const unsigned bytes = table.segment_words * unsigned(sizeof(uint32_t));
  const unsigned map = OP == Op::INSERT ? map_bytes(bytes, table.bits) : 0;
  WCK_TRY(then(apply_all, {table.segments, SEGMENT_THREADS, bytes + map}, table, partition,
               batch.results));
  return then(restore_order<Partition<Entry>::TILE>, {partition.tiles, RESTORE_THREADS}, batch,
              partition.ranks, partition.skewed);
}

} // namespace wck::filter
