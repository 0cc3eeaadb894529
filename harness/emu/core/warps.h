/* Warp collectives. The last lane to arrive works out every lane's result. */
#ifndef EMU_CORE_WARPS_H
#define EMU_CORE_WARPS_H

#include "emu/core/machine.h"

typedef enum {
  EMU_SYNCWARP,
  EMU_BALLOT,  /* the value is 0 or 1 */
  EMU_SHUFFLE, /* the argument is the lane to read */
  EMU_MATCH,
  EMU_REDUCE, /* the argument is an emu_reduction of 32-bit values */
  /* This and all greater kinds only wait for their lanes; the front end works out the results. */
  EMU_RENDEZVOUS
} emu_collective;

typedef enum {
  EMU_REDUCE_ADD,
  EMU_REDUCE_AND,
  EMU_REDUCE_OR,
  EMU_REDUCE_XOR,
  EMU_REDUCE_MIN,
  EMU_REDUCE_MAX,
  EMU_REDUCE_SIGNED_MIN,
  EMU_REDUCE_SIGNED_MAX
} emu_reduction;

/* The running thread waits for the lanes of `mask`. */
void emu_collect(emu_site site, emu_collective kind, uint32_t mask, uint64_t value,
                 uint32_t argument);
/* Orders the accesses of the lanes that a finished collective names, ended ones included. A front
 * end calls it itself if they all arrive together, and so never wait. */
void emu_order_collective(const emu_warp *warp, emu_collective kind, uint32_t mask);
/* The running lanes wait in __activemask, whose result is the lanes that left it together. Those
 * at the least `position` in the code leave first. */
void emu_ask_active_mask(emu_site site, uint32_t position);

/* Completes the collectives that waited only for lanes that have ended. */
void emu_recheck_collectives(emu_warp *warp);
/* Lets lanes leave __activemask: those at the least position, or all. */
void emu_converge(emu_warp *warp, bool all);

#endif
