/* The hooks of -fsanitize=thread for loads and stores. */
#include "emu/front/source/accesses.h"

#define HOOK(name, parameters)                                                                     \
  EMU_EXPORT void __tsan_##name parameters;                                                        \
  void __tsan_##name parameters

#define PLAIN_HOOK(name, bytes, writes)                                                            \
  HOOK(name, (uintptr_t address)) {                                                                \
    if (!emu_is_local(address) &&                                                                  \
        (!emu_is_running_tasks() ||                                                                \
         !emu_access_quickly(address, bytes, (writes) ? EMU_WRITES : 0, EMU_CALLER())))            \
      emu_source_access(address, bytes, writes, EMU_CALLER());                                     \
  }
#define VOLATILE_HOOK(name, bytes, writes)                                                         \
  HOOK(name, (uintptr_t address)) { emu_source_volatile(address, bytes, writes, EMU_CALLER()); }
#define HOOKS(prefix, bytes)                                                                       \
  PLAIN_HOOK(prefix##read##bytes, bytes, false)                                                    \
  PLAIN_HOOK(prefix##write##bytes, bytes, true)                                                    \
  VOLATILE_HOOK(prefix##volatile_read##bytes, bytes, false)                                        \
  VOLATILE_HOOK(prefix##volatile_write##bytes, bytes, true)
#define WIDE_HOOKS(bytes) HOOKS(, bytes) HOOKS(unaligned_, bytes)

HOOKS(, 1)
WIDE_HOOKS(2)
WIDE_HOOKS(4)
WIDE_HOOKS(8)
WIDE_HOOKS(16)
PLAIN_HOOK(vptr_read, sizeof(void *), false)
PLAIN_HOOK(vptr_update, sizeof(void *), true)

HOOK(read_range, (uintptr_t address, size_t bytes)) {
  emu_source_access(address, bytes, false, EMU_CALLER());
}
HOOK(write_range, (uintptr_t address, size_t bytes)) {
  emu_source_access(address, bytes, true, EMU_CALLER());
}
HOOK(init, (void)) {}
