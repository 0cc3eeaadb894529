/* How many blocks of a kernel can be on the device at once, and so can wait for each other.
 *
 * The emulated device mostly has few multiprocessors, which keeps the grids that are sized by them
 * small. A library that has asked for their number is held to it, and any other to an H100's. */
#ifndef EMU_CORE_RESIDENCY_H
#define EMU_CORE_RESIDENCY_H

#include "emu/common/task.h"

enum { EMU_H100_PROCESSORS = 132 };

/* The host code at `site` has been told the number of multiprocessors. */
void emu_note_processors_told(emu_site site);
/* The number that counts for a launch at `site`. */
uint32_t emu_processors_for(emu_site site);
/* How many of the kernel's blocks they hold. */
uint64_t emu_most_resident(emu_task *task);

#endif
