/* Which device may use which other's memory. */
#ifndef EMU_API_PEERS_H
#define EMU_API_PEERS_H

#include "emu/api/call.h"

/* For cudaDeviceReset: the current device loses its access to the others. */
void emu_forget_peers(void);

#endif
