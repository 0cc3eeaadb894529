// CUB's DeviceScan as the variant `cub`: the peer for speed, and a check on the harness.
#include "../common/cub_release.cuh"
#include "entries.cuh"

#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

extern "C" const char wck_traits[] = "inplace graph reentrant any-scratch" WCK_CUB_SIZE_TRAIT;

namespace {
using namespace wck;

struct Compose {
  __device__ uint64_t operator()(uint64_t earlier, uint64_t later) const {
    return Affine::combine(earlier, later);
  }
};

// CUB picks its tuned policies only for an operator that it knows to be addition.
template <class T> cuda::std::plus<> functor(Sum<T>) { return {}; }
Compose functor(Affine) { return {}; }

template <class Op>
cudaError_t scan(void *tmp, size_t *tmp_bytes, ScanCall<Op> call, cudaStream_t stream) {
  if (!fits_cub(call.n))
    return cudaErrorInvalidValue;
  if (call.inclusive)
    return cub::DeviceScan::InclusiveScan(tmp, *tmp_bytes, call.in, call.out, functor(Op()),
                                          CubSize(call.n), stream);
  return cub::DeviceScan::ExclusiveScan(tmp, *tmp_bytes, call.in, call.out, functor(Op()),
                                        call.init, CubSize(call.n), stream);
}

} // namespace

#define WCK_SCAN_NAME(name) name##_cub
WCK_SCAN_ENTRIES
