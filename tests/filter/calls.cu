// What the pair cannot ask of the built-in filter: wrong arguments, overlapping lookups, and loads
// past the promise.
#include "../emu/fixture.cuh"

#define WCK_SMALL_TILES
#include "../../gpu/filter/filter.cu"

namespace {

constexpr size_t MOST_KEYS = 2048;

// Lies in a fixture's memory.
struct Arrays {
  uint64_t keys[MOST_KEYS];
  uint8_t results[2][MOST_KEYS];
};

__global__ void count_up(uint64_t *keys) { keys[global_rank()] = uint64_t(global_rank()); }

Arrays *set_up_keys(int *memory, cudaStream_t stream) {
  Arrays *arrays = reinterpret_cast<Arrays *>(memory);
  count_up<<<MOST_KEYS / 64, 64, 0, stream>>>(arrays->keys);
  return arrays;
}

size_t count_ones(const uint8_t *results, size_t n, cudaStream_t stream) {
  uint8_t copy[MOST_KEYS];
  OK(cudaMemcpyAsync(copy, results, n, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  size_t ones = 0;
  for (size_t i = 0; i < n; i++)
    ones += copy[i];
  return ones;
}

} // namespace

FIXTURE(impossible_geometries) {
  constexpr unsigned geometries[][3] = {{0, 4, 8}, {1, 0, 8},  {1, 33, 8},
                                        {1, 4, 0}, {1, 4, 12}, {1, 4, 64}};
  for (const auto create : {wck_filter_create, wck_filter_create_graph}) {
    void *filter = memory;
    for (const auto &asked : geometries)
      assert(create(&filter, asked[0], asked[1], asked[2], stream) == cudaErrorInvalidValue &&
             filter == nullptr);
    assert(create(&filter, SIZE_MAX, 32, 32, stream) == cudaErrorNotSupported);
    assert(create(&filter, size_t(1) << 31, 32, 32, stream) == cudaErrorMemoryAllocation);
    assert(create(nullptr, 1, 4, 8, stream) == cudaErrorInvalidValue);
    OK(cudaGetLastError());
  }
  assert(wck_filter_insert(nullptr, nullptr, 0, nullptr, stream) == cudaErrorInvalidValue);
  OK(wck_filter_destroy(nullptr));
}

// Both lookups are partitioned, so they share the workspace, and the second makes it grow.
FIXTURE(overlapping_lookups) {
  Arrays *arrays = set_up_keys(memory, stream);
  void *filter = nullptr;
  cudaStream_t other = nullptr;
  OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  OK(wck_filter_create(&filter, 300, 4, 32, stream));
  OK(wck_filter_insert(filter, arrays->keys, 600, arrays->results[0], stream));
  assert(count_ones(arrays->results[0], 600, stream) == 600);
  for (const size_t n : {size_t(500), size_t(1500)}) {
    OK(wck_filter_contains(filter, arrays->keys, 600, arrays->results[0], stream));
    OK(wck_filter_contains(filter, arrays->keys + 400, n, arrays->results[1], other));
    assert(count_ones(arrays->results[0], 600, stream) == 600);
    assert(count_ones(arrays->results[1], n, other) == 200);
  }
  OK(cudaStreamDestroy(other));
  OK(wck_filter_destroy(filter));
}

// Small batches reach 93% only if they move what earlier ones stored.
FIXTURE(held_keys_make_way) {
  Arrays *arrays = set_up_keys(memory, stream);
  for (const auto insert : {wck_filter_insert, wck_filter_insert_graph}) {
    void *filter = nullptr;
    OK(wck_filter_create(&filter, 61, 8, 16, stream));
    for (size_t first = 0; first < 455; first += 35)
      OK(insert(filter, arrays->keys + first, 35, arrays->results[0] + first, stream));
    assert(count_ones(arrays->results[0], 455, stream) >= 452);
    OK(wck_filter_destroy(filter));
  }
}

FIXTURE(two_buckets_of_copies) {
  Arrays *arrays = reinterpret_cast<Arrays *>(memory); // every key is 0
  for (const auto insert : {wck_filter_insert, wck_filter_insert_graph}) {
    void *filter = nullptr;
    OK(wck_filter_create(&filter, 7, 5, 8, stream));
    OK(insert(filter, arrays->keys, 40, arrays->results[0], stream));
    assert(count_ones(arrays->results[0], 40, stream) == 10);
    OK(wck_filter_destroy(filter));
  }
}

// Every fifth key stays.
__global__ void mix_in(uint64_t *keys, uint64_t hot) {
  if (global_rank() % 5 != 0)
    keys[global_rank()] = hot;
}

FIXTURE(hot_keys) {
  Arrays *arrays = set_up_keys(memory, stream);
  void *filter = nullptr;
  OK(wck_filter_create(&filter, 300, 4, 32, stream));
  OK(wck_filter_insert(filter, arrays->keys, 300, arrays->results[0], stream));
  for (const uint64_t hot : {7u, 9999u}) {
    mix_in<<<10, 64, 0, stream>>>(arrays->keys, hot);
    OK(wck_filter_contains(filter, arrays->keys, 605, arrays->results[0], stream));
    assert(count_ones(arrays->results[0], 605, stream) == 300 / 5 + (hot < 300 ? 605 / 5 * 4 : 0));
  }
  OK(wck_filter_destroy(filter));
}
