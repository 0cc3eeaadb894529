// The filter's direct path alone, as the variant `direct`: the peer that shows what partitioning
// gains, and what it costs with a hot key.
#include "direct.cuh"

#include <memory>

extern "C" const char wck_traits[] = "reentrant";

using namespace wck::filter;

extern "C" cudaError_t wck_filter_destroy_direct(void *filter) {
  const std::unique_ptr<Table> table(static_cast<Table *>(filter));
  return cudaFree(table->words);
}

extern "C" cudaError_t wck_filter_create_direct(void **filter, size_t buckets, unsigned slots,
                                                unsigned bits, cudaStream_t stream) {
  WCK_TRY(check_geometry(buckets, slots, bits));
  std::unique_ptr<Table> table(new (std::nothrow) Table(lay_out(buckets, slots, bits)));
  if (table == nullptr)
    return cudaErrorMemoryAllocation;
  WCK_TRY(cudaMalloc(&table->words, table->bytes()));
  const cudaError_t error = cudaMemsetAsync(table->words, 0, table->bytes(), stream);
  if (error == cudaSuccess)
    *filter = table.release();
  else
    cudaFree(table->words);
  return error;
}

#define WCK_DIRECT_BATCH(name, OP)                                                                 \
  extern "C" cudaError_t wck_filter_##name##_direct(void *filter, const uint64_t *keys, size_t n,  \
                                                    uint8_t *results, cudaStream_t stream) {       \
    const Table &table = *static_cast<Table *>(filter);                                            \
    return with_vectors(table, [&](auto vectors) {                                                 \
      return apply_directly<OP, decltype(vectors)::value>(table, {keys, n, results, stream});      \
    });                                                                                            \
  }

WCK_DIRECT_BATCH(insert, Op::INSERT)
WCK_DIRECT_BATCH(contains, Op::CONTAINS)
WCK_DIRECT_BATCH(erase, Op::ERASE)
