/* Shared memory. A variable has one address for all blocks, so its content and its shadow are
 * swapped when another block that has it gets a turn. */
#ifndef EMU_FRONT_SOURCE_SHARED_H
#define EMU_FRONT_SOURCE_SHARED_H

#include "emu/core/machine.h"

/* Gives a block, on its first turn, its dynamic memory and the variables at namespace scope. */
void emu_shared_begin(emu_block *block);
void emu_shared_enter(const emu_block *block);
void emu_shared_leave(const emu_block *block);
void emu_shared_end(emu_block *block);

#endif
