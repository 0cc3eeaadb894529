/* Work queued on streams. Nothing runs until the host waits. */
#ifndef WC_EMU_TASKS_H
#define WC_EMU_TASKS_H

#include "emu/runtime/machine.h"

enum { WC_QUEUES = 64 };

/* For each queue, how many of its tasks come before. */
typedef struct {
  uint32_t at[WC_QUEUES];
} wc_clock;

typedef enum {
  WC_TASK_MARK, /* only orders others */
  WC_TASK_STALL,
  WC_TASK_MOVES, /* the harness's own */
  WC_TASK_KERNEL,
  WC_TASK_COPY, /* or a fill */
  WC_TASK_CALL,
  WC_TASK_FREE
} wc_task_kind;

typedef struct {
  void (*body)(void *);
  wc_emu_shape shape;
  size_t shared_limit;
  uint32_t threads;
  wc_who settled; /* see wc_machine */
  uint64_t blocks, started, finished;
} wc_kernel;

struct wc_task {
  wc_task_kind kind;
  const void *pc; /* where the subject queued it */
  /* Copied when the task is queued: a kernel's closure, the moves, or the source of a copy. */
  const void *data;
  size_t data_bytes;
  union {
    wc_kernel kernel;
    wc_move copy;
    struct {
      cudaHostFn_t function;
      void *argument;
    } call;
    void *freed;
  };
  /* Set when it is queued. */
  wc_task *next;
  uint32_t id, queue;
  bool started;
  wc_clock clock; /* includes the task itself */
};

typedef struct wc_capture wc_capture;

struct CUstream_st {
  bool open, blocking;
  uint64_t epoch; /* in which `queue` is its own */
  uint32_t queue;
  wc_capture *capture;
  uint32_t branch; /* of the capture */
  struct CUstream_st *next;
};

extern __attribute__((visibility("hidden"))) uint64_t wc_epoch;
extern __attribute__((visibility("hidden"))) struct CUstream_st wc_legacy_stream;

static inline bool wc_task_precedes(const wc_task *a, const wc_task *b) {
  return a->clock.at[a->queue] <= b->clock.at[a->queue];
}

void wc_clock_join(wc_clock *clock, const wc_clock *other);

/* Queues a copy of `task`, also behind `after` if that is given. It lasts for the epoch. */
wc_task *wc_queue(cudaStream_t stream, const wc_task *task, const wc_clock *after);
/* Lets other streams have its queue. */
void wc_queue_disown(cudaStream_t stream);
/* Whether another queue has any task that does not come before this one. */
bool wc_task_has_rivals(const wc_task *task);

/* Each runs what the host waits for, and by the schedule's choice some other work. */
void wc_wait_for(const wc_clock *goal);
void wc_wait_for_stream(cudaStream_t stream);
void wc_wait_for_device(void);
/* Runs everything, without the host having waited for it. */
void wc_run_pending(void);

#endif
