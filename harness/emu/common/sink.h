/* The emulator's settings, and the way out for its findings. */
#ifndef EMU_COMMON_SINK_H
#define EMU_COMMON_SINK_H

#include "emu/common/basics.h"

EMU_INTERNAL emu_settings emu_config;

void emu_report(const wc_finding *finding);

/* Reports that the emulator lacks `what`, at `where` unless that is NULL, and ends the process. */
_Noreturn void emu_give_up(const char *what, const wc_site *where);

/* Host memory for the emulator's own use. Running out is reported as a limit of the emulator. */
void *emu_zalloc(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
