// A radix sort by a team of blocks, least significant digit first, in one launch. It follows
// Onesweep (Adinets and Merrill, 2022): one read counts the digits of all passes, and then each
// pass reads and writes the list once. A tile learns by look-back where its elements go. A digit
// that all keys share needs no pass.
//
// Tiles are handed out in order, so a block waits only for running blocks, and the short runs that
// neighbouring tiles write join up in the cache.
#pragma once

#include "radix_pass.cuh"
#include "team.cuh"

namespace wck {

// A chain counts in 30 bits, so a longer list has several, one after the other.
#ifdef WCK_SMALL_TILES
constexpr unsigned CHAIN_TILES = 4;
#else
constexpr unsigned CHAIN_TILES = 1 << 15;
#endif
static_assert(CHAIN_TILES * RADIX_ITEMS * RADIX_THREADS < DigitChain::IS_PREFIX);

// One list to sort. The passes lead from `from` to `odd`, back and forth between that and `even`,
// and at last from `odd` to `to`. So any of the lists but `odd` may be the same. Only `to` may have
// indices of another type than the sort's.
template <class K> struct SortLists {
  List<K> from, odd, even, to;
  size_t n, wanted; // the elements of `from`, and those that `to` gets
};

// `Index` is an integer that can hold every index, or NoIndex.
template <class K, class Index> struct RadixSort {
  using Pass = RadixPass<K, Index>;

  // Starts as zeros, for each list.
  struct Counts {
    Count totals[Pass::PASSES][RADIX];
    Count carries[2][RADIX]; // from one chain to the next
  };

  Codec<K> codec;
  unsigned parts;               // and blocks, of one team
  unsigned threads, most_items; // of one block, and of one thread
  size_t most_tiles;
  TeamCounters *counters; // [team]
  Counts *counts;         // [list]
  uint32_t *chains;       // [team][tile][digit]

  // For some teams, each with lists of at most `n`. The arrays that it takes must be zeroed.
  void take_zeroed(Scratch &scratch, Device device, size_t teams, size_t lists, size_t n) {
    choose_tile(device, teams, n);
    const size_t resident = size_t(device.multiprocessors) * (RADIX_THREADS / threads);
    // A part counts its digits in 32 bits.
    parts = unsigned(greater(lesser(resident / teams, pieces(n, most_items * threads)),
                             pieces(n, size_t(1) << 31)));
    most_tiles = waves(n) * parts;
    counts = scratch.take<Counts>(lists);
    counters = parts > 1 ? scratch.take<TeamCounters>(teams) : nullptr;
  }
  void take_chains(Scratch &scratch, size_t teams) {
    chains = scratch.take<uint32_t>(teams * most_tiles * RADIX);
  }

  Grid grid(size_t teams) const {
    return {teams * parts, threads, shared_bytes(threads, most_items)};
  }

  __device__ Team own_team() const {
    return Team(counters ? counters + blockIdx.x / parts : nullptr, parts);
  }

  // `number` is the list's own, among those of all teams.
  __device__ void run(Team &team, size_t number, const SortLists<K> &lists) const {
    __shared__ Job job;
    __syncthreads();
    if (threadIdx.x == 0)
      job = job_for(number, lists);
    __syncthreads();
    team.step(unsigned(lesser<size_t>(parts, job.tiles)),
              [&](unsigned part) { count_digits(job, part); });
    team.wait();
#pragma unroll 1
    for (unsigned left = needed_passes(*job.counts, job.n); left != 0; left &= left - 1) {
      __syncthreads();
      if (threadIdx.x == 0)
        job.plan_pass(left);
      __syncthreads();
      for (unsigned chain = 0; chain * size_t(CHAIN_TILES) < job.tiles; chain++)
        team.step(unsigned(lesser<size_t>(job.tiles - chain * size_t(CHAIN_TILES), CHAIN_TILES)),
                  [&](unsigned tile) { move_tile(job, chain, tile); });
    }
  }

private:
  // A block's knowledge of the list that it sorts.
  struct Job {
    PassPlan<K> plan;
    List<K> odd, even, to;
    size_t n, tiles;
    unsigned items; // of one thread
    uint32_t parity;
    Counts *counts;
    uint32_t *words; // [tile][digit]

    // For the lowest of the digits that are `left`.
    __device__ void plan_pass(unsigned left) {
      plan.is_first = !plan.to;
      plan.is_last = __popc(left) == 1;
      plan.digit = unsigned(__ffs(int(left))) - 1;
      parity ^= DigitChain::PARITY;
      if (!plan.is_first)
        plan.from = plan.to;
      plan.to = plan.is_last ? to : parity ? odd : even;
    }
    __device__ unsigned tile_size() const { return items * blockDim.x; }
    __device__ unsigned size_of(size_t tile) const {
      return unsigned(lesser<size_t>(n - tile * tile_size(), tile_size()));
    }
  };

  // A wave is one tile for each block. Tiles shrink until the last wave is about full.
  __device__ Job job_for(size_t number, const SortLists<K> &lists) const {
    const size_t all_threads = waves(lists.n) * parts * threads;
    unsigned items = RADIX_BATCH;
    while (items * all_threads < lists.n)
      items += RADIX_BATCH;
    return {{lists.from, {}, 0, true, false, lists.wanted},
            lists.odd,
            lists.even,
            lists.to,
            lists.n,
            pieces(lists.n, items * threads),
            items,
            0,
            counts + number,
            chains + blockIdx.x / parts * most_tiles * RADIX};
  }

  __device__ Pass pass_of(const Job &job) const {
    SharedMemory memory = SharedMemory::of_block();
    return {job.plan, codec, job.items, {memory, threads, job.items}};
  }

  // It also zeroes the chain's words for its tiles.
  __device__ void count_digits(const Job &job, unsigned part) const {
    const Pass pass = pass_of(job);
    for (unsigned i = threadIdx.x; i < Pass::PASSES * RADIX; i += threads)
      pass.shared.counts[i] = 0;
    __syncthreads();
    for (size_t tile = part; tile < job.tiles; tile += parts) {
      pass.count(tile * job.tile_size(), job.size_of(tile));
      if (has_digit())
        job.words[tile * RADIX + threadIdx.x] = 0;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < Pass::PASSES * RADIX; i += threads)
      if (const uint32_t count = pass.shared.counts[i])
        atomicAdd(&job.counts->totals[i / RADIX][i % RADIX], Count(count));
  }

  __device__ void move_tile(const Job &job, unsigned chain, unsigned in_chain) const {
    const Pass pass = pass_of(job);
    const size_t tile = chain * size_t(CHAIN_TILES) + in_chain;
    pass.scatter(tile * job.tile_size(), job.size_of(tile), [&]() -> DigitPlaces {
      const unsigned digit = threadIdx.x % RADIX;
      Counts &own = *in_global_memory<Counts>(job.counts);
      uint32_t *const words = in_global_memory<uint32_t>(job.words);
      return {&own.totals[job.plan.digit][digit],
              chain > 0 ? &own.carries[chain % 2][digit] : nullptr,
              in_chain == CHAIN_TILES - 1 ? &own.carries[1 - chain % 2][digit] : nullptr,
              {words + chain * size_t(CHAIN_TILES) * RADIX + digit, in_chain, job.parity}};
    });
  }

  // A bit for each digit that differs among the n keys. The passes lead to `odd` and back, so it
  // adds others until their number is even, and not 0.
  __device__ static unsigned needed_passes(const Counts &own, size_t n) {
    unsigned partial = 0, needed = 0;
    if (has_digit()) {
#pragma unroll
      for (unsigned pass = 0; pass < Pass::PASSES; pass++)
        partial |= unsigned(own.totals[pass][threadIdx.x] - 1 < n - 1) << pass;
    }
#pragma unroll
    for (unsigned pass = 0; pass < Pass::PASSES; pass++)
      needed |= unsigned(__syncthreads_or(int(partial >> pass & 1)) != 0) << pass;
    while (needed == 0 || __popc(needed) % 2 != 0)
      needed |= needed + 1;
    return needed;
  }

  __host__ __device__ size_t waves(size_t n) const {
    return pieces(n, size_t(parts) * threads * most_items);
  }

  static size_t shared_bytes(unsigned with_threads, unsigned with_items) {
    SharedMemory memory;
    typename Pass::Memory(memory, with_threads, with_items);
    return memory.bytes();
  }

  // A tile writes a run for each digit, and a short run costs nearly as much as a long one. So
  // tiles grow as long as they keep every multiprocessor busy.
  void choose_tile(Device device, size_t teams, size_t n) {
    const auto may_take = [&](unsigned more_threads, unsigned more_items, size_t resident) {
      const size_t size = most_items * threads;
      return size < n && teams * n > size * resident * size_t(device.multiprocessors) &&
             shared_bytes(more_threads, more_items) <= device.dynamic_shared_bytes();
    };
    threads = RADIX_THREADS / 2;
    most_items = RADIX_BATCH;
    while (most_items < Pass::MOST_ITEMS && may_take(threads, most_items + RADIX_BATCH, 1))
      most_items += RADIX_BATCH;
    // Keys alone gain more from a second block on the multiprocessor than from longer runs.
    if (Pass::INDEXED && may_take(RADIX_THREADS, most_items, 2))
      threads = RADIX_THREADS;
  }
};

} // namespace wck
