/* Atomics and fences: CUDA's, and the compiler's own behind std::atomic and the builtins. */
#include "emu/runtime/access.h"
#include "emu/runtime/sync.h"
#include "emu/runtime/threads.h"

static uint64_t add_floats(size_t bytes, uint64_t a, uint64_t b) {
  const wc_scalar x = {a}, y = {b};
  wc_scalar sum = {0};
  if (bytes == sizeof(float))
    sum.f32 = x.f32 + y.f32;
  else
    sum.f64 = x.f64 + y.f64;
  return sum.bits;
}

static bool is_less(wc_emu_atomic_form form, uint64_t a, uint64_t b) {
  const wc_scalar x = {a}, y = {b};
  const uint64_t sign = form.number == WC_EMU_SIGNED ? UINT64_C(1) << (8 * form.bytes - 1) : 0;
  if (form.number == WC_EMU_FLOAT)
    return form.bytes == sizeof(float) ? x.f32 < y.f32 : x.f64 < y.f64;
  return (a ^ sign) < (b ^ sign);
}

uint64_t wc_combine(wc_emu_atomic_form form, uint64_t old, uint64_t operand) {
  switch (form.operation) {
  case WC_EMU_AND:
    return old & operand;
  case WC_EMU_OR:
    return old | operand;
  case WC_EMU_XOR:
    return old ^ operand;
  case WC_EMU_MIN:
    return is_less(form, operand, old) ? operand : old;
  case WC_EMU_MAX:
    return is_less(form, old, operand) ? operand : old;
  case WC_EMU_ADD:
    if (form.number == WC_EMU_FLOAT)
      return add_floats(form.bytes, old, operand);
    return (old + operand) & UINT64_MAX >> (64 - 8 * form.bytes);
  case WC_EMU_INC:
    return old >= operand ? 0 : old + 1;
  case WC_EMU_DEC:
    return old == 0 || old > operand ? operand : old - 1;
  default:
    return operand;
  }
}

static uint64_t load(const wc_touch *touch) {
  const void *from = (const void *)touch->address;
  uint64_t bits = 0;
  if (touch->bytes == sizeof(uint32_t))
    memcpy(&bits, from, sizeof(uint32_t));
  else
    memcpy(&bits, from, touch->bytes);
  return bits;
}

static uint64_t perform(const volatile void *address, wc_emu_atomic_form form, uint64_t operand,
                        uint64_t expected, const void *pc) {
  const bool loads = form.operation == WC_EMU_LOAD, stores = form.operation == WC_EMU_STORE;
  wc_touch touch = {NULL, (uintptr_t)address, form.bytes, pc,
                    (form.operation >= WC_EMU_XOR ? WC_ATOMIC_SUM : WC_ATOMIC) |
                        (form.scope < WC_EMU_DEVICE ? WC_BLOCK_SCOPE : 0) |
                        (loads ? 0 : WC_WRITES)};
  const bool shareable = wc_begin_signal(&touch, !stores);
  if (shareable && !loads && form.order >= __ATOMIC_RELEASE)
    wc_note_fence(form.scope);
  const uint64_t old = load(&touch);
  const bool fails = loads || (form.operation == WC_EMU_CAS && old != expected);
  const uint64_t result = fails ? old : wc_combine(form, old, operand);
  if (shareable) {
    /* These are how code polls: a failed CAS, adding zero, taking a lock that is held. One that
     * finds its own value there still signals, unless it is going round in a loop. */
    if (fails || (result == old && !stores && wc_emu.thread->fiber->poll.again))
      touch.flags &= ~(uint32_t)WC_WRITES;
    wc_record_signal(&touch, !stores, loads || stores);
  }
  if (loads)
    return load(&touch);
  if (result != old) {
    memcpy((void *)touch.address, &result, touch.bytes);
    wc_note_progress();
  }
  return old;
}

uint64_t wc_emu_atomic(const volatile void *address, wc_emu_atomic_form form, uint64_t operand,
                       uint64_t expected) {
  return perform(address, form, operand, expected, WC_CALLER());
}

static void fence(wc_emu_scope scope, const void *pc) {
  if (!wc_emu.thread)
    return;
  wc_step(pc, 0);
  wc_note_fence(scope);
}

void wc_emu_fence(wc_emu_scope scope) { fence(scope, WC_CALLER()); }

void wc_emu_sleep(void) {
  if (!wc_emu.thread)
    return;
  wc_step(WC_CALLER(), 0);
  wc_spin(WC_CALLER());
}

/* A loop that reads the clock may be waiting for it, so the clock runs fast. */
uint64_t wc_emu_clock(void) {
  enum { CYCLES_PER_READ = 1000 };
  if (wc_emu.thread)
    wc_step(WC_CALLER(), 0);
  wc_note_progress();
  return wc_emu.cycles += CYCLES_PER_READ;
}

#define HOOK(Result, name, parameters)                                                             \
  WC_EXPORT Result __tsan_atomic##name parameters;                                                 \
  Result __tsan_atomic##name parameters
#define BUILTIN(bits, operation, operand, expected)                                                \
  (uint##bits##_t) perform(address,                                                                \
                           (wc_emu_atomic_form){WC_EMU_##operation, WC_EMU_UNSIGNED,               \
                                                WC_EMU_DEVICE, (bits) / 8, (uint8_t)order},        \
                           (uint##bits##_t)(operand), expected, WC_CALLER())
#define UPDATE(bits, name, operation, operand)                                                     \
  HOOK(uint##bits##_t, bits##_##name, (volatile void *address, uint##bits##_t value, int order)) { \
    return BUILTIN(bits, operation, operand, 0);                                                   \
  }
#define COMPARE(bits, name)                                                                        \
  HOOK(int, bits##_compare_exchange_##name,                                                        \
       (volatile void *address, uint##bits##_t *expected, uint##bits##_t value, int order)) {      \
    const uint##bits##_t wanted = *expected;                                                       \
    *expected = BUILTIN(bits, CAS, value, wanted);                                                 \
    return *expected == wanted;                                                                    \
  }
#define HOOKS(bits)                                                                                \
  HOOK(uint##bits##_t, bits##_load, (const volatile void *address, int order)) {                   \
    return BUILTIN(bits, LOAD, 0, 0);                                                              \
  }                                                                                                \
  HOOK(uint##bits##_t, bits##_compare_exchange_val,                                                \
       (volatile void *address, uint##bits##_t expected, uint##bits##_t value, int order)) {       \
    return BUILTIN(bits, CAS, value, expected);                                                    \
  }                                                                                                \
  UPDATE(bits, store, STORE, value)                                                                \
  UPDATE(bits, exchange, EXCHANGE, value)                                                          \
  UPDATE(bits, fetch_add, ADD, value)                                                              \
  UPDATE(bits, fetch_sub, ADD, 0U - value)                                                         \
  UPDATE(bits, fetch_and, AND, value)                                                              \
  UPDATE(bits, fetch_or, OR, value)                                                                \
  UPDATE(bits, fetch_xor, XOR, value)                                                              \
  COMPARE(bits, strong)                                                                            \
  COMPARE(bits, weak)

HOOKS(8)
HOOKS(16)
HOOKS(32)
HOOKS(64)

HOOK(void, _thread_fence, (int order)) {
  if (order >= __ATOMIC_RELEASE)
    fence(WC_EMU_DEVICE, WC_CALLER());
}
HOOK(void, _signal_fence, (void)) {}
