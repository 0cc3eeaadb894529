// The twelve select entry points of one variant, all forwarding to one function template:
//
//   template <class Test, class T>
//   cudaError_t compact(void *tmp, size_t *tmp_bytes, SelectCall<Test, T>, cudaStream_t)
//
// A file defines WCK_SELECT_NAME(name) to append its variant, then expands WCK_SELECT_ENTRIES.
#pragma once

#include "../common/types.cuh"

namespace wck {

// A test says which keys select their value, and names a key that does not.
template <class T> struct Below {
  using Key = T;
  Key cut;
  __host__ __device__ bool operator()(Key key) const { return key < cut; }
  __device__ Key rejected() const { return cut; }
};

struct Flagged {
  using Key = int32_t;
  __host__ __device__ bool operator()(Key flag) const { return flag != 0; }
  __device__ Key rejected() const { return 0; }
};

template <class Test, class T> struct SelectCall {
  const typename Test::Key *keys;
  const T *values;
  T *out;
  uint64_t *count;
  size_t n;
  Test test;
};

} // namespace wck

// Flagged values are only moved, so all types of one size share a kernel.
#define WCK_SELECT_PAIR(name, T, Bits)                                                             \
  extern "C" cudaError_t WCK_SELECT_NAME(wck_select_less_##name)(                                  \
      void *tmp, size_t *tmp_bytes, const T *keys, const T *values, T *out, uint64_t *count,       \
      size_t n, T cut, cudaStream_t stream) {                                                      \
    return compact<wck::Below<T>, T>(tmp, tmp_bytes, {keys, values, out, count, n, {cut}},         \
                                     stream);                                                      \
  }                                                                                                \
  extern "C" cudaError_t WCK_SELECT_NAME(wck_select_flagged_##name)(                               \
      void *tmp, size_t *tmp_bytes, const int32_t *flags, const T *values, T *out,                 \
      uint64_t *count, size_t n, cudaStream_t stream) {                                            \
    return compact<wck::Flagged, Bits>(tmp, tmp_bytes,                                             \
                                       {flags,                                                     \
                                        reinterpret_cast<const Bits *>(values),                    \
                                        reinterpret_cast<Bits *>(out),                             \
                                        count,                                                     \
                                        n,                                                         \
                                        {}},                                                       \
                                       stream);                                                    \
  }

#define WCK_SELECT_ENTRIES WCK_TYPES(WCK_SELECT_PAIR)
