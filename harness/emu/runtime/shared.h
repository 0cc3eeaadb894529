/* Shared memory. A variable has one address for all blocks, so its content and its history are
 * swapped when another block that has it gets a turn. */
#ifndef WC_EMU_SHARED_H
#define WC_EMU_SHARED_H

#include "emu/runtime/machine.h"

/* Gives a block, on its first turn, its dynamic memory and the variables at namespace scope. */
void wc_shared_begin(wc_block *block);
void wc_shared_enter(const wc_block *block);
void wc_shared_leave(const wc_block *block);
void wc_shared_end(wc_block *block);

#endif
