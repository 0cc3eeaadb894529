// A batch of operations, one a thread. Lookups run first, while the list is quiet and may be read
// through the caches. Then inserts and erases run together, without locks: a key is in the set from
// the swap that links its node on level 0 until that node's link on level 0 is marked.
#pragma once

#include "height.cuh"
#include "run.cuh"

namespace wck::set {

// Updates are made in a spread order, so that those running at one time are far apart even in a
// sorted batch: turn t goes to group t * stride mod groups.
struct Stage {
  uint64_t groups, stride, first_turn, end_turn;

  __host__ __device__ uint64_t size() const { return (end_turn - first_turn) * GROUP; }

  // Becomes the next stage; false if there is none. Threads fight over the same links when they
  // outnumber the keys around them: at the start of a batch that fills a stretch of the list, and
  // at the end of one that empties it. So stages grow from the start, and shrink toward the end.
  __host__ __device__ bool advance() {
    constexpr uint64_t first = FIRST_STAGE / GROUP, last = LAST_STAGE / GROUP;
    first_turn = end_turn;
    const uint64_t left = groups - first_turn;
    const uint64_t grown = first_turn >= last ? groups : greater(first, first_turn * STAGE_GROWTH);
    const uint64_t kept_back = left <= first ? 0 : lesser(left / STAGE_GROWTH, last);
    end_turn = lesser(grown, groups - kept_back);
    return left > 0;
  }
};

struct UpdateState {
  TeamCounters team;
  // If a batch's stages share one launch: 1 from its lookups until its updates end, if it has any.
  volatile unsigned pending;
  size_t staged; // if they do not: how many operations come before the run
  RunState run;
};

// The release orders the node's contents before the link to it.
__device__ inline bool publish(const Search<true> &search, unsigned level, Link node) {
  Link expected = search.next;
  return Shared<Link>(search.before[level])
      .compare_exchange_strong(expected, node, cuda::memory_order_release,
                               cuda::memory_order_relaxed);
}

// False if the node has been erased meanwhile.
__device__ inline bool link_upper_level(Search<true> &search, unsigned level, Link node) {
  const Shared<Link> own(search.list.tower(node)[level]);
  for (Link link = END;;) {
    search.resume(level);
    if (!own.compare_exchange_strong(link, search.next, cuda::memory_order_relaxed))
      return false;
    link = search.next;
    // Marks may become visible in any order, so an erased node with this key may still look alive.
    if (!search.found && publish(search, level, node))
      return true;
  }
}

// False if another thread has added the key first.
__device__ inline bool add_node(Search<true> &search, Link node, unsigned height) {
  Link *const tower = search.list.tower(node);
  *List::key_in(tower) = search.key;
  for (unsigned level = 1; level < search.list.room_in(node); level++)
    tower[level] = level < height ? END : ABSENT;
  for (search.reach(height);; search.resume(0)) {
    if (search.found)
      return false;
    tower[0] = search.next;
    if (publish(search, 0, node))
      break;
  }
  for (unsigned level = 1; level < height && link_upper_level(search, level, node);)
    level++;
  return true;
}

// Erases the node that `search` found, and returns its entry for the retired list; or END if
// another thread has erased it first.
__device__ inline Link remove_node(Search<true> &search) {
  const Link node = search.next;
  Link *const tower = search.list.tower(node);
  const unsigned height = height_of<true>(search.list, node);
  search.reach(height);
  // Levels are linked from the bottom up. Unless the top one was seen, the inserter may yet add it.
  const bool whole = search.match == node && search.match_levels == height;
  for (unsigned level = height - 1; level > 0; level--)
    Shared<Link>(tower[level]).fetch_or(MARK, cuda::memory_order_relaxed);
  if (Shared<Link>(tower[0]).fetch_or(MARK, cuda::memory_order_relaxed) & MARK)
    return END;
  for (unsigned level = height; level-- > 0;)
    search.resume(level);
  return whole ? node : node | MARK;
}

// Lookups use nothing that this changes. The first and the last warp work side by side.
__device__ inline void open_batch(const List &list, const Batch &batch, UpdateState &updates) {
  if (warp_id() == 0) {
    const bool likely = find_gap(list, batch, updates.run);
    if (lane_id() == 0)
      updates.run.likely = likely;
  }
  if (threadIdx.x >= THREADS - 2)
    (threadIdx.x % 2 ? list.short_nodes.counts : list.tall_nodes.counts)->open_batch();
  if (threadIdx.x == THREADS - 3) {
    ++*list.batches;
    updates.team.tickets = updates.team.finished = 0;
  }
}

// The first block opens the batch, and each thread of the others has an operation.
static __global__ void __launch_bounds__(THREADS)
    look_up(const List list, const Batch batch, UpdateState *updates, bool one_launch) {
  follow_previous_kernel();
  if (blockIdx.x == 0)
    return open_batch(list, batch, *updates);
  const size_t i = thread_index() - THREADS;
  const uint8_t op = i < batch.n ? batch.ops[i] : uint8_t(UNKNOWN_OP);
  if (one_launch && __syncthreads_or(op == INSERT || op == ERASE) && threadIdx.x == 0)
    updates->pending = 1;
  if (i >= batch.n)
    return;
  if (op == CONTAINS)
    batch.results[i] = contains(list, batch.keys[i]);
  else if (op > ERASE)
    batch.results[i] = UNKNOWN_OP;
}

// The update at `index` in the stage. Lanes without one stay, as the pools serve whole warps.
__device__ inline void update_one(const List &list, const Batch &batch, const Stage &stage,
                                  size_t index) {
  const uint64_t turn = stage.first_turn + index / GROUP;
  const size_t i = turn * stage.stride % stage.groups * GROUP + threadIdx.x % GROUP;
  const uint8_t op = turn < stage.end_turn && i < batch.n ? batch.ops[i] : uint8_t(CONTAINS);
  const bool active = op == INSERT || op == ERASE;
  if (!__any_sync(ALL_LANES, active))
    return;

  Link *trail[MAX_LEVELS];
  Search<true> search(list, active ? batch.keys[i] : 0, trail);
  if (active)
    search.descend(0);
  const bool adds = op == INSERT && !search.found;
  unsigned height = adds ? choose_height(search) : 0;
  Link node = list.tall_nodes.take(height > SHORT_LEVELS);
  const Link short_node = list.short_nodes.take(adds && node == END);
  if (node == END)
    node = short_node, height = min(height, SHORT_LEVELS);

  Result result = NO;
  Link given_up = END;
  if (adds && node == END)
    result = FULL;
  else if (adds && add_node(search, node, height))
    result = YES;
  else if (adds)
    given_up = node;
  else if (op == ERASE && search.found) {
    given_up = remove_node(search);
    result = given_up != END ? YES : NO;
  }
  list.short_nodes.retire(given_up, given_up != END && !list.is_tall(given_up));
  list.tall_nodes.retire(given_up, list.is_tall(given_up));
  if (active)
    batch.results[i] = result;
}

static __global__ void __launch_bounds__(THREADS, UPDATE_BLOCKS)
    append(const List list, const Batch batch, UpdateState *updates) {
  follow_previous_kernel();
  size_t staged = batch.n;
  if (updates->run.likely) {
    Team team(&updates->team, gridDim.x);
    staged = link_run(team, list, batch, updates->run);
  }
  if (thread_index() == 0)
    updates->staged = staged;
}

static __global__ void __launch_bounds__(THREADS, UPDATE_BLOCKS)
    update(const List list, Batch batch, const Stage stage, const UpdateState *updates) {
  batch.n = updates->staged;
  update_one(list, batch, stage, thread_index());
}

// With every insert over, one more search unlinks an erased node for good.
__device__ inline void restack(const List &list, const Pool &pool, unsigned part, unsigned parts) {
  const PoolCounts counts = *pool.counts;
  for (size_t i = part * THREADS + threadIdx.x; i < counts.retired; i += parts * THREADS) {
    const Link node = pool.retired[i];
    if (node & MARK) {
      Link *trail[MAX_LEVELS];
      Search<true> search(list, *List::key_in(list.tower(node)), trail);
      search.express = true;
      search.descend(0);
    }
    pool.stack[counts.untaken() + i] = node & ~MARK;
  }
}

static __global__ void __launch_bounds__(THREADS) sweep(const List list) {
  restack(list, list.short_nodes, blockIdx.x, gridDim.x);
  restack(list, list.tall_nodes, blockIdx.x, gridDim.x);
}

// The run, the stages and the sweep as the steps of a team, so that a batch of lookups has only one
// idle launch.
static __global__ void __launch_bounds__(THREADS, UPDATE_BLOCKS)
    update_in_stages(const List list, Batch batch, Stage stage, UpdateState *updates) {
  follow_previous_kernel();
  if (!__syncthreads_or(threadIdx.x == 0 && updates->pending))
    return;
  Team team(gridDim.x > 1 ? &updates->team : nullptr, gridDim.x);
  batch.n = link_run(team, list, batch, updates->run);
  while (batch.n > 0 && stage.advance())
    team.step(unsigned(pieces(stage.size(), THREADS)),
              [&](unsigned part) { update_one(list, batch, stage, part * THREADS + threadIdx.x); });
  team.step(gridDim.x, [&](unsigned part) {
    restack(list, list.short_nodes, part, gridDim.x);
    restack(list, list.tall_nodes, part, gridDim.x);
    if (part == 0 && threadIdx.x == 0)
      updates->pending = 0; // a block that starts later has nothing left to do
  });
}

} // namespace wck::set
