/* Tells whether a store changed memory. An access is checked before it happens, so this keeps the
 * old bytes until the front end says that the access is done. */
#ifndef EMU_CHECK_STORE_WATCH_H
#define EMU_CHECK_STORE_WATCH_H

#include "emu/check/area.h"

EMU_INTERNAL bool emu_is_watching_store;

/* False if the store is too large to watch. It does nothing if a store is being watched already. */
bool emu_watch_store(const emu_mem_op *op);
/* Ends the watch. Gives the store if it changed memory, else NULL. */
const emu_mem_op *emu_changing_store(void);

/* True the first time that it is asked during a watch. Compiled code that copies a struct announces
 * the store first and then the load, and only then makes both. */
bool emu_store_may_be_ahead(void);

#endif
