/* The C and C++ library functions whose calls from a subject the linker sends here. */
#include "emu/core/heap.h"
#include "emu/front/source/accesses.h"

#include <stdlib.h>
#include <string.h>

void *host_new(size_t bytes) __asm__("_Znwm");
void *host_new_array(size_t bytes) __asm__("_Znam");
void host_delete(void *memory) __asm__("_ZdlPv");
void host_delete_array(void *memory) __asm__("_ZdaPv");

#define WRAP(Result, name, parameters)                                                             \
  EMU_EXPORT Result __wrap_##name parameters;                                                      \
  Result __wrap_##name parameters

static void *copy(void *to, const void *from, size_t bytes, emu_site site) {
  emu_source_access((uintptr_t)from, bytes, false, site);
  emu_source_access((uintptr_t)to, bytes, true, site);
  return memmove(to, from, bytes);
}

WRAP(void *, memcpy, (void *to, const void *from, size_t bytes)) {
  return copy(to, from, bytes, EMU_CALLER());
}

WRAP(void *, memmove, (void *to, const void *from, size_t bytes)) {
  return copy(to, from, bytes, EMU_CALLER());
}

WRAP(void *, memset, (void *to, int value, size_t bytes)) {
  emu_source_access((uintptr_t)to, bytes, true, EMU_CALLER());
  return memset(to, value, bytes);
}

/* From clang 15 on, the instrumentation calls these instead. */
#define ALIAS(name, Second)                                                                        \
  EMU_EXPORT void *__tsan_##name(void *, Second, size_t) __attribute__((alias("__wrap_" #name)));
ALIAS(memcpy, const void *)
ALIAS(memmove, const void *)
ALIAS(memset, int)

static void release(void *memory, void (*on_host)(void *), emu_site site) {
  if (emu_in_kernel()) {
    emu_finish_access();
    emu_heap_free(memory, site);
    return;
  }
  bool is_hosts = !emu_may_be_in_area((uintptr_t)memory);
  if (!is_hosts) {
    emu_lock();
    const emu_area *area = emu_check_host_access((uintptr_t)memory, "frees", site);
    is_hosts = !area;
    emu_unlock();
  }
  if (is_hosts)
    on_host(memory);
}

#define ALLOCATOR(name, on_host)                                                                   \
  WRAP(void *, name, (size_t bytes)) {                                                             \
    return emu_in_kernel() ? emu_heap_allocate(bytes) : on_host(bytes);                            \
  }
#define RELEASER(name, on_host)                                                                    \
  WRAP(void, name, (void *memory)) { release(memory, on_host, EMU_CALLER()); }

ALLOCATOR(malloc, malloc)
ALLOCATOR(_Znwm, host_new)
ALLOCATOR(_Znam, host_new_array)
RELEASER(free, free)
RELEASER(_ZdlPv, host_delete)
RELEASER(_ZdlPvm, host_delete)
RELEASER(_ZdaPv, host_delete_array)
RELEASER(_ZdaPvm, host_delete_array)
