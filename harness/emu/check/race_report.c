#include "emu/check/race_report.h"

#include "emu/common/findings.h"
#include "emu/common/strictness.h"

static wc_finding describe_race(const emu_mem_op *op, const emu_past_access *earlier,
                                emu_ordering ordering) {
  const char *name = op->area->name;
  const ptrdiff_t offset = emu_offset_of(op);
  const emu_task *task = emu_task_of(earlier->thread);
  const bool in_warp = (earlier->thread ^ emu_actor.thread) < EMU_LANES;
  if (task != emu_actor.task && emu_overlaps(task))
    return emu_finding_of(WC_FAULT_RACE,
                          "a dependent launch uses byte %td of %s before its "
                          "cudaGridDependencySynchronize, while an earlier kernel may still run",
                          offset, name);
  if (task != emu_actor.task)
    return emu_finding_of(WC_FAULT_WRONG_STREAM,
                          "work on two streams uses byte %td of %s, and nothing orders the two",
                          offset, name);
  if (earlier->time == EMU_IN_FLIGHT)
    return emu_finding_of(WC_FAULT_RACE,
                          "byte %td of %s is used before the wait for its asynchronous copy",
                          offset, name);
  if (earlier->code & EMU_STRENGTH && op->flags & EMU_STRENGTH)
    return emu_finding_of(WC_FAULT_RACE,
                          "two blocks use byte %td of %s, one with an atomic of block scope",
                          offset, name);
  if (ordering == EMU_LENIENTLY_ORDERED && in_warp && !emu_is_linked(earlier))
    return emu_finding_of(
        WC_FAULT_RACE,
        "two lanes use byte %td of %s with no __syncwarp in between; a shuffle or "
        "a vote does not order memory",
        offset, name);
  if (ordering == EMU_LENIENTLY_ORDERED)
    return emu_finding_of(WC_FAULT_MISSING_FENCE,
                          "byte %td of %s is handed over by a flag or an atomic, but not from a "
                          "release to an acquire of wide enough scope",
                          offset, name);
  if (earlier->code & EMU_WRITES && emu_lacks_only_fence(earlier))
    return emu_finding_of(WC_FAULT_MISSING_FENCE,
                          "byte %td of %s is handed over by a flag or an atomic, but the writer "
                          "has no fence of wide enough scope in between",
                          offset, name);
  return emu_finding_of(WC_FAULT_RACE, "two threads use byte %td of %s, and nothing orders them",
                        offset, name);
}

void emu_add_both_sides(wc_finding *finding, const emu_mem_op *op, const emu_past_access *earlier) {
  emu_add_site(finding, emu_actor.thread, op->site, "%s %zu byte%s%s", emu_verb(op->flags),
               op->bytes, op->bytes == 1 ? "" : "s", op->asynchronous ? " asynchronously" : "");
  emu_add_site(finding, earlier->thread, emu_code_site(earlier->thread, earlier->code), "%s it %s",
               emu_verb((uint32_t)earlier->code),
               earlier->time == EMU_IN_FLIGHT ? "asynchronously" : "earlier");
}

static void report(wc_finding *finding, const emu_mem_op *op, const emu_past_access *earlier,
                   bool strict_only, uint64_t key) {
  emu_add_both_sides(finding, op, earlier);
  finding->key = key;
  if (strict_only)
    emu_mark_strict_only(finding, op->site);
  if (!emu_is_held(op, earlier, finding))
    emu_report(finding);
}

static uint64_t key_of(const emu_mem_op *op, const emu_past_access *earlier, uint64_t variety) {
  const bool same_task = emu_task_of(earlier->thread) == emu_actor.task;
  return emu_finding_key(variety << 1 | same_task, op->site,
                         emu_code_site(earlier->thread, earlier->code));
}

void emu_report_race(const emu_mem_op *op, const emu_past_access *earlier, emu_ordering ordering,
                     bool strict_only) {
  if (op->area->is_toolkits || (strict_only && !emu_wants_strict_finding(op->site)))
    return;
  const uint64_t key =
      key_of(op, earlier,
             ((uint64_t)ordering + 1) << 2 | (uint64_t)strict_only << 1 | emu_is_linked(earlier));
  if (emu_count_repeat(key))
    return;
  wc_finding finding = describe_race(op, earlier, ordering);
  report(&finding, op, earlier, strict_only, key);
}

void emu_report_read_only(const emu_mem_op *op, const emu_past_access *earlier, bool strict_only) {
  if (strict_only && !emu_wants_strict_finding(op->site))
    return;
  const uint64_t key = key_of(op, earlier, strict_only);
  if (emu_count_repeat(key))
    return;
  wc_finding finding =
      emu_finding_of(WC_FAULT_RACE,
                     "byte %td of %s is loaded through the read-only cache (__ldg, or a const "
                     "__restrict__ pointer), but the same kernel writes it",
                     emu_offset_of(op), op->area->name);
  report(&finding, op, earlier, strict_only, key);
}
