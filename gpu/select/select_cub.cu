// CUB's DeviceSelect as the variant `cub`: the peer for speed, and a check on the harness. The
// overloads used here do not promise to work in place.
#include "../common/cub_release.cuh"
#include "entries.cuh"

#include <cub/device/device_select.cuh>

// FlaggedIf came with CUB 2.5, in CUDA 12.6.
#if CUB_VERSION < 200500
#include <cub/iterator/transform_input_iterator.cuh>
#endif

extern "C" const char wck_traits[] = "graph reentrant any-scratch" WCK_CUB_SIZE_TRAIT;

namespace {
using namespace wck;

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Below<T>, T> call, cudaStream_t stream) {
  if (call.keys == call.values) // read once
    return cub::DeviceSelect::If(tmp, bytes, call.values, call.out, call.count, CubSize(call.n),
                                 call.test, stream);
#if CUB_VERSION < 200500
  const cub::TransformInputIterator<bool, Below<T>, const T *> flags(call.keys, call.test);
  return cub::DeviceSelect::Flagged(tmp, bytes, call.values, flags, call.out, call.count,
                                    CubSize(call.n), stream);
#else
  return cub::DeviceSelect::FlaggedIf(tmp, bytes, call.values, call.keys, call.out, call.count,
                                      CubSize(call.n), call.test, stream);
#endif
}

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Flagged, T> call, cudaStream_t stream) {
  return cub::DeviceSelect::Flagged(tmp, bytes, call.values, call.keys, call.out, call.count,
                                    CubSize(call.n), stream);
}

template <class Test, class T>
cudaError_t compact(void *tmp, size_t *tmp_bytes, SelectCall<Test, T> call, cudaStream_t stream) {
  if (!fits_cub(call.n))
    return cudaErrorInvalidValue;
  return dispatch(tmp, *tmp_bytes, call, stream);
}

} // namespace

#define WCK_SELECT_NAME(name) name##_cub
WCK_SELECT_ENTRIES
