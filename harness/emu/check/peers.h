/* A kernel may use another device's memory only if the program has enabled that. */
#ifndef EMU_CHECK_PEERS_H
#define EMU_CHECK_PEERS_H

#include "emu/check/area.h"

/* For a task's first access to the area. */
void emu_check_peer_access(const emu_area *area, const emu_task *task, bool writes, emu_site site);

#endif
