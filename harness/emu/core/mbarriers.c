#include "emu/core/mbarriers.h"

#include "emu/common/findings.h"
#include "emu/core/access.h"
#include "emu/core/threads.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COUNT = (1 << 20) - 1 };

/* What copies in flight will bring when they land: bytes, or else one arrival. */
typedef struct delivery {
  emu_copy_range copies;
  uint32_t bytes;
  struct delivery *next;
} delivery;

struct emu_mbarrier {
  uintptr_t address;
  emu_site site; /* of the running thread's use */
  uint32_t parity, expected, pending;
  int64_t bytes; /* announced, and not yet come */
  delivery *oldest, *newest;
  uint32_t coming_arrivals; /* of those deliveries */
  emu_sync_clock clock;     /* all arrivals so far */
  emu_sync_clock completed; /* those up to the end of the last phase */
  emu_mbarrier *next;
};

/* The state is kept apart. The object's own bytes hold this, which shows if they are overwritten.
 */
static const uint64_t valid_mark = UINT64_C(0x726569727261626d);

static emu_mbarrier *find(uintptr_t address) {
  emu_mbarrier *barrier = emu_running.block->mbarriers;
  while (barrier && barrier->address != address)
    barrier = barrier->next;
  return barrier;
}

static void report_misuse(emu_site site, const char *message) {
  emu_report_here(WC_FAULT_DIVERGENT_BARRIER, site, "uses the mbarrier", "%s", message);
  emu_trap();
}

static void drop_delivery(emu_mbarrier *barrier) {
  delivery *dropped = barrier->oldest;
  barrier->oldest = dropped->next;
  free(dropped);
}

void emu_mbarrier_init(const emu_mem_op *op, uint32_t count) {
  if (count > MOST_COUNT) {
    report_misuse(op->site, "an mbarrier is to expect 2^20 arrivals or more");
    return;
  }
  emu_block *block = emu_running.block;
  emu_mbarrier *barrier = find(op->address);
  if (!barrier) {
    barrier = emu_zalloc(1, sizeof *barrier);
    barrier->next = block->mbarriers;
    block->mbarriers = barrier;
  }
  while (barrier->oldest)
    drop_delivery(barrier);
  *barrier = (emu_mbarrier){
      .address = op->address, .expected = count, .pending = count, .next = barrier->next};
  emu_on_access(op);
  memcpy((void *)op->address, &valid_mark, sizeof valid_mark);
  emu_finish_access();
}

/* A use counts as an atomic read, so it races only with an init or a plain store. */
emu_mbarrier *emu_mbarrier_use(const emu_mem_op *op) {
  emu_mbarrier *barrier = find(op->address);
  if (!barrier || memcmp((const void *)op->address, &valid_mark, sizeof valid_mark) != 0) {
    emu_report_here(WC_FAULT_UNINITIALIZED_READ, op->site, "uses it",
                    "the mbarrier at byte %td of %s %s", emu_offset_of(op), op->area->name,
                    barrier ? "has been invalidated or overwritten" : "is not yet initialised");
    emu_trap();
    return NULL;
  }
  emu_mem_op read = *op;
  read.flags = EMU_ATOMIC | EMU_BLOCK_SCOPE;
  emu_on_access(&read);
  barrier->site = op->site;
  emu_running.thread->awaits_phase = false;
  return barrier;
}

/* It is no write for the checkers, since cuda::pipeline orders it after other lanes' uses by a mere
 * vote. A use that does come later is reported. */
void emu_mbarrier_invalidate(const emu_mem_op *op) { memset((void *)op->address, 0, op->bytes); }

static void note_change(emu_mbarrier *barrier) {
  emu_note_progress();
  if (barrier->pending || barrier->bytes)
    return;
  barrier->parity ^= 1;
  barrier->pending = barrier->expected;
  barrier->completed = barrier->clock;
  emu_running.block->completed_phase = true;
}

static void count_arrivals(emu_mbarrier *barrier, uint32_t count) {
  if (count > barrier->pending) {
    report_misuse(barrier->site, "an mbarrier gets more arrivals than its phase expects");
    return;
  }
  barrier->pending -= count;
  note_change(barrier);
}

uint64_t emu_mbarrier_arrive(emu_mbarrier *barrier, emu_mbarrier_arrival arrival) {
  const uint64_t state = (uint64_t)barrier->parity << 63 | barrier->pending;
  emu_on_arrive(&barrier->clock, EMU_SCOPE_BLOCK, arrival.order);
  if (arrival.drops)
    barrier->expected -= arrival.count;
  count_arrivals(barrier, arrival.count);
  if (arrival.no_complete && barrier->parity != emu_parity_of_state(state))
    report_misuse(barrier->site, "an arrival marked noComplete completes its mbarrier's phase");
  return state;
}

void emu_mbarrier_expect_bytes(emu_mbarrier *barrier, int64_t bytes) {
  barrier->bytes += bytes;
  if (bytes < 0)
    emu_on_arrive(&barrier->clock, EMU_SCOPE_BLOCK, 0);
  if (llabs(barrier->bytes) > MOST_COUNT)
    report_misuse(barrier->site, "an mbarrier has 2^20 bytes or more outstanding");
  else if (bytes)
    note_change(barrier);
}

static void add_delivery(emu_mbarrier *barrier, emu_copy_range copies, uint32_t bytes) {
  delivery *added = emu_zalloc(1, sizeof *added);
  *added = (delivery){copies, bytes, NULL};
  *(barrier->oldest ? &barrier->newest->next : &barrier->oldest) = added;
  barrier->newest = added;
  emu_note_progress();
}

void emu_mbarrier_track_bulk_copy(emu_mbarrier *barrier, emu_copy_range copy, uint32_t bytes) {
  emu_on_arrive(&barrier->clock, EMU_SCOPE_BLOCK, 0);
  if (bytes)
    add_delivery(barrier, copy, bytes);
}

void emu_mbarrier_track_copies(emu_mbarrier *barrier, bool extra) {
  bool some_awaited;
  add_delivery(barrier, emu_track_copies(&some_awaited), 0);
  emu_on_arrive(&barrier->clock, EMU_SCOPE_BLOCK, some_awaited ? EMU_RELEASE : 0);
  barrier->coming_arrivals++;
  barrier->pending += extra;
}

static void deliver(emu_mbarrier *barrier) {
  const uint32_t bytes = barrier->oldest->bytes;
  emu_land_copies(&barrier->oldest->copies, &barrier->clock);
  drop_delivery(barrier);
  barrier->bytes -= bytes;
  barrier->coming_arrivals -= !bytes;
  count_arrivals(barrier, !bytes);
}

bool emu_mbarrier_test(emu_mbarrier *barrier, uint32_t parity, uint32_t order) {
  while (barrier->parity == parity && barrier->oldest &&
         barrier->pending <= barrier->coming_arrivals)
    deliver(barrier);
  emu_running.thread->awaits_phase = barrier->parity == parity;
  if (barrier->parity == parity)
    return false;
  emu_on_wait_done(&barrier->completed, order);
  return true;
}

void emu_free_mbarriers(emu_block *block) {
  for (emu_mbarrier *barrier; (barrier = block->mbarriers); free(barrier)) {
    block->mbarriers = barrier->next;
    while (barrier->oldest)
      drop_delivery(barrier);
  }
}
