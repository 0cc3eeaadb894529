/* The engine's side of a running test. */
#ifndef WC_TRIAL_TEST_H
#define WC_TRIAL_TEST_H

#include "base/error.h"
#include "device/buffer.h"
#include "device/slot.h"
#include "trial/draw/choices.h"
#include "trial/setup.h"

#include <setjmp.h>

struct wc_array {
  char name[WC_NAME_SIZE];
  wc_type type;
  uint64_t n;
  bool input;
  bool generated;    /* from `recipe`, unless the case gave its values */
  wc_recipe recipe;  /* also the source of other values for the same call */
  const void *data;  /* an input's values; NULL for a large generated one */
  wc_array *sharing; /* in place: the output in this input's place, or the reverse */
  uint8_t poison;
  wc_placement placement;
  size_t buffer; /* its place in the frame */
  uint64_t call; /* the number of the call it belongs to */
};

typedef struct {
  wc_buffer buffer;
  uint8_t *upload;                  /* pinned; NULL unless it is a small input */
  uint8_t *before, *inside, *after; /* pinned copies after the call; no `inside` if it is large */
} wc_frame_buffer;

/* One call's buffers on one slot. */
typedef struct wc_frame {
  wc_test *test;
  wc_slot *slot;
  wc_stream stream;
  size_t count;
  const wc_array *arrays[WC_MAX_BUFFERS]; /* the scratch, if any, is last */
  wc_frame_buffer buffers[WC_MAX_BUFFERS];
  wc_array scratch;
} wc_frame;

/* The part of a large buffer that was last read back. */
typedef struct {
  uint64_t first, count;
  const uint8_t *bytes;
} wc_window;

struct wc_test {
  const wc_setup *setup;
  wc_slot *slot;
  wc_outcome *outcome;
  jmp_buf end;

  uint64_t index, random;
  wc_chosen chosen;
  bool first_attempt;
  bool fixed_size_case; /* its size comes only once, so it gets data that hides nothing */
  bool sized;           /* it has drawn its size */
  bool all_aligned;     /* every pointer is aligned, as fast paths need */

  size_t pending_count;
  wc_array *pending[WC_MAX_CALL_ARRAYS];
  uint64_t calls;
  wc_frame *frame; /* of the latest call */
  wc_window windows[WC_MAX_BUFFERS];
  wc_graph *graph; /* to destroy, however the test ends */
  bool subject_ran;
  wc_cuda_error left_error;   /* one that the subject left unread */
  bool has_results, shown;    /* a call had an output that is not empty; a result was printed */
  _Atomic bool read_results;  /* the pair has looked at an output, perhaps in a chunk */
  _Atomic bool read_elements; /* and at a part of it that is not empty */

  struct {
    uint32_t step, steps; /* `step` is 0 before the first, and `steps` + 1 after the last */
    bool step_is_new;     /* it has made no call yet */
    bool alive;           /* `object` is to be destroyed, however the test ends */
    void *object;
    size_t destroy;
  } history;
  struct wc_stopwatch *stopwatch;

  struct wc_chunks *chunks; /* in a chunk's handle */
  uint64_t chunk;
  double model_start;
};

/* ---- Ending (ending.c) ---- */
_Noreturn void wc_end(wc_test *t, wc_verdict verdict, const char *format, ...) WC_PRINTF(3, 4);
_Noreturn void wc_fault(wc_test *t, wc_fault_kind kind, const char *format, ...) WC_PRINTF(3, 4);
/* With the outcome as it stands. */
_Noreturn void wc_end_now(wc_test *t);
/* Each ends the test if there is an error: of the harness's own call, or of the subject's. */
void wc_device_check(wc_test *t, wc_cuda_error error, const char *doing);
void wc_subject_check(wc_test *t, wc_cuda_error error, const char *what);
/* Not cleared. */
void *wc_take(wc_test *t, wc_arena *arena, uint64_t count, size_t size);

/* ---- Drawing (draw.c) ---- */
uint64_t wc_random(wc_test *t);
uint64_t wc_random_between(wc_test *t, uint64_t least, uint64_t most);
bool wc_one_in(wc_test *t, uint64_t count);
uint32_t wc_random_label(wc_test *t, const char *labels);

/* OWNER.FIELD */
typedef struct {
  char text[WC_NAME_SIZE];
} wc_name;
wc_name wc_field(wc_test *t, const char *owner, const char *field);

/* STEP:NAME within a step of a history, else NAME. */
wc_name wc_in_step(wc_test *t, const char *name);

/* Each records and returns the value that the case sets; or else a fuzzer's choice, `drawn` in a
 * random case, and the simplest value in any other. A draw of context is made once, and serves
 * every later call too. */
uint64_t wc_resolve_number(wc_test *t, const char *name, wc_draw_kind kind, wc_role role,
                           uint64_t least, uint64_t most, uint64_t drawn);
uint32_t wc_resolve_label(wc_test *t, const char *name, wc_role role, const char *labels,
                          uint32_t drawn);
bool wc_resolve_flag(wc_test *t, const char *name, wc_role role, bool drawn);
wc_scalar wc_resolve_scalar(wc_test *t, const char *name, wc_type type, wc_scalar drawn);
uint8_t wc_draw_poison(wc_test *t, const char *owner);

static inline bool wc_is_in_step(const wc_test *t) {
  return t->history.step > 0 && t->history.step <= t->history.steps;
}

static inline bool wc_on_gpu(const wc_test *t) { return t->setup->plan->backend == WC_BACKEND_GPU; }

/* A large array has no whole copy on the host. */
static inline bool wc_is_large(const wc_test *t, uint64_t bytes) {
  return bytes > (wc_on_gpu(t) ? 256U << 10 : 64U << 20);
}

#endif
