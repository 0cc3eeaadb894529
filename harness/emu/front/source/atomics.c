/* Atomics and fences: CUDA's, and the compiler's own behind std::atomic and the builtins. */
#include "emu/front/source/accesses.h"
#include "emu/front/source/include/emu_abi.h"

#include <string.h>
#include <warpcheck/types.h>

static const emu_scope scopes[] = {[WC_EMU_THREAD] = EMU_SCOPE_THREAD,
                                   [WC_EMU_BLOCK] = EMU_SCOPE_BLOCK,
                                   [WC_EMU_DEVICE] = EMU_SCOPE_DEVICE};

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

/* The new value of a memory word. Operands are zero-extended bits. */
static uint64_t combine(wc_emu_atomic_form form, uint64_t old, uint64_t operand) {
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

static uint64_t load(const emu_mem_op *op) {
  const void *from = (const void *)op->address;
  uint64_t bits = 0;
  if (op->bytes == sizeof(uint32_t))
    memcpy(&bits, from, sizeof(uint32_t));
  else
    memcpy(&bits, from, op->bytes);
  return bits;
}

static uint8_t order_of(int order) {
  static const uint8_t orders[8] = {[__ATOMIC_CONSUME] = EMU_ACQUIRE,
                                    [__ATOMIC_ACQUIRE] = EMU_ACQUIRE,
                                    [__ATOMIC_RELEASE] = EMU_RELEASE,
                                    [__ATOMIC_ACQ_REL] = EMU_ACQUIRE | EMU_RELEASE,
                                    [__ATOMIC_SEQ_CST] = EMU_ACQUIRE | EMU_RELEASE | EMU_SEQ_CST};
  return orders[order & 7];
}

/* An atomic of thread scope is a plain access to every other thread. */
static bool announce(emu_mem_op *op, wc_emu_atomic_form form) {
  if (form.scope == WC_EMU_THREAD) {
    emu_source_access(op->address, op->bytes, op->flags & EMU_WRITES, op->site);
    return false;
  }
  const bool shareable = emu_source_before_sync(op, form.operation != WC_EMU_STORE);
  if (shareable && op->order & EMU_SEQ_CST)
    emu_on_fence(scopes[form.scope], op->order);
  return shareable;
}

static bool replace_on_host(const emu_mem_op *op, uint64_t old, uint64_t result) {
#define REPLACE(Type) __sync_bool_compare_and_swap((Type *)op->address, (Type)old, (Type)result)
  return op->bytes == 1   ? REPLACE(uint8_t)
         : op->bytes == 2 ? REPLACE(uint16_t)
         : op->bytes == 4 ? REPLACE(uint32_t)
                          : REPLACE(uint64_t);
#undef REPLACE
}

/* Host threads really run at once, so their atomics have to be real. */
static uint64_t perform_on_host(emu_mem_op *op, wc_emu_atomic_form form, uint64_t operand,
                                uint64_t expected) {
  emu_host_access(op);
  for (;;) {
    const uint64_t old = load(op);
    if (form.operation == WC_EMU_LOAD || (form.operation == WC_EMU_CAS && old != expected) ||
        replace_on_host(op, old, combine(form, old, operand)))
      return old;
  }
}

static uint64_t perform(const volatile void *address, wc_emu_atomic_form form, uint64_t operand,
                        uint64_t expected, emu_site site) {
  const bool loads = form.operation == WC_EMU_LOAD, stores = form.operation == WC_EMU_STORE;
  emu_mem_op op = {.address = (uintptr_t)address,
                   .bytes = form.bytes,
                   .site = site,
                   .flags = (form.operation >= WC_EMU_XOR ? EMU_ATOMIC_SUM : EMU_ATOMIC) |
                            (form.scope < WC_EMU_DEVICE ? EMU_BLOCK_SCOPE : 0U) |
                            (loads ? 0U : EMU_WRITES),
                   .order = order_of(form.order)};
  if (!emu_in_kernel())
    return perform_on_host(&op, form, operand, expected);
  const bool shareable = announce(&op, form);
  const uint64_t old = load(&op);
  const bool fails = loads || (form.operation == WC_EMU_CAS && old != expected);
  const uint64_t result = fails ? old : combine(form, old, operand);
  if (shareable) {
    /* These are how code polls: a failed CAS, adding zero, taking a lock that is held. One that
     * finds its own value there is still a sync write, unless it is going round in a loop. */
    if (fails || (result == old && !stores && emu_running.thread->poll.again))
      op.flags &= ~(uint32_t)EMU_WRITES;
    emu_sync_access(&op, !stores, loads || stores);
  }
  if (loads)
    return load(&op);
  if (result != old) {
    memcpy((void *)op.address, &result, op.bytes);
    emu_note_progress();
  }
  return old;
}

uint64_t wc_emu_atomic(const volatile void *address, wc_emu_atomic_form form, uint64_t operand,
                       uint64_t expected) {
  return perform(address, form, operand, expected, EMU_CALLER());
}

static void fence(wc_emu_scope scope, int order, emu_site site) {
  if (!emu_in_kernel()) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return;
  }
  emu_source_step(site, 0);
  emu_on_fence(scopes[scope], order_of(order));
}

void wc_emu_fence(wc_emu_scope scope) { fence(scope, __ATOMIC_SEQ_CST, EMU_CALLER()); }
void wc_emu_ordered_fence(wc_emu_scope scope, int order) { fence(scope, order, EMU_CALLER()); }

#define HOOK(Result, name, parameters)                                                             \
  EMU_EXPORT Result __tsan_atomic##name parameters;                                                \
  Result __tsan_atomic##name parameters
#define BUILTIN(bits, operation, operand, expected)                                                \
  (uint##bits##_t) perform(address,                                                                \
                           (wc_emu_atomic_form){WC_EMU_##operation, WC_EMU_UNSIGNED,               \
                                                WC_EMU_DEVICE, (bits) / 8, (uint8_t)order},        \
                           (uint##bits##_t)(operand), expected, EMU_CALLER())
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

HOOK(void, _thread_fence, (int order)) { fence(WC_EMU_DEVICE, order, EMU_CALLER()); }
HOOK(void, _signal_fence, (void)) {}
