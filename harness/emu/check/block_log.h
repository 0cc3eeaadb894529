/* What each block has fenced and signalled, and when. It outlives the block, so that others can ask
 * whether an access could possibly have been released to them by some time. */
#ifndef EMU_CHECK_BLOCK_LOG_H
#define EMU_CHECK_BLOCK_LOG_H

#include "emu/check/shadow.h"

void emu_log_begin(uint32_t serial, uint32_t thread_count);

/* A device-wide fence at `now`. It covers the accesses of the thread's block before `block_time`,
 * those of its warp before `warp_time`, and its own before `own_time`. */
void emu_log_fence(emu_thread_id thread, emu_time now, emu_time block_time, emu_time warp_time,
                   emu_time own_time);
/* A sync write that other blocks can read. */
void emu_log_sync_write(emu_thread_id thread, emu_time now);
/* The block lets the dependent launches of its kernel start. */
void emu_log_trigger(emu_thread_id thread, emu_time now);

/* Whether a device-wide fence had covered the access by the deadline. */
bool emu_is_fenced(const emu_past_access *access, emu_time deadline);
bool emu_precedes_sync_write(const emu_past_access *access);
bool emu_precedes_trigger(const emu_past_access *access);

#endif
