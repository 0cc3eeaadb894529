/* One call of a test, with all that its context puts around it. Whatever runs first, the buffers
 * end up holding the result of a call on the real values, and that is what the pair judges. */
#include "trial/call/call.h"

#include "base/mix.h"
#include "trial/call/dry_launch.h"
#include "trial/call/invoke.h"
#include "trial/call/measure.h"
#include "trial/call/refusals.h"
#include "trial/call/state.h"
#include "trial/call/stopwatch.h"
#include "trial/frame/frame.h"
#include "trial/frame/reads.h"
#include "trial/judge/unchanged.h"

#include <stdio.h>

typedef struct {
  wc_test *t;
  const wc_call_spec *spec;
  wc_call_kind kind;
  wc_context context;
  wc_frame *frame;
  bool scratch_used;
  wc_frame *others[WC_MAX_CONCURRENT];
} call;

static void prepare(const call *c) {
  wc_device_check(c->t, c->t->slot->backend->prepare(c->frame->stream, &c->context.conditions),
                  "preparing the device");
}

static void fill_and_wait(wc_frame *frame, uint32_t values, bool keep_scratch) {
  wc_frame_fill(frame, values, keep_scratch);
  wc_device_check(frame->test, frame->slot->backend->wait(frame->stream), "filling the buffers");
}

/* Returns the subject's own result. */
static wc_cuda_error run(call *c, uint32_t values) {
  wc_test *t = c->t;
  const bool keep_scratch = c->context.keep_scratch && c->scratch_used;
  const uint32_t others = values == WC_REAL_VALUES ? c->context.concurrent : 0;
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_SUBJECT);
  if (!wc_on_gpu(t)) /* the schedule covers the filling too */
    prepare(c);
  for (uint32_t i = 0; i < others; i++)
    fill_and_wait(c->others[i], WC_OTHER_VALUES + i, false);
  if (c->context.stream == WC_STREAM_BUSY) { /* work put on another stream runs first, on garbage */
    fill_and_wait(c->frame, WC_GARBAGE, keep_scratch);
    for (int i = t->setup->entry->host_function ? 2 : 1; i > 0; i--) /* an interpreter is slower */
      wc_device_check(t, t->slot->backend->stall(c->frame->stream), "stalling the stream");
  }
  wc_frame_fill(c->frame, values, keep_scratch);
  if (wc_on_gpu(t)) /* last, so that nothing else uses the shared memory in between */
    prepare(c);

  const wc_cuda_error result = t->setup->mode.purpose == WC_PURPOSE_TIME_CALL && c->spec->timing
                                   ? wc_issue_timed(t, c->spec)
                                   : wc_issue_beside(t, c->spec, c->others, others);
  t->call->alive |= c->kind == WC_CALL_CREATES && result == WC_CUDA_SUCCESS;
  c->scratch_used = true;
  wc_frame_collect(c->frame);
  for (uint32_t i = 0; i < others; i++)
    wc_frame_collect(c->others[i]);
  return result;
}

/* Makes the call on the real values. If the context fails an allocation and the call returns an
 * error, it is made again with the next allocation failing, until it succeeds. A call on an object
 * is not made again, and gives false instead. */
static bool run_real(call *c) {
  const wc_backend *backend = c->t->slot->backend;
  for (uint64_t nth = c->context.failed_allocation;; nth++) {
    backend->heap_fail(nth);
    const wc_cuda_error result = run(c, WC_REAL_VALUES);
    const bool excused = backend->heap_has_failed();
    backend->heap_fail(0);
    if (!result || !excused) {
      wc_subject_check(c->t, result, "the call");
      return true;
    }
    if (c->kind == WC_CALL_USES)
      return false;
  }
}

/* Stops at a result that differs from the first, so that it is the one judged. */
static void repeat(call *c) {
  wc_test *t = c->t;
  uint64_t first[WC_MAX_BUFFERS], later[WC_MAX_BUFFERS];
  wc_hash_outputs(t, first);
  for (uint32_t round = 0; round < c->context.repeats; round++) {
    c->context.conditions.schedule = wc_mix(c->context.conditions.schedule);
    run_real(c);
    wc_hash_outputs(t, later);
    for (size_t i = 0; i < c->frame->count; i++) {
      if (later[i] == first[i])
        continue;
      const wc_array *array = c->frame->arrays[i];
      if (t->setup->entry->traits.deterministic &&
          !wc_is_suppressed(t->setup->plan, t->setup->entry, WC_FAULT_NONDETERMINISTIC))
        wc_fault(t, WC_FAULT_NONDETERMINISTIC, "%s has other bits when the same call is repeated",
                 array->input ? array->sharing->name : array->name);
      return;
    }
  }
}

static void place_others(call *c) {
  wc_test *t = c->t;
  for (uint32_t i = 0; i < c->context.concurrent; i++) {
    wc_slot *slot = NULL;
    wc_device_check(t, wc_slot_helper(t->slot, i, &slot), "making a stream");
    c->others[i] =
        wc_frame_copy(c->frame, slot, t->setup->entry->traits.default_stream ? NULL : slot->stream);
    wc_subject_check(t, wc_give_scratch(c->others[i], c->spec, &c->context), "the scratch query");
  }
}

static void check_spec(wc_test *t, const wc_call_spec *spec) {
  wc_refuse_call_in_chunk(t);
  if (!spec->launch || !wc_entry_function(t, spec->function))
    wc_end(t, WC_PAIR_ERROR, "the call has no launch function, or the entry lacks its function");
  if (wc_failed(t))
    wc_end_now(t);
}

/* Places the pending arrays and the scratch. A call that is invalid on purpose ends here. */
static void begin(call *c) {
  wc_test *t = c->t;
  check_spec(t, c->spec);
  c->context = wc_draw_context(t, c->spec, c->kind);
  const bool own_stream = c->context.stream != WC_STREAM_DEFAULT || c->context.graph;
  c->frame = wc_frame_next(t, own_stream ? t->slot->stream : NULL);
  t->slot->backend->heap_poison(c->context.heap_poison);
  wc_dry_launch(t, c->spec);

  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_SUBJECT);
  t->subject_ran = true;
  if (!wc_on_gpu(t))
    prepare(c);
  const wc_cuda_error queried = wc_give_scratch(c->frame, c->spec, &c->context);
  if (c->spec->invalid && queried == WC_CUDA_INVALID_VALUE)
    wc_end_now(t);
  wc_subject_check(t, queried, "the scratch query");
  if (c->spec->invalid) {
    wc_check_refusal(t, c->spec, c->frame->scratch.n, "invalid arguments");
    wc_end_now(t);
  }
}

static void finish(wc_test *t) {
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PAIR);
  wc_release_graph(t);
  if (t->setup->mode.purpose != WC_PURPOSE_TIME_CALL)
    wc_check_inputs(t);
}

bool wc_call_once(wc_test *t, const wc_call_spec *spec, wc_call_kind kind) {
  call c = {.t = t, .spec = spec, .kind = kind};
  begin(&c);
  if (c.context.graph)
    wc_capture(t, spec);
  const bool made = run_real(&c);
  if (!made)
    wc_forget_reads(t);
  finish(t);
  return made;
}

void wc_call(wc_test *t, const wc_call_spec *spec) {
  call c = {.t = t, .spec = spec};
  begin(&c);
  if (t->setup->mode.purpose == WC_PURPOSE_TIME_CALL)
    wc_time_call(t, spec);
  if (c.context.size_query)
    wc_check_huge_queries(t, spec);
  if (c.context.short_scratch && c.frame->scratch.n > 0)
    wc_check_refusal(t, spec, c.frame->scratch.n - 1, "one byte less scratch than it asked for");

  place_others(&c);
  if (c.context.graph)
    wc_capture(t, spec);
  /* A host's function compiles or loads kernels as it first needs them, which outlasts a stall. */
  if (t->setup->entry->host_function && c.context.stream == WC_STREAM_BUSY)
    wc_subject_check(t, run(&c, WC_REAL_VALUES), "the call");
  for (uint32_t i = 0; i < c.context.earlier_calls; i++)
    wc_subject_check(t, run(&c, WC_OTHER_VALUES + i), "an earlier call");
  run_real(&c);
  if (c.context.repeats)
    repeat(&c);
  finish(t);
  if (t->setup->shared_state->record.guards_only)
    wc_end_now(t);
}

void wc_calls_open(wc_test *t) { t->call = wc_alloc(t, 1, sizeof *t->call); }

void wc_mention_left_error(wc_test *t) {
  wc_outcome *outcome = t->outcome;
  if (outcome->verdict == WC_FAILED && !outcome->message[0] && t->call->left_error)
    snprintf(outcome->message, sizeof outcome->message,
             "the call returned success, but left %s unread",
             t->slot->backend->error_name(t->call->left_error));
}

void wc_calls_close(wc_test *t) {
  const wc_frame *frame = wc_latest_frame(t);
  if (wc_failed(t) && frame)
    wc_device_check(t, t->slot->backend->wait(frame->stream), "waiting for the call");
  wc_release_graph(t);
}
