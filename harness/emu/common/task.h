/* A task is one piece of work on a stream: a kernel, a copy, a host function or a marker. */
#ifndef EMU_COMMON_TASK_H
#define EMU_COMMON_TASK_H

#include "emu/common/basics.h"

enum { EMU_QUEUES = 64 };

/* A vector clock: for each stream's queue, how many of its tasks come before. */
typedef struct {
  uint32_t at[EMU_QUEUES];
} emu_clock;

typedef enum {
  EMU_TASK_MARK,  /* does nothing, and only orders others */
  EMU_TASK_STALL, /* runs as late as it can */
  EMU_TASK_MOVES, /* a caller's unchecked copies, which the subject's work must be ordered against
                   */
  EMU_TASK_KERNEL,
  EMU_TASK_COPY, /* or a fill */
  EMU_TASK_CALL,
  EMU_TASK_FREE
} emu_task_kind;

typedef struct {
  void *to;
  const void *from; /* NULL: fill with `fill` */
  size_t bytes;
  uint8_t fill;
  bool poison; /* what it writes counts as uninitialised */
} emu_move;

typedef struct emu_block emu_block;
typedef struct emu_kernel emu_kernel;
struct emu_past_access;
struct emu_mem_op;
struct emu_task;

/* What the core and the checkers ask of a front end. core/frontend.h has the other direction. */
typedef struct {
  /* Runs threads of the block until emu_next_warp or emu_next_thread gives NULL. */
  void (*run_turn)(emu_block *block);
  /* Releases what it keeps for a block. After a trap or a hang, threads may still be live. */
  void (*end_block)(emu_block *block);
  /* A hash of the registers and stack of a running thread that is at `site`; 0 if unknown. */
  uint64_t (*hash_thread)(emu_thread_id thread, emu_site site);
  /* Says where in the subject `site` is. */
  void (*resolve)(const emu_kernel *kernel, emu_site site, wc_site *resolved);
  /* Optional. Takes a finding about a plain read, to report it only if the value is used; false if
   * it is to be reported now. The read is `earlier` and `op` the store, or else it is `op`. */
  bool (*hold_finding)(const struct emu_past_access *earlier, const struct emu_mem_op *op,
                       const wc_finding *finding);
  bool has_stacks; /* each thread takes a stack of the host's, so fewer can be resident */
} emu_frontend;

struct emu_kernel {
  const emu_frontend *frontend;
  const void *code;   /* the front end's own */
  emu_site site_base; /* all of its sites lie within 2^26 of this one */
  uint32_t grid[3], block[3];
  size_t shared_bytes; /* of dynamic shared memory */
  size_t shared_limit; /* on static and dynamic together */
  uint32_t threads;    /* of one block */
  uint32_t occupancy;  /* how many of its blocks one multiprocessor holds */
  uint64_t blocks, started, finished;
  uint32_t processors; /* those that its blocks may count on; 0 until that matters */
  bool is_cooperative; /* all its blocks are resident together */
  void *workspace;     /* of a cooperative launch; see core/grid_sync.h */
  /* A programmatic dependent launch may start before its primary, the kernel ahead of it on its
   * stream, has ended. `primary` is set when it is queued. */
  bool is_dependent;
  const struct emu_task *primary;
  emu_thread_id follows; /* stream order puts it after every thread up to this one */
};

typedef struct emu_task {
  emu_task_kind kind;
  emu_site site; /* where host code queued it */
  /* Copied when the task is queued: a kernel's arguments, the moves, or the source of a copy. */
  const void *data;
  size_t data_bytes;
  union {
    emu_kernel kernel;
    emu_move copy;
    struct {
      void (*function)(void *);
      void *argument;
    } call;
    struct {
      void (*release)(void *pointer, emu_site site);
      void *pointer;
    } free;
  };
  uint32_t device; /* of a kernel: where it was launched or captured, whichever stream runs it */
  /* Set when it is queued. */
  struct emu_task *next;
  uint32_t id, queue;
  bool started;
  emu_clock clock; /* includes the task itself */
} emu_task;

static inline bool emu_task_precedes(const emu_task *a, const emu_task *b) {
  return a->clock.at[a->queue] <= b->clock.at[a->queue];
}

static inline void emu_clock_join(emu_clock *clock, const emu_clock *other) {
  for (uint32_t i = 0; i < EMU_QUEUES; i++)
    clock->at[i] = emu_later(clock->at[i], other->at[i]);
}

static inline emu_site emu_site_base(const emu_task *task) {
  return task->kind == EMU_TASK_KERNEL ? task->kernel.site_base : task->site;
}

#endif
