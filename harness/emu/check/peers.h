/* A kernel may use another device's memory only if the program has enabled that. */
#ifndef EMU_CHECK_PEERS_H
#define EMU_CHECK_PEERS_H

#include "emu/check/area.h"

/* By the device that runs the kernel, and then the one that has the memory. */
EMU_INTERNAL bool emu_peer_access[EMU_DEVICES][EMU_DEVICES];

/* For a task's first access to the area. */
void emu_check_peer_access(const emu_area *area, const emu_task *task, bool writes, emu_site site);

#endif
