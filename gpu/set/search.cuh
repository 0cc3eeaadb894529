// Finding a key's place on each level, in a list that is quiet or that others are changing.
#pragma once

#include "list.cuh"

#include <cuda/atomic>

namespace wck::set {

template <class T> using Shared = cuda::atomic_ref<T, cuda::thread_scope_device>;

// A live read bypasses the multiprocessor's own cache. It needs no fence: a node is reached only
// through a link to it, which was published after the node's contents.
template <bool LIVE, class T> __device__ inline T read(T *word) {
  if constexpr (LIVE)
    return Shared<T>(*word).load(cuda::memory_order_relaxed);
  else
    return __ldg(word);
}

template <bool LIVE> __device__ inline unsigned height_of(const List &list, Link node) {
  unsigned height = 1;
  while (height < list.room_in(node) && read<LIVE>(list.tower(node) + height) != ABSENT)
    height++;
  return height;
}

// A live search also unlinks the marked nodes that it meets.
template <bool LIVE> struct Search {
  const List &list;
  const uint64_t key;
  const uint32_t bucket;
  Link **const trail; // if live: room for `before` of every level
  bool express;       // it starts from the top, not from the bucket's head

  // The result, on the latest level: `before` linked to `next`, the first node not below `key`.
  Link *before = nullptr;
  Link next = END;
  bool found = false;
  // If live: the latest node seen with the key, and how many of its levels were linked by then.
  Link match = END;
  unsigned match_levels = 0;

  __device__ Search(const List &in, uint64_t sought, Link **room = nullptr)
      : list(in), key(sought), bucket(in.bucket_of(sought)), trail(room), express(in.buckets == 1) {
  }

  // A quiet search may stop early at the key's own node, and then leaves `before` unspecified.
  __device__ void descend(unsigned bottom) {
    express |= bottom >= SHORT_LEVELS;
    for (unsigned level = start();;) {
      const Slide outcome = slide(level, !express && level > 0 ? PATIENCE : ~0u);
      if (outcome != Slide::arrived) {
        express |= outcome == Slide::tired;
        level = start();
        continue;
      }
      if constexpr (LIVE) {
        trail[level] = before;
        if (found && next != match)
          match = next, match_levels = level + 1;
      }
      if (level == bottom || (!LIVE && found))
        return;
      if (level-- == SHORT_LEVELS && !is_in_bucket(before))
        before = list.head(bucket, level);
    }
  }

  // Brings one level of an earlier descent up to date.
  __device__ void resume(unsigned level) {
    before = trail[level];
    if (slide(level, ~0u) == Slide::arrived)
      trail[level] = before;
    else
      descend(level);
  }

  // Makes the trail cover a node of this height.
  __device__ void reach(unsigned height) {
    if (height > SHORT_LEVELS && !express) {
      express = true;
      descend(0);
    }
  }

private:
  enum class Slide { arrived, tired, erased_underfoot };

  __device__ unsigned start() {
    const unsigned level = (express ? list.levels : SHORT_LEVELS) - 1;
    before = list.head(bucket, level);
    return level;
  }

  __device__ bool is_in_bucket(Link *tower) const {
    return !list.is_head(tower) &&
           (list.buckets == 1 || list.bucket_of(read<LIVE>(List::key_in(tower))) == bucket);
  }

  __device__ Slide slide(unsigned level, unsigned patience) {
    const uint64_t sought = key;
    Link *const units = list.units, *at = before;
    for (Link linked = read<LIVE>(at + level);;) {
      if (LIVE && linked & MARK)
        return Slide::erased_underfoot;
      uint64_t node_key = 0;
      Link node = linked & ~MARK, after = END;
      for (; node != END; node = after & ~MARK) {
        node_key = read<LIVE>(List::key_in(tower_in(units, node)));
        after = read<LIVE>(tower_in(units, node) + level);
        if (!LIVE || !(after & MARK))
          break;
      }
      if (LIVE && node != linked) { // one swap unlinks a whole run of marked nodes
        const Link seen = atomicCAS(at + level, linked, node);
        if (seen != linked) {
          linked = seen;
          continue;
        }
      }
      if (node == END || node_key >= sought) {
        before = at, next = node;
        found = node != END && node_key == sought;
        return Slide::arrived;
      }
      if (patience-- == 0)
        return Slide::tired;
      at = tower_in(units, node);
      linked = after;
    }
  }
};

// A lookup in a quiet list. Within the bucket, one load gives a node's key and both its links, and
// one loop serves both levels, so that the lanes of a warp wait for memory together.
__device__ inline bool contains(const List &list, uint64_t key) {
  static_assert(SHORT_LEVELS == 2, "a head is a uint2, and a short node a uint4");
  Search<false> search(list, key);
  if (!search.express) {
    const uint2 head = __ldg(reinterpret_cast<const uint2 *>(list.head(search.bucket, 0)));
    // The key can only be from `lower` up to `beyond`. So is `upper`, the next node of level 1.
    Link lower = head.x, upper = head.y, beyond = END;
    for (unsigned steps = 0; steps <= PATIENCE;) {
      const bool skips = upper != beyond;
      const Link node = skips ? upper : lower;
      if (node == beyond)
        return false;
      const uint4 seen = __ldg(reinterpret_cast<const uint4 *>(List::key_in(list.tower(node))));
      const uint64_t node_key = uint64_t(seen.y) << 32 | seen.x;
      if (node_key == key || (node_key > key && node == lower))
        return node_key == key;
      if (node_key > key)
        beyond = node;
      else
        lower = seen.z, upper = skips ? seen.w : upper, steps += skips;
    }
  }
  search.express = true;
  search.descend(0);
  return search.found;
}

} // namespace wck::set
