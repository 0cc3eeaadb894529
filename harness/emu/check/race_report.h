/* Findings about two accesses to the same bytes. */
#ifndef EMU_CHECK_RACE_REPORT_H
#define EMU_CHECK_RACE_REPORT_H

#include "emu/check/area.h"
#include "emu/check/happens_before.h"

/* Adds the sites of the running thread's access and of the earlier one. */
void emu_add_both_sides(wc_finding *finding, const emu_mem_op *op, const emu_past_access *earlier);

/* Reports that nothing orders the two, or only the lenient rules. With `strict_only` it is a
 * finding of the kind that common/strictness.h describes. */
void emu_report_race(const emu_mem_op *op, const emu_past_access *earlier, emu_ordering ordering,
                     bool strict_only);

/* One of the two is a read-only load, and the other a write by the same kernel. */
void emu_report_read_only(const emu_mem_op *op, const emu_past_access *earlier, bool strict_only);

#endif
