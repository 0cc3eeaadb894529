// A batch of operations, one a thread. Lookups run first, while the list is quiet and may be read
// through the caches. Then inserts and erases run together, without locks: a key is in the set from
// the swap that links its node on level 0 until that node's link on level 0 is marked.
#pragma once

#include "height.cuh"

namespace wck::set {

enum Op : uint8_t { CONTAINS, INSERT, ERASE };
enum Result : uint8_t { NO, YES, FULL, UNKNOWN_OP = 255 };

struct Batch {
  const uint8_t *ops;
  const uint64_t *keys;
  uint8_t *results;
  size_t n;
};

// Updates are made in a spread order, so that those running at one time are far apart even in a
// sorted batch: turn t goes to group t * stride mod groups.
struct Stage {
  uint64_t groups, stride, first_turn, end_turn;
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

static __global__ void __launch_bounds__(THREADS) look_up(const List list, const Batch batch) {
  const size_t i = thread_index();
  if (i == 0) { // lookups use none of these
    list.short_nodes.open_batch();
    list.tall_nodes.open_batch();
    ++*list.batches;
  }
  if (i >= batch.n)
    return;
  const uint8_t op = batch.ops[i];
  if (op == CONTAINS) {
    Search<false> search(list, batch.keys[i]);
    search.descend(0);
    batch.results[i] = search.found;
  } else if (op > ERASE)
    batch.results[i] = UNKNOWN_OP;
}

// Lanes without an update stay, as the pools serve whole warps.
static __global__ void __launch_bounds__(THREADS, UPDATE_BLOCKS)
    update(const List list, const Batch batch, const Stage stage) {
  const uint64_t turn = stage.first_turn + thread_index() / GROUP;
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

__device__ inline void restack(const List &list, const Pool &pool) {
  const PoolCounts counts = *pool.counts;
  for (size_t i = thread_index(); i < counts.retired; i += size_t(gridDim.x) * THREADS) {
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

// With every insert over, one more search unlinks an erased node for good.
static __global__ void __launch_bounds__(THREADS) sweep(const List list) {
  restack(list, list.short_nodes);
  restack(list, list.tall_nodes);
}

} // namespace wck::set
