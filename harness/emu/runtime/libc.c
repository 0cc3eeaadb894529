/* The C and C++ library functions whose calls from a subject the linker sends here. */
#include "emu/runtime/access.h"
#include "emu/runtime/findings.h"
#include "emu/runtime/threads.h"

#include <stdlib.h>

void *host_new(size_t bytes) __asm__("_Znwm");
void *host_new_array(size_t bytes) __asm__("_Znam");
void host_delete(void *memory) __asm__("_ZdlPv");
void host_delete_array(void *memory) __asm__("_ZdaPv");

#define WRAP(Result, name, parameters)                                                             \
  WC_EXPORT Result __wrap_##name parameters;                                                       \
  Result __wrap_##name parameters

static void *copy(void *to, const void *from, size_t bytes, const void *pc) {
  wc_access_plain((uintptr_t)from, bytes, false, pc);
  wc_access_plain((uintptr_t)to, bytes, true, pc);
  return memmove(to, from, bytes);
}

WRAP(void *, memcpy, (void *to, const void *from, size_t bytes)) {
  return copy(to, from, bytes, WC_CALLER());
}

WRAP(void *, memmove, (void *to, const void *from, size_t bytes)) {
  return copy(to, from, bytes, WC_CALLER());
}

WRAP(void *, memset, (void *to, int value, size_t bytes)) {
  wc_access_plain((uintptr_t)to, bytes, true, WC_CALLER());
  return memset(to, value, bytes);
}

/* From clang 15 on, the instrumentation calls these instead. */
#define ALIAS(name, Second)                                                                        \
  WC_EXPORT void *__tsan_##name(void *, Second, size_t) __attribute__((alias("__wrap_" #name)));
ALIAS(memcpy, const void *)
ALIAS(memmove, const void *)
ALIAS(memset, int)

enum { HEAP_BYTES = 8 << 20, HEAP_MARGIN = 32 }; /* CUDA's default heap */
static size_t heap_used;

static void *device_allocate(size_t bytes) {
  uint8_t *memory =
      bytes <= HEAP_BYTES - heap_used ? malloc(bytes + 2 * (size_t)HEAP_MARGIN) : NULL;
  if (!memory)
    return NULL;
  heap_used += bytes;
  memory = memset(memory + HEAP_MARGIN, wc_emu.shared_poison, bytes);
  wc_area_add(WC_AREA_HEAP, memory, bytes, HEAP_MARGIN, "a kernel's own allocation");
  return memory;
}

static void release(void *memory, void (*on_host)(void *), const void *pc) {
  if (!wc_emu.thread) {
    wc_check_host_access((uintptr_t)memory, "frees", pc);
    on_host(memory);
    return;
  }
  if (!memory)
    return;
  wc_settle();
  wc_emu_area *area = wc_area_at((uintptr_t)memory);
  if (!area || area->kind != WC_AREA_HEAP || area->base != (uintptr_t)memory)
    wc_report_here(WC_FAULT_BAD_POINTER, pc, "frees", "a kernel frees what no kernel allocated");
  heap_used -= area->bytes;
  wc_area_remove(area);
  free((uint8_t *)memory - HEAP_MARGIN);
}

#define ALLOCATOR(name, on_host)                                                                   \
  WRAP(void *, name, (size_t bytes)) {                                                             \
    return wc_emu.thread ? device_allocate(bytes) : on_host(bytes);                                \
  }
#define RELEASER(name, on_host)                                                                    \
  WRAP(void, name, (void *memory)) { release(memory, on_host, WC_CALLER()); }

ALLOCATOR(malloc, malloc)
ALLOCATOR(_Znwm, host_new)
ALLOCATOR(_Znam, host_new_array)
RELEASER(free, free)
RELEASER(_ZdlPv, host_delete)
RELEASER(_ZdlPvm, host_delete)
RELEASER(_ZdaPv, host_delete_array)
RELEASER(_ZdaPvm, host_delete_array)
