/* CUDA's vector types, with the sizes and alignments they have on the device. */
#ifndef WC_EMU_VECTOR_TYPES_H
#define WC_EMU_VECTOR_TYPES_H

/* X(name, element) for each family of vectors. */
#define WC_EMU_NARROW_VECTORS(X)                                                                   \
  X(char, signed char)                                                                             \
  X(uchar, unsigned char)                                                                          \
  X(short, short)                                                                                  \
  X(ushort, unsigned short)                                                                        \
  X(int, int)                                                                                      \
  X(uint, unsigned int)                                                                            \
  X(float, float)
#define WC_EMU_WIDE_VECTORS(X)                                                                     \
  X(long, long)                                                                                    \
  X(ulong, unsigned long)                                                                          \
  X(longlong, long long)                                                                           \
  X(ulonglong, unsigned long long)                                                                 \
  X(double, double)

#define WC_EMU_VECTOR4(vector, T, alignment)                                                       \
  struct alignas(alignment) vector {                                                               \
    T x, y, z, w;                                                                                  \
  };

/* Two and four elements are aligned to their size, up to 16 bytes; one and three are not. */
#define WC_EMU_VECTORS(name, T)                                                                    \
  struct name##1 {                                                                                 \
    T x;                                                                                           \
  };                                                                                               \
  struct alignas(2 * sizeof(T)) name##2 {                                                          \
    T x, y;                                                                                        \
  };                                                                                               \
  struct name##3 {                                                                                 \
    T x, y, z;                                                                                     \
  };                                                                                               \
  WC_EMU_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define WC_EMU_ALIGNED_VECTORS(name, T)                                                            \
  WC_EMU_VECTOR4(name##4_16a, T, 16) WC_EMU_VECTOR4(name##4_32a, T, 32)

WC_EMU_NARROW_VECTORS(WC_EMU_VECTORS)
WC_EMU_WIDE_VECTORS(WC_EMU_VECTORS)
WC_EMU_WIDE_VECTORS(WC_EMU_ALIGNED_VECTORS)

#undef WC_EMU_ALIGNED_VECTORS
#undef WC_EMU_VECTORS
#undef WC_EMU_VECTOR4

struct dim3 {
  unsigned int x, y, z;
  __attribute__((always_inline)) constexpr dim3(unsigned int vx = 1, unsigned int vy = 1,
                                                unsigned int vz = 1)
      : x(vx), y(vy), z(vz) {}
  __attribute__((always_inline)) constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __attribute__((always_inline)) constexpr operator uint3() const { return uint3{x, y, z}; }
};

#endif
