#include "emu/check/volatile_data.h"

#include "emu/check/race_report.h"
#include "emu/common/findings.h"
#include "emu/common/strictness.h"

#include <string.h>

enum { MOST_SUSPECTS = 16, WAITED_BITS = 1 << 16, MOST_OLD_READS = 2048 };

typedef struct {
  const emu_task *kernel;
  uintptr_t address;
  emu_site sites[2];
  wc_finding finding;
} suspect;

static suspect suspects[MOST_SUSPECTS];
static size_t suspect_count;

/* A hash set of the words that threads have waited on, and of the sites that load and store them.
 * A collision can only excuse a suspect. */
static uint8_t waited[WAITED_BITS / 8];
static bool has_waited;

/* A hash table of the reads that got a value which a write has replaced. A thread that reads the
 * word again, and has not written it, waits. */
typedef struct {
  uintptr_t address;
  emu_thread_id thread;
  emu_site sites[2]; /* of the read and the write; 0 once the thread has written the word */
} old_read;

static old_read old_reads[2 * MOST_OLD_READS];
static size_t old_read_count;

static old_read *find_old_read(emu_thread_id thread, uintptr_t address) {
  size_t at = emu_mix(emu_mix(address) + thread) % WC_COUNT(old_reads);
  while (old_reads[at].thread &&
         (old_reads[at].thread != thread || old_reads[at].address != address))
    at = (at + 1) % WC_COUNT(old_reads);
  return &old_reads[at];
}

static bool add_old_read(emu_thread_id thread, uintptr_t address, const emu_site sites[2]) {
  old_read *read = find_old_read(thread, address);
  if (!read->thread && old_read_count == MOST_OLD_READS)
    return false;
  old_read_count += !read->thread;
  *read = (old_read){address, thread, {sites[0], sites[1]}};
  return true;
}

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

static bool is_known(const emu_site sites[2]) {
  for (const suspect *known = suspects; known < suspects + suspect_count; known++)
    if (known->sites[0] == sites[0] && known->sites[1] == sites[1])
      return true;
  return false;
}

/* `reader` is the thread of the side that reads, or 0 if both write. */
static void add_suspect(const emu_mem_op *op, const emu_past_access *earlier, emu_thread_id reader,
                        bool strict_only) {
  const emu_site sites[2] = {op->site, emu_code_site(earlier->thread, earlier->code)};
  if (emu_task_of(earlier->thread) != emu_actor.task || is_excused(op->address, sites) ||
      emu_ordering_of(earlier, emu_config.strict) == EMU_ORDERED ||
      (reader && !add_old_read(reader, op->address, sites)) || is_known(sites) ||
      suspect_count == MOST_SUSPECTS)
    return;
  suspect *added = &suspects[suspect_count++];
  *added =
      (suspect){.kernel = emu_actor.task, .address = op->address, .sites = {sites[0], sites[1]}};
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
    add_suspect(op, earlier, earlier->code & EMU_WRITES ? 0 : earlier->thread, strict_only);
}

bool emu_wants_stale_read(const emu_mem_op *op, const emu_past_access *write) {
  if (!emu_config.strict || (op->flags & EMU_STRENGTH) != EMU_VOLATILE ||
      (write->code & EMU_STRENGTH) != EMU_VOLATILE || old_read_count == MOST_OLD_READS)
    return false;
  const emu_site sites[2] = {op->site, emu_code_site(write->thread, write->code)};
  return !is_excused(op->address, sites) && !find_old_read(emu_actor.thread, op->address)->thread &&
         !emu_is_clearly_ordered(write) && emu_ordering_of(write, true) != EMU_ORDERED;
}

void emu_suspect_stale_read(const emu_mem_op *op, const emu_past_access *write) {
  add_suspect(op, write, emu_actor.thread, true);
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
  old_read *old = old_read_count ? find_old_read(emu_actor.thread, op->address) : NULL;
  if (old && old->sites[0] && !writes) {
    note_waited(old->sites[0]);
    note_waited(old->sites[1]);
  } else if (old)
    old->sites[0] = 0;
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
  if (old_read_count)
    memset(old_reads, 0, sizeof old_reads);
  has_waited = false;
  old_read_count = 0;
}
