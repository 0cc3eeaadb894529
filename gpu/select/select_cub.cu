// CUB's DeviceSelect as the variant `cub`: the peer for speed, and a check on the harness. The
// overloads used here do not promise to work in place.
#include "entries.cuh"

#include <cub/device/device_select.cuh>

extern "C" const char wck_traits[] = "graph reentrant any-scratch";

namespace {
using namespace wck;

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Below<T>, T> call, cudaStream_t stream) {
  if (call.keys == call.values) // read once
    return cub::DeviceSelect::If(tmp, bytes, call.values, call.out, call.count, int64_t(call.n),
                                 call.test, stream);
  return cub::DeviceSelect::FlaggedIf(tmp, bytes, call.values, call.keys, call.out, call.count,
                                      int64_t(call.n), call.test, stream);
}

template <class T>
cudaError_t dispatch(void *tmp, size_t &bytes, SelectCall<Flagged, T> call, cudaStream_t stream) {
  return cub::DeviceSelect::Flagged(tmp, bytes, call.values, call.keys, call.out, call.count,
                                    int64_t(call.n), stream);
}

template <class Test, class T>
cudaError_t compact(void *tmp, size_t *tmp_bytes, SelectCall<Test, T> call, cudaStream_t stream) {
  return dispatch(tmp, *tmp_bytes, call, stream);
}

} // namespace

#define WCK_SELECT_NAME(name) name##_cub
WCK_SELECT_ENTRIES
