/* The threads, warps and blocks that are on the emulated device. Only the core writes them, but for
 * the members that are marked as a front end's. */
#ifndef EMU_CORE_MACHINE_H
#define EMU_CORE_MACHINE_H

#include "emu/check/order.h"
#include "emu/check/progress.h"

enum { EMU_BARRIERS = 16 };

typedef struct {
  void *context;  /* the front end's own; NULL at first */
  emu_site site;  /* where it waits or last gave way; 0 until then */
  uint64_t value; /* what it brings to a warp collective, then its result or a barrier's */
  uint32_t mask, argument;
  emu_thread_id id;
  uint16_t index[3];
  uint8_t collective; /* an emu_collective */
  bool read_stale;    /* its emu_stale_read holds one */
  bool awaits_phase;  /* its last use of an mbarrier was a wait that failed */
  struct {            /* see emu_polls_in_vain in access.c */
    uintptr_t address;
    emu_site site;
    uint32_t written;
    uint16_t age;
    bool again; /* its last volatile or atomic load was this one once more */
  } poll;
} emu_thread;

/* A thread read a flag and then a stale payload, and has not read that again since. */
typedef struct {
  uintptr_t address;
  emu_site site, write_site, flag_site;
  emu_thread_id writer, flag_writer;
} emu_stale_read;

/* A live lane is in one of these sets, or else waits at one of its block's barriers. */
typedef struct {
  uint32_t launched; /* all its lanes, ended ones too */
  uint32_t live;
  uint32_t ready;      /* the running lanes too */
  uint32_t parked;     /* could run, but lets every ready thread of the block go first */
  uint32_t collecting; /* in a warp collective */
  uint32_t converging; /* in __activemask */
  uint32_t patience;   /* how often the converging lanes have been passed over */
  uint32_t index;
  emu_thread *lanes;
  struct {
    uint32_t number;
    uint32_t waiting, passing; /* lanes; the latter wait only for the rest of the warp */
  } barrier;
} emu_warp;

/* What lanes bring to a barrier. */
typedef struct {
  uint32_t number, warps; /* which barrier, and how many warps meet at it */
  uint32_t votes;
  bool passes; /* they go on without waiting for other warps */
} emu_arrival;

typedef struct {
  uint32_t expected, arrivals; /* how many warps */
  uint32_t arrived, waiting;   /* sets of warps */
  uint32_t threads, votes;
  bool has_passers;
  const emu_thread *first;
  emu_site site; /* where that thread arrived */
  emu_sync_clock clock;
} emu_barrier;

struct emu_block {
  emu_task *task;
  void *context;       /* the front end's own; NULL at first */
  size_t shared_bytes; /* dynamic at first; the front end adds static shared memory */
  uint32_t index[3], serial;
  uint32_t thread_count, warp_count, live;
  uint32_t ready_warps; /* a superset of the warps with a ready lane */
  emu_warp *warp;       /* the one that runs, or ran last */
  struct emu_block_order *order;
  uint32_t live_warps, barriers_in_use; /* sets */
  struct emu_mbarrier *mbarriers;
  struct emu_thread_copies *copies; /* by rank; NULL before the first asynchronous copy */
  bool begun;                       /* false during its first turn */
  bool trapped;
  /* For the choice among blocks. */
  bool spun, asleep;
  bool completed_phase; /* of an mbarrier in this turn, so it is not stuck even if it spun */
  uint32_t priority, writes_until_sleep;
  uint64_t stuck_at, ran_at;
  emu_block *next_idle;
  emu_warp warps[EMU_BLOCK_WARPS];
  emu_thread threads[EMU_BLOCK_THREADS];
  /* These are not cleared for each block. */
  emu_barrier barriers[EMU_BARRIERS];
  emu_cycle_search searches[EMU_BLOCK_THREADS];
  emu_stale_read stale_reads[EMU_BLOCK_THREADS];
};

typedef struct {
  emu_thread *thread; /* the one whose access or sync this is; NULL while host code runs */
  emu_block *block;
  uint32_t lanes;     /* of block->warp, which run together; they include `thread` */
  int32_t steps_left; /* until the scheduler next has a say; none while host code runs */
  bool turn_is_over;
  uint8_t poison; /* for memory that starts out undefined */
} emu_running_state;

EMU_INTERNAL emu_running_state emu_running;

static inline uint32_t emu_lane_bit(const emu_thread *thread) {
  return 1U << thread->id % EMU_LANES;
}

static inline uint32_t emu_lane_count(uint32_t lanes) {
  return lanes & (lanes - 1) ? (uint32_t)__builtin_popcount(lanes) : lanes != 0;
}

/* Whether the lane has only to be chosen, rather than wait for another. */
static inline bool emu_can_run(const emu_warp *warp, uint32_t lane) {
  return (warp->ready | warp->parked | warp->converging) >> lane & 1;
}

#endif
