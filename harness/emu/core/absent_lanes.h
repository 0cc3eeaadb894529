/* What a shuffle reads from a lane that takes no part in it. That is common, and harmless while the
 * value goes unused, so it gives a poison value and is a finding only under --strict or a probe. */
#ifndef EMU_CORE_ABSENT_LANES_H
#define EMU_CORE_ABSENT_LANES_H

#include "base/absent_lanes.h"
#include "emu/core/machine.h"

/* Holds until the next call. The shuffles keep their numbers while the probe stays the same. */
void emu_probe_absent_lanes(wc_absent_lanes wanted);

/* The reader's `argument` is the lane that it reads. A front end that follows the value reports the
 * finding itself, once the value is used. */
uint64_t emu_read_absent_lane(const emu_thread *reader, bool is_fault);
wc_finding emu_absent_lane_finding(const emu_thread *reader);

#endif
