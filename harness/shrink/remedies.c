#include "shrink/remedies.h"

#include "base/memory.h"
#include "base/mix.h"
#include "case/bits.h"
#include "case/probe.h"
#include "shrink/cause.h"

#include <string.h>

enum { ALLOCATION_ALIGNMENT = 256 }; /* cudaMalloc promises no more */

/* A worker has its traits from the start, so this needs a new one. */
static bool passes_under(const wc_experiment *e, const wc_traits *traits) {
  wc_plan plan = *e->worker->plan;
  const size_t bytes = plan.entries.count * sizeof(wc_entry);
  plan.entries.items = memcpy(wc_zalloc(1, bytes), plan.entries.items, bytes);
  plan.entries.items[e->failure->entry].traits = *traits;
  wc_worker worker = wc_worker_new(&plan, e->failure->device, 1, true);
  wc_case c = wc_case_copy(&e->failure->c);
  const bool passes = wc_experiment_passes(&(wc_experiment){e->failure, &worker, e->deadline}, &c);
  wc_worker_free(&worker);
  free(plan.entries.items);
  return passes;
}

static wc_traits traits_of(const wc_experiment *e) {
  return e->worker->plan->entries.items[e->failure->entry].traits;
}

static bool passes_at_offset(const wc_experiment *e, uint32_t offset, bool all_arrays) {
  wc_case c = wc_case_copy(&e->failure->c);
  wc_case_set_number(&c, WC_PROBE_OFFSET, offset);
  wc_case_set_number(&c, WC_PROBE_ALL_OFFSETS, all_arrays);
  return wc_experiment_passes(e, &c);
}

/* The trait alone would not show that an alignment is enough: align=8 moves a pointer at offset 4
 * to offset 0, which suits any load. So the pointers are first put at each alignment exactly. */
static uint32_t least_alignment(const wc_experiment *e) {
  wc_traits traits = traits_of(e);
  uint32_t least = 2 * ALLOCATION_ALIGNMENT;
  while (least / 2 > traits.align && passes_at_offset(e, least / 2, false) &&
         passes_at_offset(e, least / 2, true))
    least /= 2;
  for (; least <= ALLOCATION_ALIGNMENT; least *= 2) {
    traits.align = least;
    if (passes_under(e, &traits))
      return least;
  }
  return 0;
}

/* Apart from max-n, a role's trait gives its draws their simplest values. */
static bool is_cured(const wc_experiment *e, wc_role role) {
  if (role == WC_ROLE_SIZE_QUERY) {
    wc_traits traits = traits_of(e);
    traits.max_n = wc_min(traits.max_n, INT32_MAX);
    return passes_under(e, &traits);
  }
  const wc_record *record = &e->failure->record;
  wc_case c = wc_case_copy(&e->failure->c);
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->role == role)
      wc_case_set(&c, draw->name, draw->kind == WC_DRAW_CHOICE ? "#0" : "0");
  return wc_experiment_passes(e, &c);
}

/* Whether the case passes with 1 or -1 in place of each such float. */
static bool passes_without(const wc_experiment *e, const wc_special_float *special) {
  const wc_record *record = &e->failure->record;
  wc_case c = wc_case_copy(&e->failure->c);
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->kind == WC_DRAW_SCALAR && special->is(draw->type, draw->value))
      wc_case_set(&c, draw->name, draw->value & wc_sign_bit(draw->type) ? "-1" : "1");
  for (wc_data *data = c.data; data < c.data + c.data_count; data++)
    for (uint64_t i = 0; i < data->n; i++) {
      const uint64_t bits = wc_element(data->type, data->values, i).bits;
      if (special->is(data->type, bits))
        wc_set_element(
            data->type, data->values, i,
            (wc_scalar){wc_whole_bits(data->type, 1) | (bits & wc_sign_bit(data->type))});
    }
  return wc_experiment_passes(e, &c);
}

void wc_try_remedies(const wc_experiment *e) {
  wc_failure *failure = e->failure;
  wc_explanation *explanation = &failure->explanation;
  for (wc_role role = 0; role < WC_ROLE_COUNT; role++)
    if (wc_role_has_remedy(role) && wc_needs_role(failure, role) && is_cured(e, role))
      explanation->cured_roles |= UINT32_C(1) << role;
  if (wc_needs_role(failure, WC_ROLE_OFFSET) ||
      (wc_needs_role(failure, WC_ROLE_GUARD) && failure->outcome.kind == WC_FAULT_MISALIGNED))
    explanation->alignment = least_alignment(e);
  for (uint32_t i = 0; i < WC_SPECIAL_FLOATS; i++)
    if (wc_needs_special(failure, &wc_special_floats[i]) &&
        passes_without(e, &wc_special_floats[i]))
      explanation->cured_specials |= UINT32_C(1) << i;
}
