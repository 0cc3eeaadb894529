/* The atomic functions, and loads and stores with cache hints. */
#ifndef WC_EMU_ATOMICS_H
#define WC_EMU_ATOMICS_H

#include "emu_language.h"

#include <type_traits>

namespace wc_emu {
template <typename T>
WC_EMU_INLINE T atomic(const volatile T *address, wc_emu_operation operation, wc_emu_scope scope,
                       int order, uint64_t operand, uint64_t expected = 0) {
  constexpr uint8_t number = std::is_floating_point_v<T> ? WC_EMU_FLOAT
                             : std::is_signed_v<T>       ? WC_EMU_SIGNED
                                                         : WC_EMU_UNSIGNED;
  const wc_emu_atomic_form form{static_cast<uint8_t>(operation), number,
                                static_cast<uint8_t>(scope), sizeof(T),
                                static_cast<uint8_t>(order)};
  return from_bits<T>(wc_emu_atomic(address, form, operand, expected));
}

/* Accesses that pass the L1 cache by are volatile ones, a word at a time. */
template <typename T>
using word =
    std::conditional_t<alignof(T) >= 8, uint64_t,
                       std::conditional_t<alignof(T) == 4, uint32_t,
                                          std::conditional_t<alignof(T) == 2, uint16_t, uint8_t>>>;

template <typename T, typename To, typename From>
WC_EMU_INLINE void copy_words(T &to, const T &from) {
  for (size_t i = 0; i < sizeof(T) / sizeof(To); i++)
    reinterpret_cast<To *>(&to)[i] = reinterpret_cast<const From *>(&from)[i];
}
} // namespace wc_emu

#define WC_EMU_ATOMIC_IN(scope, name, T, operation, operand)                                       \
  WC_EMU_INLINE T name(wc_emu::same<T> *address, T value) {                                        \
    return wc_emu::atomic<T>(address, operation, scope, __ATOMIC_RELAXED,                          \
                             wc_emu::to_bits<T>(operand));                                         \
  }
#define WC_EMU_CAS_IN(scope, name, T, operation)                                                   \
  WC_EMU_INLINE T name(wc_emu::same<T> *address, T expected, T value) {                            \
    return wc_emu::atomic<T>(address, operation, scope, __ATOMIC_RELAXED, wc_emu::to_bits(value),  \
                             wc_emu::to_bits(expected));                                           \
  }
#define WC_EMU_SCOPES(define, name, ...)                                                           \
  define(WC_EMU_DEVICE, name, __VA_ARGS__) define(WC_EMU_BLOCK, name##_block, __VA_ARGS__)         \
      define(WC_EMU_DEVICE, name##_system, __VA_ARGS__)
#define WC_EMU_ATOMIC(name, T, operation)                                                          \
  WC_EMU_SCOPES(WC_EMU_ATOMIC_IN, name, T, WC_EMU_##operation, value)

#define WC_EMU_ARITHMETIC_ATOMICS(T)                                                               \
  WC_EMU_ATOMIC(atomicAdd, T, ADD) WC_EMU_ATOMIC(atomicExch, T, EXCHANGE)
#define WC_EMU_INTEGER_ATOMICS(T)                                                                  \
  WC_EMU_ATOMIC(atomicMin, T, MIN)                                                                 \
  WC_EMU_ATOMIC(atomicMax, T, MAX)                                                                 \
  WC_EMU_ATOMIC(atomicAnd, T, AND)                                                                 \
  WC_EMU_ATOMIC(atomicOr, T, OR)                                                                   \
  WC_EMU_ATOMIC(atomicXor, T, XOR)

/* Only the types that CUDA has: code that compiles here must also compile there. */
WC_EMU_ARITHMETIC_ATOMICS(int)
WC_EMU_ARITHMETIC_ATOMICS(unsigned)
WC_EMU_ARITHMETIC_ATOMICS(unsigned long long)
WC_EMU_ARITHMETIC_ATOMICS(float)
WC_EMU_INTEGER_ATOMICS(int)
WC_EMU_INTEGER_ATOMICS(unsigned)
WC_EMU_INTEGER_ATOMICS(long long)
WC_EMU_INTEGER_ATOMICS(unsigned long long)
WC_EMU_ATOMIC(atomicAdd, double, ADD)
WC_EMU_ATOMIC(atomicInc, unsigned, INC)
WC_EMU_ATOMIC(atomicDec, unsigned, DEC)
WC_EMU_SCOPES(WC_EMU_ATOMIC_IN, atomicSub, int, WC_EMU_ADD, static_cast<int>(0U - value))
WC_EMU_SCOPES(WC_EMU_ATOMIC_IN, atomicSub, unsigned, WC_EMU_ADD, 0U - value)
WC_EMU_SCOPES(WC_EMU_CAS_IN, atomicCAS, int, WC_EMU_CAS)
WC_EMU_SCOPES(WC_EMU_CAS_IN, atomicCAS, unsigned, WC_EMU_CAS)
WC_EMU_SCOPES(WC_EMU_CAS_IN, atomicCAS, unsigned short, WC_EMU_CAS)
WC_EMU_SCOPES(WC_EMU_CAS_IN, atomicCAS, unsigned long long, WC_EMU_CAS)

template <typename T>
WC_EMU_INLINE wc_emu::float16<T> atomicAdd(T *address, wc_emu::same<T> value) {
  using namespace wc_emu;
  for (T guess = from_bits<T>(0);;) {
    const T found = atomic(address, WC_EMU_CAS, WC_EMU_DEVICE, __ATOMIC_RELAXED,
                           to_bits<T>(guess + value), to_bits(guess));
    if (to_bits(found) == to_bits(guess))
      return found;
    guess = found;
  }
}

#define WC_EMU_PLAIN_LOAD(name)                                                                    \
  template <typename T> WC_EMU_INLINE T name(const T *address) {                                   \
    wc_emu_need_global(address, #name);                                                            \
    return *address;                                                                               \
  }
#define WC_EMU_PLAIN_STORE(name)                                                                   \
  template <typename T> WC_EMU_INLINE void name(T *address, wc_emu::same<T> value) {               \
    wc_emu_need_global(address, #name);                                                            \
    *address = value;                                                                              \
  }
#define WC_EMU_COHERENT_LOAD(name)                                                                 \
  template <typename T> WC_EMU_INLINE T name(const T *address) {                                   \
    wc_emu_need_global(address, #name);                                                            \
    T value;                                                                                       \
    wc_emu::copy_words<T, wc_emu::word<T>, volatile wc_emu::word<T>>(value, *address);             \
    return value;                                                                                  \
  }
#define WC_EMU_COHERENT_STORE(name)                                                                \
  template <typename T> WC_EMU_INLINE void name(T *address, wc_emu::same<T> value) {               \
    wc_emu_need_global(address, #name);                                                            \
    wc_emu::copy_words<T, volatile wc_emu::word<T>, wc_emu::word<T>>(*address, value);             \
  }
template <typename T> WC_EMU_INLINE T __ldg(const T *address) {
  struct {
    unsigned char bytes[sizeof(T)];
  } value;
  wc_emu_need_global(address, "__ldg");
  wc_emu_load_read_only(&value, address, sizeof(T), alignof(T));
  return __builtin_bit_cast(T, value);
}
WC_EMU_PLAIN_LOAD(__ldca)
WC_EMU_PLAIN_LOAD(__ldcs)
WC_EMU_PLAIN_LOAD(__ldlu)
WC_EMU_COHERENT_LOAD(__ldcg)
WC_EMU_COHERENT_LOAD(__ldcv)
WC_EMU_PLAIN_STORE(__stwb)
WC_EMU_PLAIN_STORE(__stcs)
WC_EMU_COHERENT_STORE(__stcg)
WC_EMU_COHERENT_STORE(__stwt)

#endif
