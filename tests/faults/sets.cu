// Faults of an ordered set, and their correct twins.
//
// The set is a small skip list. A batch links nodes by compare-and-swap and erases by clearing a
// flag. Afterwards one thread unlinks the dead nodes and frees them, unless the list is `lazy`.
#include "plain.cuh"

namespace {

enum Fault {
  NONE,
  RESERVED_KEY,
  SECOND_NODE,
  TWO_WINNERS,
  NO_RECHECK,
  NO_FENCE,
  UPPER_SKIP,
  UPPER_GIVES_UP,
  UPPER_KEEPS_DEAD,
  DUPLICATE_TAKES_NODE,
  ONE_NODE_SHORT,
  COUNT_STOPS_AT_ROOM,
  PAST_ROOM,
  REVERSED_WRAPS,
  ERROR_CLEARS,
  NEVER_FREED,
};

constexpr unsigned LEVELS = 4, SET_THREADS = 32;
constexpr u32 HEAD = 0, NOWHERE = 0;

struct Node {
  uint64_t key;
  u32 alive, height;
  u32 next[LEVELS];
};

struct List {
  Node *nodes; // the head, then `capacity` more
  u32 *spare;
  int *spare_count;
  u32 capacity;
};

struct Gap {
  u32 before, after;
  bool found;
};

template <Fault F> __device__ Gap find_gap(List list, uint64_t key, unsigned bottom) {
  volatile Node *nodes = list.nodes;
  Gap gap = {HEAD, NOWHERE, false};
  u32 steps = 0; // Without the fence a stale link could close a circle, and hang a GPU.
  for (unsigned level = LEVELS; level-- > bottom;)
    while ((gap.after = nodes[gap.before].next[level]) != NOWHERE && nodes[gap.after].key < key &&
           (F != NO_FENCE || steps++ < list.capacity))
      gap.before = gap.after;
  // The end of a level is the head again, whose key the fault takes for infinity.
  gap.found = (F == RESERVED_KEY || gap.after != NOWHERE) && nodes[gap.after].key == key;
  return gap;
}

template <Fault F> __device__ bool link(List list, Gap gap, u32 node, unsigned level) {
  volatile u32 *next = list.nodes[node].next;
  next[level] = gap.after;
  if (F != NO_FENCE)
    __threadfence();
  return atomicCAS(&list.nodes[gap.before].next[level], gap.after, node) == gap.after;
}

template <Fault F> __device__ bool revive(List list, u32 node) {
  volatile u32 *alive = &list.nodes[node].alive;
  if (F != TWO_WINNERS)
    return atomicExch(&list.nodes[node].alive, 1u) == 0;
  const bool was_dead = *alive == 0;
  *alive = 1;
  return was_dead;
}

__device__ u32 take_node(List list, uint64_t key) {
  const int left = atomicSub(list.spare_count, 1);
  if (left <= 0)
    return NOWHERE;
  const u32 node = list.spare[left - 1];
  const u32 coin = u32(key * 0x9e3779b97f4a7c15u >> 40) | 1u << (LEVELS - 1);
  list.nodes[node] = {key, 1, u32(__ffs(int(coin))), {}};
  return node;
}

template <Fault F> __device__ uint8_t insert(List list, uint64_t key) {
  u32 node = F == DUPLICATE_TAKES_NODE ? take_node(list, key) : NOWHERE;
  for (bool first_try = true;; first_try = false) {
    const Gap gap = find_gap<F>(list, key, 0);
    if (gap.found && (first_try || F != NO_RECHECK)) {
      if (node != NOWHERE && F != DUPLICATE_TAKES_NODE)
        list.nodes[node].alive = 0;
      const bool revived = gap.after != HEAD && revive<F>(list, gap.after);
      if (!revived || F != SECOND_NODE)
        return revived;
    }
    if (node == NOWHERE && (node = take_node(list, key)) == NOWHERE)
      return 2;
    if (link<F>(list, gap, node, 0))
      break;
  }
  for (unsigned level = 1; level < min(list.nodes[node].height, LEVELS - (F == UPPER_SKIP));
       level++)
    while (!link<F>(list, find_gap<F>(list, key, level), node, level) && F != UPPER_GIVES_UP) {
    }
  return 1;
}

template <Fault F>
__global__ void run_batch(List list, const uint8_t *ops, const uint64_t *keys, size_t n,
                          uint8_t *results) {
  const size_t i = size_t(blockIdx.x) * SET_THREADS + threadIdx.x;
  if (i >= n)
    return;
  if (ops[i] == 1) {
    results[i] = insert<F>(list, keys[i]);
    return;
  }
  const Gap gap = find_gap<F>(list, keys[i], 0);
  u32 *alive = &list.nodes[gap.after].alive;
  results[i] = gap.found && (ops[i] == 2 ? atomicExch(alive, 0u) : atomicOr(alive, 0u));
}

template <Fault F> __global__ void tidy(List list, bool clear) {
  Node *nodes = list.nodes;
  for (u32 node = 0; clear && node <= list.capacity; node++)
    nodes[node] = {UINT64_MAX, 0, 0, {}};
  for (unsigned level = 0; level < (F == UPPER_KEEPS_DEAD ? LEVELS - 1 : LEVELS); level++)
    for (u32 at = HEAD, next; (next = nodes[at].next[level]) != NOWHERE;)
      if (nodes[next].alive)
        at = next;
      else
        nodes[at].next[level] = nodes[next].next[level];
  int count = 0;
  for (u32 node = 1 + (F == ONE_NODE_SHORT && list.capacity > 8); node <= list.capacity; node++)
    if (!nodes[node].alive)
      list.spare[count++] = node;
  *list.spare_count = count;
}

template <Fault F>
__global__ void list_range(List list, uint64_t first, uint64_t last, uint64_t *out, size_t room,
                           uint64_t *count) {
  uint64_t seen = 0;
  for (u32 at = list.nodes[HEAD].next[0]; at != NOWHERE; at = list.nodes[at].next[0]) {
    const uint64_t key = list.nodes[at].key;
    const bool inside =
        F == REVERSED_WRAPS ? key - first <= last - first : key >= first && key <= last;
    if (!inside || !list.nodes[at].alive)
      continue;
    if (seen < room + (F == PAST_ROOM))
      out[seen] = key;
    seen += F != COUNT_STOPS_AT_ROOM || seen < room;
  }
  *count = seen;
}

__global__ void list_level(List list, unsigned level, uint64_t *keys, uint8_t *heights, size_t room,
                           uint64_t *counts) {
  uint64_t seen = 0;
  for (u32 at = list.nodes[HEAD].next[level]; at != NOWHERE; at = list.nodes[at].next[level]) {
    if (seen < room) {
      keys[seen] = list.nodes[at].key;
      heights[seen] = list.nodes[at].alive ? uint8_t(list.nodes[at].height) : 0;
    }
    seen++;
  }
  counts[0] = seen;
  counts[1] = LEVELS;
  counts[2] = list.capacity - u32(*list.spare_count);
}

template <Fault F> cudaError_t create(void **set, size_t capacity, cudaStream_t stream) {
  List list = {nullptr, nullptr, nullptr, u32(capacity)};
  const cudaError_t error = cudaMalloc(&list.nodes, (capacity + 1) * (sizeof(Node) + sizeof(u32)));
  if (error != cudaSuccess)
    return cudaGetLastError(), error;
  list.spare = reinterpret_cast<u32 *>(list.nodes + capacity + 1);
  list.spare_count = reinterpret_cast<int *>(list.spare + capacity);
  *set = new List(list);
  tidy<F><<<1, 1, 0, stream>>>(list, true);
  return cudaGetLastError();
}

// The allocation stands for the working space that a real batch might need.
template <Fault F, bool LAZY>
cudaError_t apply(List list, const uint8_t *ops, const uint64_t *keys, size_t n, uint8_t *results,
                  cudaStream_t stream) {
  void *space = nullptr;
  const cudaError_t error = cudaMalloc(&space, n + 1);
  if (error != cudaSuccess) {
    if (F == ERROR_CLEARS)
      tidy<F><<<1, 1, 0, stream>>>(list, true);
    return cudaGetLastError(), error;
  }
  run_batch<F>
      <<<unsigned(n / SET_THREADS + 1), SET_THREADS, 0, stream>>>(list, ops, keys, n, results);
  if (!LAZY)
    tidy<F><<<1, 1, 0, stream>>>(list, false);
  return cudaFree(space);
}

template <Fault F> cudaError_t destroy(List *list) {
  const cudaError_t error = F == NEVER_FREED ? cudaSuccess : cudaFree(list->nodes);
  delete list;
  return error;
}

} // namespace

extern "C" const char wck_traits[] = "max-n=300 survives-oom";

#define SET(name, F, LAZY)                                                                         \
  extern "C" cudaError_t wck_set_create_##name(void **set, size_t capacity, const uint64_t *,      \
                                               size_t, cudaStream_t stream) {                      \
    return create<F>(set, capacity, stream);                                                       \
  }                                                                                                \
  extern "C" cudaError_t wck_set_apply_##name(void *set, const uint8_t *ops, const uint64_t *keys, \
                                              size_t n, uint8_t *results, cudaStream_t stream) {   \
    return apply<F, LAZY>(*static_cast<List *>(set), ops, keys, n, results, stream);               \
  }                                                                                                \
  extern "C" cudaError_t wck_set_range_##name(void *set, uint64_t first, uint64_t last,            \
                                              uint64_t *out, size_t room, uint64_t *count,         \
                                              cudaStream_t stream) {                               \
    list_range<F><<<1, 1, 0, stream>>>(*static_cast<List *>(set), first, last, out, room, count);  \
    return cudaGetLastError();                                                                     \
  }                                                                                                \
  extern "C" cudaError_t wck_set_destroy_##name(void *set) {                                       \
    return destroy<F>(static_cast<List *>(set));                                                   \
  }

#define SET_WITH_LEVELS(name, F)                                                                   \
  SET(name, F, false)                                                                              \
  extern "C" cudaError_t wck_set_level_##name(void *set, unsigned level, uint64_t *keys,           \
                                              uint8_t *heights, size_t room, uint64_t *counts,     \
                                              cudaStream_t stream) {                               \
    list_level<<<1, 1, 0, stream>>>(*static_cast<List *>(set), level, keys, heights, room,         \
                                    counts);                                                       \
    return cudaGetLastError();                                                                     \
  }

SET_WITH_LEVELS(plain, NONE)
SET_WITH_LEVELS(upper_skip, UPPER_SKIP)
SET_WITH_LEVELS(upper_gives_up, UPPER_GIVES_UP)
SET_WITH_LEVELS(upper_keeps_dead, UPPER_KEEPS_DEAD)
SET_WITH_LEVELS(duplicate_takes_node, DUPLICATE_TAKES_NODE)

SET(reserved_key, RESERVED_KEY, false)
SET(reserved_key_declared, RESERVED_KEY, false)
extern "C" const char wck_traits_set_reserved_key_declared[] = "reserved-key=18446744073709551615";

SET(lazy, NONE, true)
extern "C" const char wck_traits_set_lazy[] = "no-reuse";
SET(lazy_undeclared, NONE, true)
SET(second_node, SECOND_NODE, true)
extern "C" const char wck_traits_set_second_node[] = "no-reuse";

SET(two_winners, TWO_WINNERS, false)
SET(no_recheck, NO_RECHECK, false)
SET(no_fence, NO_FENCE, false)
SET(one_node_short, ONE_NODE_SHORT, false)
SET(count_stops_at_room, COUNT_STOPS_AT_ROOM, false)
SET(past_room, PAST_ROOM, false)
SET(reversed_wraps, REVERSED_WRAPS, false)
SET(error_clears, ERROR_CLEARS, false)
SET(never_freed, NEVER_FREED, false)
