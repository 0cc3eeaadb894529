#include "trial/draw/context.h"

#include "base/mix.h"
#include "case/probe.h"
#include "trial/draw/state.h"

enum {
  RICH_CASES = 2048,          /* after these, costly conditions come ten times as seldom */
  LARGEST_COMPARED = 1 << 25, /* in a case that reaches */
  LARGE_GPU_SIZE = 1 << 22,
  LARGE_EMU_SIZE = 1 << 13
};

/* Draws a condition that multiplies the cost of a case. A large case never gets one. */
static bool costly(wc_test *t, uint64_t one_in) {
  const uint64_t size = t->setup->shared_state->record.size;
  const bool large = size > (wc_on_gpu(t) ? LARGE_GPU_SIZE : LARGE_EMU_SIZE);
  return wc_one_in(t, t->index < RICH_CASES ? one_in : 10 * one_in) && !large;
}

static uint32_t resolve_count(wc_test *t, const char *name, wc_role role, uint32_t most,
                              bool some) {
  return (uint32_t)wc_resolve_number(t, name, WC_DRAW_INTEGER, role, 0, most,
                                     some ? wc_random_between(t, 1, most) : 0);
}

static void draw_scratch(wc_test *t, const wc_call_spec *spec, wc_context *context) {
  const wc_traits *traits = &t->setup->entry->traits;
  static const char places[] = "aligned:1 page-start:1 page-end:2";
  static const wc_edge edges[] = {WC_IN_MIDDLE, WC_AT_START, WC_AT_END};
  context->scratch_poison = wc_draw_poison(t, "tmp");
  context->scratch_placement =
      (wc_placement){.edge = edges[wc_resolve_label(t, "tmp.place", WC_ROLE_GUARD, places,
                                                    wc_random_label(t, places))],
                     .alignment = wc_max(256, traits->align)};
  if (traits->any_scratch) {
    const uint32_t offset = resolve_count(t, "tmp.offset", WC_ROLE_SCRATCH_OFFSET, 255,
                                          !t->draw->all_aligned && wc_one_in(t, 2));
    if (offset)
      context->scratch_placement = (wc_placement){.offset = offset, .alignment = 1};
  }
  if (context->earlier_calls)
    context->keep_scratch = wc_resolve_flag(t, "tmp.kept", WC_ROLE_OLD_SCRATCH, wc_one_in(t, 2));
  if (spec->size)
    context->size_query = wc_resolve_flag(t, "huge-query", WC_ROLE_SIZE_QUERY, wc_one_in(t, 16));
  if (traits->validates)
    context->short_scratch = wc_resolve_flag(t, "tmp.short", WC_ROLE_EXTRA_CHECK, costly(t, 12));
}

static void draw_conditions(wc_test *t, wc_conditions *conditions) {
  const bool gpu = wc_on_gpu(t);
  conditions->schedule =
      wc_resolve_number(t, "schedule", WC_DRAW_INTEGER, WC_ROLE_SCHEDULE, 0, UINT64_MAX,
                        gpu || wc_one_in(t, 8) ? 0 : wc_random(t) >> 32);
  /* Filling shared memory takes the whole GPU, so most cases there leave it as it is. */
  static const char shared[] = "0x00:0 0xff:2 0xa5:2 0x01:1 0x7f:1 as-left:0";
  static const uint8_t bytes[] = {0x00, 0xff, 0xa5, 0x01, 0x7f, 0xa5};
  enum { AS_LEFT = WC_COUNT(bytes) - 1 };
  const uint32_t poison =
      wc_resolve_label(t, "shared.poison", WC_ROLE_POISON, shared,
                       !gpu || costly(t, 4) ? wc_random_label(t, shared) : AS_LEFT);
  const wc_case *overrides = t->setup->overrides;
  conditions->absent_lanes =
      (wc_absent_lanes){.filled = (uint8_t)wc_probe_number(overrides, WC_PROBE_FILLED_SHUFFLES),
                        .byte = (uint8_t)wc_probe_number(overrides, WC_PROBE_SHUFFLE_BYTE),
                        .reported = (uint8_t)wc_probe_number(overrides, WC_PROBE_REPORTED_SHUFFLE)};
  conditions->shared_poison = bytes[poison];
  conditions->fill_shared = poison != AS_LEFT;
  conditions->jitter = t->jitter;
  conditions->jittered_module = t->jitter ? t->code->module : NULL;
  conditions->busy = wc_resolve_flag(t, "load", WC_ROLE_LOAD, gpu && costly(t, 32));
}

static void draw_other_calls(wc_test *t, wc_context *context) {
  const wc_traits *traits = &t->setup->entry->traits;
  context->earlier_calls = resolve_count(t, "earlier-calls", WC_ROLE_EARLIER_CALLS, 2,
                                         context->graph ? !wc_one_in(t, 4) : costly(t, 12));
  context->repeats =
      resolve_count(t, "repeats", WC_ROLE_REPEATS, 3,
                    context->conditions.busy || (traits->deterministic && costly(t, 3)));
  if (traits->reentrant)
    context->concurrent =
        resolve_count(t, "concurrent-calls", WC_ROLE_CONCURRENT, WC_MAX_CONCURRENT, costly(t, 20));
}

/* A model would need minutes and many gigabytes for a call past 2^31 elements, so a campaign checks
 * that one for crashes and guards only. The case keeps that when it is shrunk. */
static void draw_guards_only(wc_test *t, wc_call_kind kind) {
  static const char name[] = "guards-only";
  wc_record *record = &t->setup->shared_state->record;
  const bool huge = t->draw->reach && t->draw->reach->size >> 31 && record->size > LARGEST_COMPARED;
  if (huge && kind != WC_CALL_STATELESS)
    wc_skip(t, "a history cannot do without its model");
  if (kind == WC_CALL_STATELESS && t->draw->calls == 0 &&
      (huge || wc_case_setting(t->setup->overrides, name))) {
    record->guards_only = wc_resolve_flag(t, name, WC_ROLE_EXTRA_CHECK, huge);
    wc_shrink_toward(t, record->guards_only);
  }
}

wc_context wc_draw_context(wc_test *t, const wc_call_spec *spec, wc_call_kind kind) {
  const wc_traits *traits = &t->setup->entry->traits;
  const double patience = t->setup->shared_state->patience;
  if (patience > 0 && wc_thread_seconds() - t->draw->start > patience)
    wc_skip_as_slow(t);
  draw_guards_only(t, kind);
  wc_context context = {.stream = WC_STREAM_DEFAULT};
  if (!traits->default_stream) {
    enum { DEFAULT, OWN, BUSY };
    static const wc_stream_use uses[] = {
        [DEFAULT] = WC_STREAM_DEFAULT, [OWN] = WC_STREAM_OWN, [BUSY] = WC_STREAM_BUSY};
    const uint32_t usual = wc_one_in(t, 16) ? DEFAULT : OWN;
    context.stream = uses[wc_resolve_label(t, "stream", WC_ROLE_STREAM, "default own busy",
                                           costly(t, 12) ? BUSY : usual)];
  }
  draw_conditions(t, &context.conditions);
  context.heap_poison = wc_draw_poison(t, "malloc");
  /* The default stream cannot be captured, and a subject may need a first call before a capture. */
  if (traits->graph && !traits->default_stream && kind != WC_CALL_CREATES)
    context.graph = wc_resolve_flag(t, "graph", WC_ROLE_GRAPH, costly(t, 12) && !t->draw->fresh);
  if (kind == WC_CALL_STATELESS)
    draw_other_calls(t, &context);
  if (traits->survives_oom && (kind != WC_CALL_USES || (t->draw->step_is_new && !context.graph)))
    context.failed_allocation = wc_resolve_number(
        t, "failed-allocation", WC_DRAW_INTEGER, WC_ROLE_FAILED_ALLOCATION, 0, UINT32_MAX,
        costly(t, 4) ? (wc_one_in(t, 2) ? 1 : wc_random_between(t, 2, 8)) : 0);
  if (kind == WC_CALL_USES)
    t->draw->step_is_new = false;
  if (spec->scratch)
    draw_scratch(t, spec, &context);
  return context;
}
