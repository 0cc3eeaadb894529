#include "trial/call/refusals.h"

#include "trial/call/invoke.h"
#include "trial/frame/frame.h"
#include "trial/judge/unchanged.h"

#include <inttypes.h>
#include <stdio.h>

/* False if the traits or the subject rule the size out. */
static bool query_at(wc_test *t, const wc_call_spec *spec, uint64_t size, size_t *bytes) {
  const wc_traits *traits = &t->setup->entry->traits;
  if (size > traits->max_n)
    return false;
  const uint64_t real = *spec->size;
  *spec->size = size;
  const wc_cuda_error error = wc_invoke_query(wc_latest_frame(t), spec, bytes);
  *spec->size = real;
  if (error == WC_CUDA_NOT_SUPPORTED || error == WC_CUDA_OUT_OF_MEMORY)
    return false;
  char what[64];
  snprintf(what, sizeof what, "the scratch query for n=%" PRIu64, size);
  wc_subject_check(t, error, what);
  if (*bytes >> 56)
    wc_fault(t, WC_FAULT_SIZE_OVERFLOW, "%s asks for %zu bytes", what, *bytes);
  return true;
}

void wc_check_huge_queries(wc_test *t, const wc_call_spec *spec) {
  /* Scratch need not grow with n. But if it does grow, and has its old size again exactly 2^32
   * elements later, then the computation has wrapped. */
  const uint64_t low = *spec->size + 1000003, high = low + (UINT64_C(1) << 32);
  size_t at_low = 0, at_middle = 0, at_sign = 0, at_high = 0;
  if (query_at(t, spec, low, &at_low) && query_at(t, spec, low + (1U << 28), &at_middle) &&
      query_at(t, spec, low + (1U << 31), &at_sign) && query_at(t, spec, high, &at_high) &&
      at_high == at_low && at_middle > at_low)
    wc_fault(t, WC_FAULT_SIZE_OVERFLOW,
             "the scratch query wraps at 2^32: it asks for %zu bytes both for n=%" PRIu64
             " and for n=%" PRIu64 ", but for %zu in between",
             at_low, low, high, at_middle);
}

void wc_check_refusal(wc_test *t, const wc_call_spec *spec, size_t scratch_bytes, const char *why) {
  wc_frame *frame = wc_latest_frame(t);
  wc_frame_fill(frame, WC_REAL_VALUES, false);
  const wc_cuda_error error = wc_invoke(frame, spec, scratch_bytes);
  wc_frame_collect(frame);
  if (error == WC_CUDA_NOT_SUPPORTED)
    wc_subject_check(t, error, "the call");
  if (error != WC_CUDA_INVALID_VALUE)
    wc_fault(t, WC_FAULT_NOT_VALIDATED, "given %s, the call returned %s, not cudaErrorInvalidValue",
             why, t->slot->backend->error_name(error));
  wc_check_untouched(t, "the call was refused, yet it wrote");
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_SUBJECT);
}
