/* Symbols that a subject uses and nothing defines. Each is linked to a page of its own, which is
 * inaccessible. So a call and a read both fault, and the address tells the name. */
#ifndef EMU_UNRESOLVED_H
#define EMU_UNRESOLVED_H

#include "emu/emu.h"

#include <stddef.h>

enum { EMU_UNRESOLVED_BYTES = 4096 };

/* A subject's first constructor calls this. The names and the pages are never unloaded. */
EMU_EXPORT void emu_declare_unresolved(void *pages, const char *const *names, size_t count);

/* Gives up: "the emulator lacks `what`". `site` is a return address, or NULL. */
EMU_EXPORT _Noreturn void emu_refuse_at(const char *what, const void *site);

/* For a host's segmentation fault: gives up, with the name, if the address is such a symbol's.
 * `context` is the signal handler's. */
void emu_check_unresolved(uintptr_t address, const void *context);

#endif
