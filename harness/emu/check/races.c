#include "emu/check/races.h"

#include "emu/check/block_log.h"
#include "emu/check/race_report.h"
#include "emu/check/store_watch.h"
#include "emu/check/volatile_data.h"
#include "emu/common/strictness.h"

#include <string.h>

/* The watched store races with this access, and harms it if it turns out to change memory. */
static struct {
  emu_past_access earlier;
  emu_mem_op store;
} conflict;

void emu_races_after_store(const emu_mem_op *store) {
  if (conflict.earlier.thread)
    emu_report_race(&conflict.store, &conflict.earlier, EMU_UNORDERED, !store);
  conflict.earlier.thread = 0;
}

/* Lock-free code uses plain loads on words that other threads update. In shared memory, a plain
 * load of a counter or of a volatile word means a missing barrier instead. */
static bool is_benign_read(const emu_mem_op *op, const emu_past_access *earlier) {
  const bool reads_now = !(op->flags & EMU_WRITES);
  const uint32_t read = reads_now ? op->flags : (uint32_t)earlier->code;
  const uint32_t write = reads_now ? (uint32_t)earlier->code : op->flags;
  if (read & (EMU_WRITES | EMU_STRENGTH) || !(write & EMU_STRENGTH))
    return false;
  if (op->area->kind == EMU_AREA_SHARED)
    return (write & EMU_STRENGTH) == EMU_ATOMIC;
  return (write & EMU_STRENGTH) != EMU_VOLATILE || !reads_now || !emu_is_linked(earlier);
}

/* A default run forgives some races between the threads of kernels. */
static bool is_lenient(const emu_mem_op *op, const emu_past_access *earlier) {
  const emu_task *task = emu_task_of(earlier->thread);
  return !emu_config.strict && emu_actor.task->kind == EMU_TASK_KERNEL &&
         task->kind == EMU_TASK_KERNEL && !op->asynchronous && earlier->time != EMU_IN_FLIGHT &&
         !emu_overlaps(task);
}

static bool is_benign(const emu_mem_op *op, const emu_past_access *earlier) {
  const bool agreed = earlier->code & EMU_WRITES && earlier->code & EMU_AGREED;
  return (is_benign_read(op, earlier) || (agreed && !(op->flags & EMU_WRITES))) &&
         is_lenient(op, earlier);
}

/* Judges an earlier access that does not happen before `op`. True if `op` is a store that is
 * harmless provided that it leaves memory as it was. */
static bool judge_unordered(const emu_mem_op *op, const emu_past_access *earlier) {
  const bool writes = op->flags & EMU_WRITES, benign = is_benign(op, earlier);
  if (is_lenient(op, earlier) && !benign && writes && (op->flags & EMU_STRENGTH) < EMU_ATOMIC &&
      emu_watch_store(op)) {
    if (!conflict.earlier.thread) {
      conflict.earlier = *earlier;
      conflict.store = *op;
    }
    return true;
  }
  emu_report_race(op, earlier, EMU_UNORDERED, benign);
  return false;
}

/* Two volatile or atomic accesses never race if the scope of each includes the other. */
static bool are_morally_strong(const emu_mem_op *op, const emu_past_access *earlier) {
  return op->flags & EMU_STRENGTH && earlier->code & EMU_STRENGTH &&
         (!((op->flags | (uint32_t)earlier->code) & EMU_BLOCK_SCOPE) ||
          emu_serial(earlier->thread) == emu_serial(emu_actor.thread));
}

static bool judge_pair(const emu_mem_op *op, const emu_past_access *earlier) {
  if (are_morally_strong(op, earlier)) {
    if ((op->flags & EMU_STRENGTH) == EMU_VOLATILE &&
        (earlier->code & EMU_STRENGTH) == EMU_VOLATILE)
      emu_check_volatile_pair(op, earlier);
    return false;
  }
  const bool strictly = emu_wants_strict_finding(op->site);
  if (!strictly && is_benign(op, earlier)) /* ordered or not, so the search is spared */
    return false;
  const emu_ordering ordering = emu_ordering_of(earlier, strictly);
  if (ordering == EMU_LENIENTLY_ORDERED)
    emu_report_race(op, earlier, ordering, true);
  return ordering == EMU_UNORDERED && judge_unordered(op, earlier);
}

EMU_HOT bool check_pair(const emu_mem_op *op, const emu_past_access *earlier) {
  return !emu_is_clearly_ordered(earlier) && judge_pair(op, earlier);
}

static bool is_of_running_kernel(const emu_past_access *access) {
  return access->thread > emu_order.follows && emu_task_of(access->thread) == emu_actor.task;
}

/* A read-only load may give an old value however it is ordered. */
EMU_HOT void check_read(emu_cell *cell, const emu_mem_op *op, emu_past_access access) {
  if (EMU_RARE(op->flags & EMU_READ_ONLY) && is_of_running_kernel(&cell->write))
    emu_report_read_only(op, &cell->write, cell->write.code & EMU_AGREED);
  else
    check_pair(op, &cell->write);
  if (cell->write.code & EMU_STRENGTH && emu_actor.task->kind == EMU_TASK_KERNEL)
    emu_order_read(&cell->write, cell->link, access.code, emu_scope_of(op), op->order);
  const emu_horizon horizon = emu_own_horizon();
  emu_record_read(cell, access, &horizon);
}

/* A read-only load that comes before the write has had the right value, whatever the rules say. */
EMU_HOT void check_write(emu_cell *cell, const emu_mem_op *op, emu_past_access access,
                         emu_sync_id node) {
  const bool agreed = check_pair(op, &cell->write);
  check_pair(op, &cell->others[0]);
  check_pair(op, &cell->others[1]);
  if (EMU_RARE(cell->link)) {
    emu_read_cursor cursor = emu_listed_reads(cell);
    for (const emu_past_access *read; (read = emu_next_listed_read(&cursor));)
      check_pair(op, read);
  }
  if (EMU_RARE(emu_is_read_only(cell->others[0].code)) && is_of_running_kernel(&cell->others[0]))
    emu_report_read_only(op, &cell->others[0], true);
  access.code |= agreed ? EMU_AGREED : 0;
  emu_record_write(cell, access, node);
}

/* The cells of an op's bytes, one page at a time. */
typedef struct {
  size_t offset, end;
  emu_cell *cells;
  size_t count;
} cell_run;

EMU_HOT cell_run cells_of(const emu_mem_op *op) {
  const size_t offset = op->address - op->area->origin;
  return (cell_run){.offset = offset, .end = offset + op->bytes};
}

EMU_HOT bool next_cells(const emu_mem_op *op, cell_run *run) {
  if (run->offset == run->end)
    return false;
  const size_t page_end = (run->offset | (EMU_PAGE_BYTES - 1)) + 1;
  const size_t bytes = (run->end < page_end ? run->end : page_end) - run->offset;
  emu_page *page = emu_page_for(op->area->shadow, run->offset, bytes);
  run->cells = emu_cell_at(page, run->offset);
  run->count = bytes >> page->cell_bits;
  run->offset += bytes;
  return true;
}

static void check_cells(const emu_mem_op *op, emu_thread_id thread, emu_time time,
                        emu_sync_id node) {
  const emu_past_access access = {thread, time, emu_access_code(op->site, op->flags)};
  for (cell_run run = cells_of(op); next_cells(op, &run);)
    for (emu_cell *cell = run.cells; cell < run.cells + run.count; cell++)
      if (op->flags & EMU_WRITES)
        check_write(cell, op, access, node);
      else
        check_read(cell, op, access);
}

void emu_check_races(const emu_mem_op *op) {
  if (op->flags & EMU_STRENGTH)
    emu_watch_for_waiting(op, emu_first_cell(op));
  check_cells(op, emu_actor.thread, emu_order.now, 0);
}

emu_past_access emu_check_sync_write(const emu_mem_op *op, bool modifies) {
  const emu_cell *first = emu_first_cell(op);
  const emu_past_access replaced = first->write;
  emu_first_page(op)->has_sync_write = true;
  emu_watch_for_waiting(op, first);
  if (modifies && replaced.code & EMU_STRENGTH)
    emu_order_read(&replaced, first->link, emu_access_code(op->site, op->flags), emu_scope_of(op),
                   op->order);
  const emu_sync_id node =
      emu_order_write(replaced.thread > emu_order.follows ? emu_sync_id_of(first) : 0, modifies,
                      op->area->kind != EMU_AREA_SHARED, emu_scope_of(op), op->order);
  check_cells(op, emu_actor.thread, emu_order.now, node);
  return replaced;
}

/* Returns the lanes that a stripe's cell has taken. Each lane's id differs from those in its own
 * cell just as the first lane's does, so what holds for the first holds for all. A list of further
 * reads has no stripes. */
EMU_HOT uint32_t check_stripes(const emu_warp_op *op, emu_past_access by_first, bool if_unwritten,
                               const emu_horizon *horizon) {
  const uint32_t span_bits = emu_lowest(op->bytes) + EMU_STRIPE_BITS;
  uint32_t done = 0;
  for (uint32_t lane = 0; lane < EMU_LANES && !emu_order.has_releases; lane += EMU_STRIPE_LANES) {
    if (!(op->coalesced >> lane & 1))
      continue;
    emu_cell *cell =
        emu_stripe_at(op->area->shadow, op->addresses[lane] - op->area->origin, span_bits);
    const emu_past_access access = {by_first.thread + lane, by_first.time, by_first.code};
    if (cell && emu_record_in_cell(cell, access, if_unwritten, horizon))
      done |= EMU_FIRST_STRIPE << lane;
  }
  return done;
}

EMU_HOT uint32_t check_lanes(const emu_warp_op *op, uint32_t flags) {
  emu_shadow *shadow = op->area->shadow;
  const uint64_t *addresses = op->addresses;
  const uintptr_t origin = op->area->origin;
  const uint32_t bytes = op->bytes, first = emu_actor.thread & ~(EMU_LANES - 1U);
  const uint32_t cell_bits = emu_lowest(bytes);
  const bool global = op->area->kind != EMU_AREA_SHARED;
  const emu_horizon horizon = emu_own_horizon();
  emu_past_access access = {first, emu_order.now, emu_access_code(op->site, flags)};
  uint32_t done = op->lanes;
  EMU_EACH_LANE (lane,
                 op->lanes & ~(op->coalesced ? check_stripes(op, access, global, &horizon) : 0)) {
    const size_t offset = addresses[lane] - origin;
    emu_page *page = shadow->pages[offset >> EMU_PAGE_BITS];
    access.thread = first + lane;
    const bool fills_cell = page && page->cell_bits == cell_bits && !(offset & (bytes - 1));
    if (EMU_RARE(!fills_cell)
            ? !emu_record_if_clearly_ordered(emu_page_for(shadow, offset, bytes), offset, bytes,
                                             access, global, &horizon)
            : !emu_record_in_cell(&page->cells[offset % EMU_PAGE_BYTES >> cell_bits], access,
                                  global, &horizon))
      done &= ~(1U << lane);
  }
  return done;
}

static uint32_t check_reading_lanes(const emu_warp_op *op) {
  return op->read_only ? check_lanes(op, EMU_READ_ONLY) : check_lanes(op, 0);
}

static bool is_broadcast(const emu_warp_op *op) {
  return op->lanes == UINT32_MAX && op->addresses[0] == op->addresses[1] &&
         memcmp(op->addresses, op->addresses + 1, (EMU_LANES - 1) * sizeof *op->addresses) == 0;
}

/* When a whole warp reads one word, two lanes stand for all: a cell would keep no more, and a write
 * that is clearly ordered before two of them is so before the rest. */
uint32_t emu_check_warp_races_quickly(const emu_warp_op *op) {
  if (op->writes)
    return check_lanes(op, EMU_WRITES);
  if (is_broadcast(op)) {
    emu_warp_op ends = *op;
    ends.lanes = 1U | 1U << (EMU_LANES - 1);
    if (check_reading_lanes(&ends) == ends.lanes)
      return op->lanes;
  }
  return check_reading_lanes(op);
}

static void forget_read(emu_past_access *read, const emu_past_access *first, uint32_t lanes) {
  const uint32_t lane = read->thread - first->thread;
  if (lane < EMU_LANES && lanes >> lane & 1 && (read->code & ~EMU_READ_ONLY) == first->code &&
      read->time == first->time)
    *read = (emu_past_access){0};
}

void emu_forget_reads(const emu_mem_op *read, emu_thread_id first, uint32_t lanes, emu_time time) {
  const emu_past_access by_first = {first, time, emu_access_code(read->site, 0)};
  for (size_t i = 0; i < read->bytes; i++) {
    const size_t offset = read->address + i - read->area->origin;
    emu_page *page = read->area->shadow->pages[offset >> EMU_PAGE_BITS];
    if (!page)
      continue;
    if (page->cell_bits == EMU_STRIPED)
      page = emu_page_refine(read->area->shadow, page->index, EMU_WIDEST_CELL_BITS);
    emu_cell *cell = emu_cell_at(page, offset);
    forget_read(&cell->others[0], &by_first, lanes);
    forget_read(&cell->others[1], &by_first, lanes);
    emu_read_cursor cursor = emu_listed_reads(cell);
    for (emu_past_access *listed; (listed = emu_next_listed_read(&cursor));)
      forget_read(listed, &by_first, lanes);
  }
}

emu_thread_id emu_copier(emu_thread_id issuer) {
  emu_block_order *block = emu_order.block;
  if (!block->copy_serial) {
    block->copy_serial = emu_second_serial(block->serial);
    emu_log_begin(block->copy_serial, block->thread_count);
  }
  return block->copy_serial << EMU_RANK_BITS | emu_rank(issuer);
}

void emu_races_begin_copy(const emu_mem_op *op) {
  check_cells(op, emu_copier(emu_actor.thread), EMU_IN_FLIGHT, 0);
}

void emu_races_end_copy(const emu_mem_op *op, emu_thread_id issuer, bool awaited) {
  const emu_past_access flying = {emu_copier(issuer), EMU_IN_FLIGHT,
                                  emu_access_code(op->site, op->flags)};
  const emu_past_access ended = {awaited ? issuer : flying.thread, emu_order.now, flying.code};
  for (cell_run run = cells_of(op); next_cells(op, &run);)
    for (emu_cell *cell = run.cells; cell < run.cells + run.count; cell++) {
      emu_past_access *records[] = {&cell->write, &cell->others[0], &cell->others[1]};
      for (size_t i = 0; i < 3; i++)
        if (records[i]->thread == flying.thread && records[i]->time == EMU_IN_FLIGHT &&
            records[i]->code == flying.code)
          *records[i] = ended;
    }
}
