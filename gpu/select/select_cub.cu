// CUB's DeviceSelect as the variant `cub`: the peer for speed, and a check on the harness. The
// overloads used here do not promise to work in place.
#include "entries.cuh"

#include <cub/device/device_select.cuh>
#include <cub/version.cuh>

#include <limits>

// FlaggedIf came with CUB 2.5 (CUDA 12.6), and 64-bit sizes with CUB 2.8 (CUDA 12.9).
#if CUB_VERSION < 200500
#include <cub/iterator/transform_input_iterator.cuh>
#endif

#if CUB_VERSION < 200800
extern "C" const char wck_traits[] = "graph reentrant any-scratch max-n=1073741824";
using Size = int;
#else
extern "C" const char wck_traits[] = "graph reentrant any-scratch";
using Size = int64_t;
#endif

namespace {
using namespace wck;

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Below<T>, T> call, cudaStream_t stream) {
  if (call.keys == call.values) // read once
    return cub::DeviceSelect::If(tmp, bytes, call.values, call.out, call.count, Size(call.n),
                                 call.test, stream);
#if CUB_VERSION < 200500
  const cub::TransformInputIterator<bool, Below<T>, const T *> flags(call.keys, call.test);
  return cub::DeviceSelect::Flagged(tmp, bytes, call.values, flags, call.out, call.count,
                                    Size(call.n), stream);
#else
  return cub::DeviceSelect::FlaggedIf(tmp, bytes, call.values, call.keys, call.out, call.count,
                                      Size(call.n), call.test, stream);
#endif
}

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Flagged, T> call, cudaStream_t stream) {
  return cub::DeviceSelect::Flagged(tmp, bytes, call.values, call.keys, call.out, call.count,
                                    Size(call.n), stream);
}

template <class Test, class T>
cudaError_t compact(void *tmp, size_t *tmp_bytes, SelectCall<Test, T> call, cudaStream_t stream) {
  if (call.n > size_t(std::numeric_limits<Size>::max()))
    return cudaErrorInvalidValue;
  return dispatch(tmp, *tmp_bytes, call, stream);
}

} // namespace

#define WCK_SELECT_NAME(name) name##_cub
WCK_SELECT_ENTRIES
