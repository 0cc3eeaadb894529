// A cuckoo filter that loses nothing when it overflows. This file holds the handle and chooses a
// path for each batch. The variant `graph` differs only in how it inserts.
#include "direct.cuh"
#include "orientation.cuh"
#include "partitioned.cuh"

#include <mutex>
#include <new>

extern "C" const char wck_traits[] = "reentrant survives-oom";

namespace {
using namespace wck;
using namespace wck::filter;

struct Filter {
  Table table = {};
  Device device = {};
  // The partitioned path's workspace only grows. Lookups on several streams take turns with it.
  std::mutex workspace_lock;
  cudaEvent_t workspace_idle = nullptr;
  void *workspace = nullptr;
  size_t workspace_bytes = 0;
};

cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
  return earlier != cudaSuccess ? earlier : later;
}

// After a failed allocation, leaves no pointer to free and no error for the next launch to find.
cudaError_t allocated(cudaError_t error, void **pointer) {
  if (error != cudaSuccess) {
    *pointer = nullptr;
    cudaGetLastError();
  }
  return error;
}

cudaError_t destroy(Filter *filter) {
  if (filter == nullptr)
    return cudaSuccess;
  cudaError_t error = cudaFree(filter->table.words);
  error = first_error(error, cudaFree(filter->workspace));
  if (filter->workspace_idle)
    error = first_error(error, cudaEventDestroy(filter->workspace_idle));
  delete filter;
  return error;
}

cudaError_t set_up(Filter &filter, cudaStream_t stream) {
  WCK_TRY(filter.device.describe());
  WCK_TRY(cudaEventCreateWithFlags(&filter.workspace_idle, cudaEventDisableTiming));
  void *words = nullptr;
  WCK_TRY(allocated(cudaMalloc(&words, filter.table.bytes()), &words));
  filter.table.words = static_cast<uint32_t *>(words);
  return cudaMemsetAsync(words, 0, filter.table.bytes(), stream);
}

cudaError_t create(void **handle, size_t buckets, unsigned slots, unsigned bits,
                   cudaStream_t stream) {
  if (handle == nullptr)
    return cudaErrorInvalidValue;
  *handle = nullptr;
  WCK_TRY(check_geometry(buckets, slots, bits));
  Filter *filter = new (std::nothrow) Filter;
  if (filter == nullptr)
    return cudaErrorMemoryAllocation;
  filter->table = lay_out(buckets, slots, bits);
  if (const cudaError_t error = set_up(*filter, stream); error != cudaSuccess)
    return first_error(error, destroy(filter));
  *handle = filter;
  return cudaSuccess;
}

template <class Layout> size_t bytes_for(const Table &table, size_t n) {
  Scratch query(nullptr);
  const Layout layout(query, table, n);
  size_t bytes = 0;
  query.settle(&bytes);
  return bytes;
}

cudaError_t grow_workspace(Filter &filter, size_t bytes) {
  if (bytes <= filter.workspace_bytes)
    return cudaSuccess;
  WCK_TRY(cudaEventSynchronize(filter.workspace_idle));
  WCK_TRY(cudaFree(filter.workspace));
  filter.workspace_bytes = 0;
  WCK_TRY(allocated(cudaMalloc(&filter.workspace, bytes), &filter.workspace));
  filter.workspace_bytes = bytes;
  return cudaSuccess;
}

template <Op OP, unsigned VECTORS, class Entry>
cudaError_t apply_large(Filter &filter, Batch batch) {
  const Table &table = filter.table;
  const std::lock_guard<std::mutex> turn(filter.workspace_lock);
  const size_t most = divide_up(batch.n, divide_up(batch.n, MAX_PARTITION_KEYS));
  const cudaError_t grown = grow_workspace(filter, bytes_for<Partition<Entry>>(table, most));
  if (grown == cudaErrorMemoryAllocation)
    return apply_directly<OP, VECTORS>(table, batch);
  WCK_TRY(grown);
  WCK_TRY(cudaStreamWaitEvent(batch.stream, filter.workspace_idle, 0));
  cudaError_t error = cudaSuccess;
  for (size_t first = 0; error == cudaSuccess && first < batch.n; first += most) {
    const Batch part = batch.part(first, most);
    Scratch scratch(filter.workspace);
    error = apply_partitioned<OP, VECTORS>(table, filter.device, part,
                                           Partition<Entry>(scratch, table, part.n));
  }
  return first_error(error, cudaEventRecord(filter.workspace_idle, batch.stream));
}

// The direct path also serves a device that cannot hold a segment in shared memory, such as a T4.
template <Op OP, unsigned VECTORS> cudaError_t choose_path(Filter &filter, Batch batch) {
  const bool has_room =
      unsigned(filter.device.shared_bytes) > max(MAX_SORT_SHARED_BYTES, MAX_APPLY_SHARED_BYTES);
  if (!has_room || !partitioning_pays(filter.table, OP, batch.n))
    return apply_directly<OP, VECTORS>(filter.table, batch);
  return filter.table.bits <= 16 ? apply_large<OP, VECTORS, uint32_t>(filter, batch)
                                 : apply_large<OP, VECTORS, uint64_t>(filter, batch);
}

template <Op OP> cudaError_t apply_batch(void *handle, Batch batch) {
  if (handle == nullptr)
    return cudaErrorInvalidValue;
  Filter &filter = *static_cast<Filter *>(handle);
  return with_vectors(filter.table, [&](auto vectors) {
    return choose_path<OP, decltype(vectors)::value>(filter, batch);
  });
}

// Allocates before it changes anything, so running out of memory leaves the filter as it was.
cudaError_t insert_as_graph(void *handle, Batch batch) {
  if (handle == nullptr)
    return cudaErrorInvalidValue;
  if (batch.n == 0)
    return cudaSuccess;
  const Table &table = static_cast<Filter *>(handle)->table;
  void *memory = nullptr;
  const size_t bytes = bytes_for<Graph>(table, batch.part(0, MAX_ORIENTED_KEYS).n);
  WCK_TRY(allocated(cudaMallocAsync(&memory, bytes, batch.stream), &memory));
  cudaError_t error = cudaSuccess;
  for (size_t first = 0; error == cudaSuccess && first < batch.n; first += MAX_ORIENTED_KEYS) {
    const Batch part = batch.part(first, MAX_ORIENTED_KEYS);
    Scratch scratch(memory);
    error = insert_by_orienting(Graph(scratch, table, part.n), part);
  }
  return first_error(error, cudaFreeAsync(memory, batch.stream));
}

__global__ void copy_out(Table table, uint64_t *shape, uint32_t *fingerprints, size_t count) {
  const size_t i = each_index();
  if (i == 0)
    shape[0] = table.segments, shape[1] = table.buckets;
  if (i < count)
    fingerprints[i] = table.fingerprint_at(i);
}

cudaError_t inspect(void *handle, uint64_t *shape, uint32_t *fingerprints, size_t room,
                    cudaStream_t stream) {
  if (handle == nullptr)
    return cudaErrorInvalidValue;
  const Table &table = static_cast<Filter *>(handle)->table;
  const size_t count = room < table.all_slots() ? room : table.all_slots();
  return launch_each(copy_out, count + 1, stream, table, shape, fingerprints, count);
}

} // namespace

#define WCK_FILTER_BATCH(name, function)                                                           \
  extern "C" cudaError_t name(void *filter, const uint64_t *keys, size_t n, uint8_t *results,      \
                              cudaStream_t stream) {                                               \
    return function(filter, {keys, n, results, stream});                                           \
  }

#define WCK_FILTER_ENTRIES(variant, insert)                                                        \
  extern "C" cudaError_t wck_filter_create##variant(void **filter, size_t buckets, unsigned slots, \
                                                    unsigned bits, cudaStream_t stream) {          \
    return create(filter, buckets, slots, bits, stream);                                           \
  }                                                                                                \
  WCK_FILTER_BATCH(wck_filter_insert##variant, insert)                                             \
  WCK_FILTER_BATCH(wck_filter_contains##variant, apply_batch<Op::CONTAINS>)                        \
  WCK_FILTER_BATCH(wck_filter_erase##variant, apply_batch<Op::ERASE>)                              \
  extern "C" cudaError_t wck_filter_inspect##variant(                                              \
      void *filter, uint64_t *shape, uint32_t *fingerprints, size_t room, cudaStream_t stream) {   \
    return inspect(filter, shape, fingerprints, room, stream);                                     \
  }                                                                                                \
  extern "C" cudaError_t wck_filter_destroy##variant(void *filter) {                               \
    return destroy(static_cast<Filter *>(filter));                                                 \
  }

WCK_FILTER_ENTRIES(, apply_batch<Op::INSERT>)
WCK_FILTER_ENTRIES(_graph, insert_as_graph)
