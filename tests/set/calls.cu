// What the pair cannot ask of the built-in set: wrong arguments, and the shape that its speed on
// appended and clustered keys depends on.
#include "../emu/fixture.cuh"

#define WCK_SMALL_TILES
#include "../../gpu/set/set.cu"

namespace {

constexpr size_t MOST_KEYS = 128;

// Lies in a fixture's memory.
struct Arrays {
  uint64_t keys[MOST_KEYS], listed[MOST_KEYS], counts[3];
  uint8_t ops[MOST_KEYS], results[MOST_KEYS], heights[MOST_KEYS];
};

// Keys in ascending clusters of `together`, which lie 2^40 apart.
__global__ void make_inserts(Arrays *arrays, uint64_t first, unsigned together) {
  const unsigned i = threadIdx.x;
  arrays->keys[i] = first + (uint64_t(i / together + 1) << 40) + i % together * 100;
  arrays->ops[i] = INSERT;
}

template <class T> T fetch(const T *from, cudaStream_t stream) {
  T value;
  OK(cudaMemcpyAsync(&value, from, sizeof value, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  return value;
}

uint64_t nodes_on(void *set, unsigned level, Arrays *arrays, cudaStream_t stream) {
  OK(wck_set_level(set, level, arrays->listed, arrays->heights, MOST_KEYS, arrays->counts, stream));
  return fetch(arrays->counts, stream);
}

// From three gaps below each key to three above, which is past the ends of its cluster.
__global__ void assert_ranks_differ(Guide guide, const uint64_t *keys) {
  for (uint64_t key = keys[threadIdx.x] - 300; key < keys[threadIdx.x] + 300; key += 100)
    assert(guide.rank(key) < guide.rank(key + 100));
}

} // namespace

FIXTURE(wrong_arguments) {
  Arrays *arrays = reinterpret_cast<Arrays *>(memory);
  void *set = memory;
  assert(wck_set_create(nullptr, 1, arrays->keys, 0, stream) == cudaErrorInvalidValue);
  assert(wck_set_create(&set, MAX_CAPACITY + 1, arrays->keys, 0, stream) == cudaErrorNotSupported);
  assert(set == nullptr);
  assert(wck_set_apply(set, arrays->ops, arrays->keys, 1, arrays->results, stream) ==
         cudaErrorInvalidValue);
  OK(wck_set_create(&set, 8, arrays->keys, 0, stream));
  assert(wck_set_level(set, MAX_LEVELS, arrays->listed, arrays->heights, 0, arrays->counts,
                       stream) == cudaErrorInvalidValue);
  OK(cudaMemsetAsync(arrays->ops, ERASE + 1, 1, stream));
  OK(wck_set_apply(set, arrays->ops, arrays->keys, 1, arrays->results, stream));
  assert(fetch(arrays->results, stream) == UNKNOWN_OP);
  OK(wck_set_destroy(set));
}

// Each level has exactly half the nodes of the one below, which coin flips would seldom give. One
// batch is short enough for a single launch, and the other is not.
FIXTURE(appended_keys_make_a_balanced_list) {
  Arrays *arrays = reinterpret_cast<Arrays *>(memory);
  void *set = nullptr;
  OK(wck_set_create(&set, MOST_KEYS, arrays->keys, 0, stream));
  uint64_t held = 0;
  for (const unsigned n : {32u, 96u}) {
    make_inserts<<<1, n, 0, stream>>>(arrays, held * 100, n);
    OK(wck_set_apply(set, arrays->ops, arrays->keys, n, arrays->results, stream));
    held += n;
    for (unsigned level = 0; level < 5; level++)
      assert(nodes_on(set, level, arrays, stream) == held >> level);
  }
  OK(wck_set_destroy(set));
}

// There are more clusters than evenly spaced knots. Two picks are enough to make a cluster.
FIXTURE(clustered_keys_get_ranks_of_their_own) {
  Arrays *arrays = reinterpret_cast<Arrays *>(memory);
  for (const unsigned together : {5u, 2u}) {
    void *set = nullptr;
    make_inserts<<<1, MAX_PICKS, 0, stream>>>(arrays, 0, together);
    OK(wck_set_create(&set, 16 * MAX_PICKS, arrays->keys, MAX_PICKS, stream));
    assert_ranks_differ<<<1, MAX_PICKS, 0, stream>>>(static_cast<Set *>(set)->list.guide,
                                                     arrays->keys);
    OK(cudaStreamSynchronize(stream));
    OK(wck_set_destroy(set));
  }
}
