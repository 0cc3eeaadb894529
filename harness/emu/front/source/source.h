/* What a program does to run subjects that were built for the source front end. */
#ifndef EMU_FRONT_SOURCE_SOURCE_H
#define EMU_FRONT_SOURCE_SOURCE_H

#include "emu/emu.h"

/* Once, after emu_open: turns the signals that kernels raise into findings. */
EMU_EXPORT bool emu_source_open(void);
/* Takes a subject's dlopen handle, before any of its functions is called. */
EMU_EXPORT bool emu_source_attach(void *module);
/* Does both for the subject that holds this function, if its static constructors cannot wait. */
void emu_source_attach_early(void (*function)(void *));

#endif
