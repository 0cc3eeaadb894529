/* The emulated device: its limits, and the threads, warps and blocks that are on it. */
#ifndef WC_EMU_MACHINE_H
#define WC_EMU_MACHINE_H

#include "device/backend.h"
#include "emu/front/source/include/emu_abi.h"

#define WC_EXPORT __attribute__((visibility("default")))
#define WC_CALLER() ((const void *)__builtin_return_address(0))
#define WC_RARE(condition) __builtin_expect(!!(condition), 0)
#define WC_HOT static inline __attribute__((always_inline))

/* An H100's limits, on fewer multiprocessors. */
enum {
  WC_LANES = 32,
  WC_RANK_BITS = 10,
  WC_BLOCK_THREADS = 1 << WC_RANK_BITS,
  WC_PROCESSORS = 4,
  WC_PROCESSOR_THREADS = 2048,
  WC_PROCESSOR_BLOCKS = 16,
  WC_PROCESSOR_SHARED = 228 * 1024,
  WC_RESERVED_SHARED = 1024,
  WC_DEFAULT_SHARED = 48 * 1024,
  WC_STACK_BYTES = 256 * 1024
};
#define WC_MEMORY_BYTES (UINT64_C(4) << 30)

/* Logical time. It advances at every barrier, warp sync, fence and volatile or atomic write. */
typedef uint32_t wc_time;
/* A thread for good: its block's serial number, then its rank in the block. 0 is nobody. */
typedef uint32_t wc_who;

typedef struct wc_task wc_task;
typedef struct wc_block wc_block;
typedef struct wc_shared_use wc_shared_use;

/* A volatile or atomic write, as its reader saw it. */
typedef struct {
  wc_who who;
  wc_time time;
  int32_t write_code, read_code; /* as in a wc_access */
} wc_signal;

/* What is kept for a thread only between its start and its end. */
typedef struct wc_fiber {
  void *context;
  uint8_t *stack; /* its lowest address */
  uint8_t *top;
  struct wc_fiber *next_idle;
  wc_signal heard; /* the last one from another thread */
  struct {
    uintptr_t address;
    const void *pc;
    wc_time written;
    uint32_t age;
    bool again; /* its last load was this one once more */
  } poll;
  struct {
    uintptr_t address; /* 0 unless it read a stale payload that it has not read again since */
    const void *pc, *write_pc, *flag_pc;
    wc_who writer, flag_writer;
  } stale;
  struct {
    uint64_t round, state, steps, span;
    const void *pc;
    uintptr_t address;
    uint32_t visits;
    bool cyclic, polled;
  } watch;
} wc_fiber;

typedef struct {
  wc_fiber *fiber; /* NULL before the start and after the end */
  const void *pc;  /* where it waits */
  uint64_t value;  /* what it brings to a warp intrinsic, then its result or a barrier's */
  uint32_t mask, argument;
  wc_who who;
  wc_time acquired;  /* of the newest write by which another thread signalled to it */
  wc_time fenced;    /* its last fence, of any scope */
  wc_time signalled; /* its last volatile or atomic write */
  wc_time synced;    /* its last warp sync */
  uint16_t index[3];
  uint8_t collective; /* a wc_emu_collective */
  bool unfenced;      /* it has written global memory since its last device-wide fence */
} wc_thread;

/* A live lane is in one of these sets, or else waits at its block's barrier. */
typedef struct {
  uint32_t live;
  uint32_t ready;      /* the running lane too */
  uint32_t parked;     /* could run, but lets every ready thread of the block go first */
  uint32_t collecting; /* in a warp intrinsic */
  uint32_t converging; /* in __activemask */
  uint32_t patience;   /* how often those have been passed over */
  wc_time synced;      /* the last sync of all its live lanes */
  wc_time fenced,
      signalled; /* its lanes' accesses before this are behind some lane's fence, signal */
  bool has_clocks;
  /* After syncs of only some lanes: a's lane comes after what b's did before clocks[a][b]. */
  wc_time (*clocks)[WC_LANES];
  wc_thread *lanes;
} wc_warp;

struct wc_block {
  wc_task *task;
  uint32_t index[3], serial;
  uint32_t thread_count, warp_count, live;
  uint32_t ready_warps; /* a superset */
  wc_warp *warp;        /* the one that ran last */
  wc_time synced, fenced;
  struct {
    uint32_t arrived, count;
    int line;
    wc_time acquired; /* by any thread that has arrived or ended */
    const wc_thread *first;
  } barrier;
  wc_shared_use *shared;
  size_t shared_bytes;
  /* For the choice among blocks. */
  bool begun, spun, asleep;
  uint32_t priority, writes_until_sleep;
  uint64_t stuck_at, ran_at;
  wc_block *next_idle;
  wc_warp warps[WC_BLOCK_THREADS / WC_LANES];
  wc_thread threads[WC_BLOCK_THREADS];
};

typedef struct {
  wc_thread *thread; /* NULL while host code runs */
  wc_block *block;
  wc_task *task;
  uintptr_t stack; /* of the running thread */
  int32_t fuel;    /* steps until the scheduler next has a say; none while host code runs */
  bool unsettled;  /* the last access left something to do once it has happened */
  bool watching;   /* looking for a livelock */
  wc_time now;
  wc_who settled; /* the running task comes after everything that threads up to this one did */
  uint64_t steps, last_progress, cycles;
  uint64_t signals; /* volatile and atomic writes to global memory so far */
  uint8_t shared_poison;
  wc_backend_config config;
} wc_machine;

/* The layout of wc_emu_indices in emu_language.h. */
typedef struct {
  uint32_t thread[3], block[3], block_size[3], grid_size[3], rank;
} wc_indices;

extern __attribute__((visibility("hidden"))) wc_machine wc_emu;
extern WC_EXPORT wc_indices wc_emu_here;

static inline uint32_t wc_rank(wc_who who) { return who % WC_BLOCK_THREADS; }
static inline uint32_t wc_serial(wc_who who) { return who >> WC_RANK_BITS; }
static inline uint32_t wc_lane_bit(const wc_thread *thread) { return 1U << thread->who % WC_LANES; }
static inline uint32_t wc_lowest(uint32_t set) { return (uint32_t)__builtin_ctz(set); }
static inline wc_time wc_later(wc_time a, wc_time b) { return a > b ? a : b; }

static inline wc_warp *wc_warp_of(wc_block *block, const wc_thread *thread) {
  return &block->warps[wc_rank(thread->who) / WC_LANES];
}

/* Something happened that no livelock does. */
static inline void wc_note_progress(void) {
  wc_emu.last_progress = wc_emu.steps;
  wc_emu.watching = false;
}

#endif
