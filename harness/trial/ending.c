/* The ways a test ends early. The jump is safe because a test owns only arena memory. */
#include "trial/test.h"

#include "base/scalar.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool wc_run_guarded(wc_test *t, void (*step)(wc_test *)) {
  if (setjmp(t->end) != 0)
    return false;
  step(t);
  return true;
}

void wc_end_now(wc_test *t) { longjmp(t->end, 1); }

bool wc_failed(const wc_test *t) { return t->outcome->verdict != WC_PASSED; }

static void conclude(wc_test *t, wc_verdict verdict, wc_fault_kind kind, const char *format,
                     va_list args) {
  wc_outcome *outcome = t->outcome;
  if (!wc_outranks(verdict, outcome->verdict))
    return;
  outcome->verdict = verdict;
  outcome->kind = kind;
  outcome->diff.count = 0;
  vsnprintf(outcome->message, sizeof outcome->message, format, args);
}

#define CONCLUDE(t, verdict, kind, format)                                                         \
  va_list args;                                                                                    \
  va_start(args, format);                                                                          \
  conclude(t, verdict, kind, format, args);                                                        \
  va_end(args);                                                                                    \
  wc_end_now(t)

void wc_end(wc_test *t, wc_verdict verdict, const char *format, ...) {
  CONCLUDE(t, verdict, WC_FAULT_WRONG_RESULT, format);
}

void wc_fault(wc_test *t, wc_fault_kind kind, const char *format, ...) {
  CONCLUDE(t, WC_FAILED, kind, format);
}

void wc_fail(wc_test *t, const char *format, ...) {
  CONCLUDE(t, WC_FAILED, WC_FAULT_WRONG_RESULT, format);
}

void wc_reject(wc_test *t, const char *format, ...) {
  CONCLUDE(t, WC_REJECTED, WC_FAULT_WRONG_RESULT, format);
}

void wc_skip(wc_test *t, const char *format, ...) {
  if (wc_failed(t))
    wc_end_now(t);
  CONCLUDE(t, WC_SKIPPED, WC_FAULT_WRONG_RESULT, format);
}

void wc_skip_as_slow(wc_test *t) {
  t->setup->shared_state->tally.too_slow += !wc_failed(t);
  wc_skip(t, "the case is too slow");
}

static wc_fault_kind kind_of(wc_cuda_error error) {
  if (error == WC_CUDA_ILLEGAL_ADDRESS)
    return WC_FAULT_OUT_OF_BOUNDS;
  return error == WC_CUDA_MISALIGNED_ADDRESS ? WC_FAULT_MISALIGNED : WC_FAULT_CUDA_ERROR;
}

static bool may_run_out(const wc_test *t) {
  return t->setup->plan->tier == WC_TIER_HUGE || t->setup->shared_state->patience > 0;
}

void wc_device_check(wc_test *t, wc_cuda_error error, const char *doing) {
  if (!error)
    return;
  const char *name = t->slot->backend->error_name(error);
  if (error == WC_CUDA_OUT_OF_MEMORY)
    wc_end(t, may_run_out(t) ? WC_SKIPPED : WC_UNABLE, "out of device memory while %s", doing);
  t->outcome->fatal = true;
  if (t->subject_ran)
    wc_fault(t, kind_of(error), "the device stopped with %s", name);
  wc_end(t, WC_UNABLE, "%s while %s", name, doing);
}

void wc_end_for_error(wc_test *t, wc_cuda_error error, const char *what) {
  const char *name = t->slot->backend->error_name(error);
  if (error == WC_CUDA_NOT_SUPPORTED || (error == WC_CUDA_OUT_OF_MEMORY && may_run_out(t)))
    wc_end(t, WC_SKIPPED, "%s returned %s", what, name);
  const char *cause = t->slot->backend->error_cause ? t->slot->backend->error_cause(error) : NULL;
  wc_fault(t, kind_of(error), "%s returned %s%s%s", what, name, cause ? "; " : "",
           cause ? cause : "");
}

void *wc_take(wc_test *t, wc_arena *arena, uint64_t count, size_t size) {
  enum { MOST_OPTIONAL_BYTES = 1 << 30 }; /* for a case that the campaign can do without */
  size_t bytes = 0;
  const bool too_much = __builtin_mul_overflow(count, size, &bytes) ||
                        (bytes > MOST_OPTIONAL_BYTES && t->setup->shared_state->patience > 0);
  void *memory = too_much ? NULL : wc_arena_take(arena, bytes);
  if (!memory) {
    const wc_number_text elements = wc_count_format(count);
    wc_end(t, may_run_out(t) ? WC_SKIPPED : WC_UNABLE, "out of host memory for %s elements",
           elements.text);
  }
  return memory;
}

void *wc_alloc(wc_test *t, uint64_t count, size_t size) {
  return memset(wc_take(t, &t->slot->memory, count, size), 0, count * size);
}
