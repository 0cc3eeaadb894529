#include "shrink/cause.h"

#include "case/bits.h"

#include <stdio.h>
#include <string.h>

#define KIND(id) (UINT32_C(1) << WC_FAULT_##id)

static const struct {
  const char *need, *remedy;
  wc_fault_kind cause;
  uint32_t symptoms; /* the kinds that it explains */
} roles[WC_ROLE_COUNT] = {
    [WC_ROLE_GRAPH] = {"a CUDA graph", "dropping the trait graph", WC_FAULT_GRAPH,
                       KIND(WRONG_RESULT) | KIND(CUDA_ERROR) | KIND(OUT_OF_BOUNDS) | KIND(HANG)},
    [WC_ROLE_CONCURRENT] = {"other calls at the same time", "dropping the trait reentrant",
                            WC_FAULT_NOT_REENTRANT, UINT32_MAX},
    [WC_ROLE_FAILED_ALLOCATION] = {"an allocation that fails", "dropping the trait survives-oom",
                                   WC_FAULT_DROPPED_ERROR, ~KIND(LEAK)},
    [WC_ROLE_IN_PLACE] = {"the output in the input's place", "dropping the trait inplace",
                          WC_FAULT_ALIASING, KIND(WRONG_RESULT)},
    [WC_ROLE_STREAM] = {"a non-blocking stream", "the trait default-stream", WC_FAULT_WRONG_STREAM,
                        KIND(WRONG_RESULT) | KIND(OUT_OF_BOUNDS) | KIND(INPUT_CHANGED)},
    [WC_ROLE_OLD_SCRATCH] = {"scratch as the last call left it", NULL, WC_FAULT_DIRTY_MEMORY,
                             KIND(WRONG_RESULT)},
    [WC_ROLE_EARLIER_CALLS] = {"an earlier call", NULL, WC_FAULT_STALE_STATE, KIND(WRONG_RESULT)},
    [WC_ROLE_REPEATS] = {"the same call made again", NULL, WC_FAULT_STALE_STATE,
                         KIND(WRONG_RESULT)},
    [WC_ROLE_POISON] = {"memory that does not start as zeros", NULL, WC_FAULT_DIRTY_MEMORY,
                        KIND(WRONG_RESULT)},
    [WC_ROLE_SCRATCH_OFFSET] = {"misaligned scratch", "dropping the trait any-scratch",
                                WC_FAULT_MISALIGNED, KIND(WRONG_RESULT)},
    [WC_ROLE_OFFSET] = {"a misaligned pointer", NULL, WC_FAULT_MISALIGNED, KIND(WRONG_RESULT)},
    [WC_ROLE_GUARD] = {"a buffer next to an unmapped page", NULL, WC_FAULT_OUT_OF_BOUNDS, 0},
    [WC_ROLE_LAYOUT] = {"an array that is not contiguous", NULL, WC_FAULT_WRONG_RESULT,
                        KIND(WRONG_RESULT)},
    [WC_ROLE_SCHEDULE] = {"a certain order of threads", NULL, WC_FAULT_RACE, 0},
    [WC_ROLE_LOAD] = {"a busy GPU", NULL, WC_FAULT_RACE, 0},
    [WC_ROLE_MULTIPROCESSORS] = {"another number of multiprocessors than 4", NULL,
                                 WC_FAULT_WRONG_RESULT, 0},
    [WC_ROLE_JITTER] = {"jitter, which delays threads at memory accesses and barriers", NULL,
                        WC_FAULT_RACE, KIND(WRONG_RESULT)},
    [WC_ROLE_SIZE_QUERY] = {"a scratch query for n above 2^31", "the trait max-n=2147483647",
                            WC_FAULT_SIZE_OVERFLOW, KIND(CUDA_ERROR) | KIND(CRASH)},
};

const wc_special_float wc_special_floats[WC_SPECIAL_FLOATS] = {
    {wc_is_nan, "a NaN", "the trait no-nan"},
    {wc_is_inf, "an infinity", "the trait no-inf"},
    {wc_is_subnormal, "a subnormal number", "the trait no-subnormal"}};

bool wc_role_has_remedy(wc_role role) { return roles[role].remedy != NULL; }

bool wc_poisoned_output(const wc_draw *draw, char array[WC_NAME_SIZE]) {
  if (draw->role != WC_ROLE_POISON)
    return false;
  snprintf(array, WC_NAME_SIZE, "%.*s", (int)(strlen(draw->name) - strlen(".poison")), draw->name);
  return strcmp(array, "shared") != 0 && strcmp(array, "malloc") != 0 && strcmp(array, "tmp") != 0;
}

/* Such a poison only makes the explained fault visible. An absent lane's value is made from the
 * poison of shared memory. */
static bool is_explained(const wc_explanation *explanation, const wc_draw *draw) {
  char array[WC_NAME_SIZE];
  return wc_poisoned_output(draw, array)
             ? strcmp(array, explanation->unwritten) == 0
             : explanation->reads_absent_lane && strcmp(draw->name, "shared.poison") == 0;
}

static bool is_needed(const wc_failure *failure, const wc_draw *draw) {
  if (draw->value == draw->least || !roles[draw->role].need ||
      is_explained(&failure->explanation, draw))
    return false;
  /* The jittered library has state of its own, which only earlier cases with jitter can change. */
  if (draw->role == WC_ROLE_JITTER && failure->before_count)
    return false;
  if (!wc_roles[draw->role].explains_flaky)
    return failure->context_is_least && failure->seen == failure->tries;
  return failure->context_is_least || failure->needed_roles >> draw->role & 1;
}

bool wc_needs_role(const wc_failure *failure, wc_role role) {
  const wc_record *record = &failure->record;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->role == role && is_needed(failure, draw))
      return true;
  return false;
}

void wc_name_cause(wc_failure *failure) {
  const wc_record *record = &failure->record;
  const wc_fault_kind symptom = failure->outcome.kind;
  wc_role first = WC_ROLE_OWN;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (is_needed(failure, draw) && wc_role_rank(draw->role) < wc_role_rank(first) &&
        roles[draw->role].symptoms >> symptom & 1)
      first = draw->role;
  /* A library's first call loads its kernels, which hides a wrong stream and poisoned shared
   * memory. These two faults need an earlier case for that reason, and not because of stale state.
   */
  const wc_draw *shared = wc_record_find(record, "shared.poison");
  if (failure->explanation.reads_absent_lane)
    failure->kind = WC_FAULT_WRONG_MASK;
  else if (failure->before_count && first != WC_ROLE_STREAM &&
           !(shared && is_needed(failure, shared)))
    failure->kind = WC_FAULT_STALE_STATE;
  else
    failure->kind = wc_roles[first].is_context ? roles[first].cause : symptom;
}

static void add_need(wc_strings *needs, const char *need, const wc_draw *draw, const char *remedy) {
  wc_text text = {0};
  wc_text_printf(&text, "%s", need);
  if (draw) {
    const wc_setting setting = wc_draw_setting(draw);
    wc_text_printf(&text, " (%s=%s)", setting.name, setting.text);
  }
  if (remedy)
    wc_text_printf(&text, "; %s would put that out of scope", remedy);
  wc_strings_add(needs, text.data);
  wc_text_free(&text);
}

static bool holds(const wc_failure *failure, bool (*is)(wc_type, uint64_t)) {
  const wc_record *record = &failure->record;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->kind == WC_DRAW_SCALAR && is(draw->type, draw->value))
      return true;
  for (size_t a = 0; a < failure->c.data_count; a++) {
    const wc_data *data = &failure->c.data[a];
    for (uint64_t i = 0; i < data->n; i++)
      if (is(data->type, wc_element(data->type, data->values, i).bits))
        return true;
  }
  return false;
}

bool wc_needs_special(const wc_failure *failure, const wc_special_float *special) {
  return failure->data_is_least && holds(failure, special->is);
}

void wc_list_needs(const wc_failure *failure, wc_strings *needs) {
  const wc_record *record = &failure->record;
  const wc_explanation *explanation = &failure->explanation;
  char align[32];
  snprintf(align, sizeof align, "the trait align=%u", explanation->alignment);
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++) {
    const wc_role role = draw->role;
    const char *remedy = explanation->cured_roles >> role & 1 ? roles[role].remedy : NULL;
    if (explanation->alignment && (role == WC_ROLE_OFFSET || role == WC_ROLE_GUARD))
      remedy = align;
    if (is_needed(failure, draw))
      add_need(needs, roles[role].need, draw, remedy);
    else if (role == WC_ROLE_JITTER && draw->value)
      add_need(needs, "jitter, perhaps: it ran with it, and shrinking has not settled that", draw,
               NULL);
  }
  for (uint32_t i = 0; i < WC_SPECIAL_FLOATS; i++) {
    const wc_special_float *special = &wc_special_floats[i];
    if (wc_needs_special(failure, special))
      add_need(needs, special->need, NULL,
               explanation->cured_specials >> i & 1 ? special->remedy : NULL);
  }
}
