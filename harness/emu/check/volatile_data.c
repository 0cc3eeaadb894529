#include "emu/check/volatile_data.h"

#include "emu/check/race_report.h"
#include "emu/common/findings.h"
#include "emu/common/strictness.h"

#include <string.h>

enum { MOST_SUSPECTS = 16, WAITED_BITS = 1 << 16 };

typedef struct {
  const emu_task *kernel;
  uintptr_t address;
  emu_site sites[2];
  emu_thread_id reader; /* waits if it reads the word again; 0 once it has, or has written it */
  wc_finding finding;
} suspect;

static suspect suspects[MOST_SUSPECTS];
static size_t suspect_count;

/* A hash set of the words that threads have waited on, and of the sites that load and store them.
 * A collision can only excuse a suspect. */
static uint8_t waited[WAITED_BITS / 8];
static bool has_waited;

static void note_waited(uintptr_t key) {
  const size_t bit = emu_mix(key) % WAITED_BITS;
  waited[bit / 8] |= (uint8_t)(1U << bit % 8);
  has_waited = true;
}

static bool was_waited(uintptr_t key) {
  const size_t bit = emu_mix(key) % WAITED_BITS;
  return waited[bit / 8] >> bit % 8 & 1;
}

static bool is_excused(uintptr_t address, const emu_site sites[2]) {
  return was_waited(address) || was_waited(sites[0]) || was_waited(sites[1]);
}

static bool is_warp_synchronous(const emu_mem_op *op, const emu_past_access *earlier) {
  return op->area->kind == EMU_AREA_SHARED && (earlier->thread ^ emu_actor.thread) < EMU_LANES;
}

static bool is_worth_keeping(const emu_mem_op *op, const emu_site sites[2]) {
  for (const suspect *known = suspects; known < suspects + suspect_count; known++)
    if (known->sites[0] == sites[0] && known->sites[1] == sites[1])
      return false;
  return suspect_count < MOST_SUSPECTS && !is_excused(op->address, sites);
}

static void add_suspect(const emu_mem_op *op, const emu_past_access *earlier, bool strict_only) {
  const emu_site sites[2] = {op->site, emu_code_site(earlier->thread, earlier->code)};
  if (emu_task_of(earlier->thread) != emu_actor.task || !is_worth_keeping(op, sites) ||
      emu_ordering_of(earlier, emu_config.strict) == EMU_ORDERED)
    return;
  suspect *added = &suspects[suspect_count++];
  *added = (suspect){.kernel = emu_actor.task,
                     .address = op->address,
                     .sites = {sites[0], sites[1]},
                     .reader = !(op->flags & EMU_WRITES)       ? emu_actor.thread
                               : !(earlier->code & EMU_WRITES) ? earlier->thread
                                                               : 0};
  added->finding = emu_finding_of(
      WC_FAULT_RACE,
      is_warp_synchronous(op, earlier)
          ? "two lanes of a warp use byte %td of %s with no __syncwarp in between; volatile does "
            "not keep lanes in step"
          : "two threads use byte %td of %s as volatile data, and nothing orders them",
      emu_offset_of(op), op->area->name);
  emu_add_both_sides(&added->finding, op, earlier);
  added->finding.strict_only = strict_only;
}

void emu_check_volatile_pair(const emu_mem_op *op, const emu_past_access *earlier) {
  if (!(op->flags & EMU_WRITES))
    return;
  const bool strict_only = !is_warp_synchronous(op, earlier) || earlier->code & EMU_WRITES;
  if (!strict_only || emu_config.strict)
    add_suspect(op, earlier, strict_only);
}

void emu_suspect_stale_read(const emu_mem_op *op, const emu_past_access *write) {
  if (emu_config.strict && (op->flags & EMU_STRENGTH) == EMU_VOLATILE &&
      (write->code & EMU_STRENGTH) == EMU_VOLATILE)
    add_suspect(op, write, true);
}

static bool is_own_poll(const emu_past_access *read) {
  return read->thread == emu_actor.thread && read->code & EMU_STRENGTH;
}

void emu_watch_for_waiting(const emu_mem_op *op, const emu_cell *cell) {
  const bool writes = op->flags & EMU_WRITES;
  const int32_t code = emu_access_code(op->site, op->flags);
  if (!writes && ((is_own_poll(&cell->others[0]) && cell->others[0].code == code) ||
                  (is_own_poll(&cell->others[1]) && cell->others[1].code == code))) {
    note_waited(op->address);
    note_waited(op->site);
  }
  for (suspect *known = suspects; known < suspects + suspect_count; known++) {
    if (known->reader != emu_actor.thread || known->address != op->address)
      continue;
    known->reader = 0;
    if (!writes) {
      note_waited(known->sites[0]);
      note_waited(known->sites[1]);
    }
  }
}

void emu_judge_volatile_suspects(const emu_task *kernel) {
  size_t kept = 0;
  for (const suspect *known = suspects; known < suspects + suspect_count; known++)
    if (known->kernel != kernel)
      suspects[kept++] = *known;
    else if (!is_excused(known->address, known->sites))
      emu_report(&known->finding);
  suspect_count = kept;
}

void emu_forget_waiting(void) {
  if (has_waited)
    memset(waited, 0, sizeof waited);
  has_waited = false;
}
