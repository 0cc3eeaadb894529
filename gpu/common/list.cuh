// Elements, as their bits, beside their places in a call's input.
#pragma once

#include "launch.cuh"

namespace wck {

struct Indices {
  void *data; // null for the input itself, in which element i has index i
  bool wide;  // 64 bits each, or else 32

  __device__ uint64_t operator[](size_t i) const {
    if (data == nullptr)
      return i;
    return wide ? static_cast<uint64_t *>(data)[i] : static_cast<uint32_t *>(data)[i];
  }
  __device__ void set(size_t i, uint64_t index) const {
    if (wide)
      static_cast<uint64_t *>(data)[i] = index;
    else
      static_cast<uint32_t *>(data)[i] = uint32_t(index);
  }
};

template <class K> struct List {
  K *bits;
  Indices indices;

  __device__ explicit operator bool() const { return bits != nullptr; }
  __device__ void set(size_t i, K element, uint64_t index) const {
    bits[i] = element;
    indices.set(i, index);
  }
  __device__ List from(size_t first) const {
    char *const data = static_cast<char *>(indices.data);
    return {bits + first, {data ? data + first * (indices.wide ? 8 : 4) : nullptr, indices.wide}};
  }
};

// A list for each row of a call.
template <class K> struct Rows {
  List<K> first;
  size_t stride;

  __device__ List<K> operator[](size_t row) const { return first.from(row * stride); }
};

// It is only ever read.
template <class K> Rows<K> input_rows(const K *in, size_t stride) {
  return {{const_cast<K *>(in), {}}, stride};
}

template <class K> Rows<K> take_rows(Scratch &scratch, size_t rows, size_t room, bool wide) {
  K *bits = scratch.take<K>(rows * room);
  return {{bits, {scratch.take<uint32_t>(rows * room * (wide ? 2 : 1)), wide}}, room};
}

} // namespace wck
