/* One run of a pair's test. The folders below build on each other in this order, and each keeps its
 * own state behind a pointer here:
 *
 *   draw/   decides the case: sizes, values, arrays and the conditions around a call
 *   frame/  puts a call's arrays on the device, and reads them back
 *   judge/  compares results
 *   call/   calls the subject
 *   run/    runs the test from its seed to its verdict */
#ifndef WC_TRIAL_TEST_H
#define WC_TRIAL_TEST_H

#include "base/error.h"
#include "device/slot.h"
#include "trial/setup.h"

#include <setjmp.h>

struct wc_test {
  const wc_setup *setup;
  wc_slot *slot;
  wc_outcome *outcome;
  uint64_t index;              /* of the case in its campaign */
  uint64_t attempt;            /* how many cases were drawn for that index and skipped */
  const wc_loaded_entry *code; /* the setup's, or with jitter its twin */
  uint64_t jitter;
  jmp_buf end;
  bool subject_ran; /* from then on an error of the device is the subject's fault */
  bool in_chunk;    /* this is the handle of one chunk, which has no `call` */

  struct wc_draw_state *draw;
  struct wc_frame_state *frames;
  struct wc_judge_state *judge;
  struct wc_call_state *call;
};

/* Runs `step`, and returns false if it ended the test early. */
bool wc_run_guarded(wc_test *t, void (*step)(wc_test *));

/* These end the test. An earlier verdict stands unless the new one outranks it. */
_Noreturn void wc_end(wc_test *t, wc_verdict verdict, const char *format, ...) WC_PRINTF(3, 4);
_Noreturn void wc_fault(wc_test *t, wc_fault_kind kind, const char *format, ...) WC_PRINTF(3, 4);
_Noreturn void wc_skip_as_slow(wc_test *t);
/* Ends it with the outcome as it stands. */
_Noreturn void wc_end_now(wc_test *t);

/* Ends the test if the harness's own use of the device gave an error. */
void wc_device_check(wc_test *t, wc_cuda_error error, const char *doing);
/* Ends the test for an error that the subject returned from `what`. */
_Noreturn void wc_end_for_error(wc_test *t, wc_cuda_error error, const char *what);

/* Memory that is not cleared. The test ends if there is none. */
void *wc_take(wc_test *t, wc_arena *arena, uint64_t count, size_t size);

static inline bool wc_on_gpu(const wc_test *t) { return t->setup->plan->backend == WC_BACKEND_GPU; }

/* A large array has no whole copy on the host. */
static inline bool wc_is_large(const wc_test *t, uint64_t bytes) {
  return bytes > (wc_on_gpu(t) ? 256U << 10 : 64U << 20);
}

#endif
