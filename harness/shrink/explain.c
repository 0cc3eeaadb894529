#include "shrink/explain.h"

#include "base/absent_lanes.h"
#include "case/bits.h"
#include "case/probe.h"
#include "shrink/cause.h"
#include "shrink/remedies.h"

#include <stdio.h>
#include <string.h>

static const double explaining_seconds = 10;

/* ---- A shuffle from an absent lane ---- */

static const wc_outcome *run_with_lanes(const wc_experiment *e, wc_absent_lanes lanes) {
  wc_case c = wc_case_copy(&e->failure->c);
  wc_case_set_number(&c, WC_PROBE_FILLED_SHUFFLES, lanes.filled);
  wc_case_set_number(&c, WC_PROBE_SHUFFLE_BYTE, lanes.byte);
  wc_case_set_number(&c, WC_PROBE_REPORTED_SHUFFLE, lanes.reported);
  return wc_experiment_run(e, &c);
}

static bool is_shuffle_finding(const wc_outcome *outcome) {
  return outcome->verdict == WC_FAILED && outcome->kind == WC_FAULT_WRONG_MASK &&
         outcome->place_count > 0;
}

static bool filling_matters(const wc_experiment *e, const wc_outcome *usual, uint32_t filled,
                            uint8_t byte) {
  return wc_results_differ(
      usual, run_with_lanes(e, (wc_absent_lanes){.filled = (uint8_t)filled, .byte = byte}));
}

/* Most such shuffles are harmless. One is to blame only if the result changes with the value that
 * it reads: with that shuffle and all before it filled, but not with only those before it. */
static void find_absent_lane(const wc_experiment *e) {
  /* Zero, and what is greatest or least as an integer or a float, for minima and maxima. */
  static const uint8_t bytes[] = {0x00, 0x7f, 0xff, 0x80, 0xfe};
  if (!is_shuffle_finding(run_with_lanes(e, (wc_absent_lanes){.reported = 1})))
    return;
  const wc_outcome usual = *run_with_lanes(e, (wc_absent_lanes){0});
  if (usual.verdict != WC_FAILED || filling_matters(e, &usual, 0, 0)) /* it varies by itself */
    return;
  const uint8_t *byte = bytes, *end = bytes + WC_COUNT(bytes);
  while (byte < end && !filling_matters(e, &usual, WC_MAX_ABSENT_SHUFFLES, *byte))
    byte++;
  if (byte == end)
    return;
  uint32_t guilty = WC_MAX_ABSENT_SHUFFLES;
  for (uint32_t harmless = 0; harmless + 1 < guilty;) {
    const uint32_t middle = (harmless + guilty) / 2;
    *(filling_matters(e, &usual, middle, *byte) ? &guilty : &harmless) = middle;
  }
  const wc_outcome *found = run_with_lanes(
      e, (wc_absent_lanes){.filled = (uint8_t)guilty, .byte = *byte, .reported = (uint8_t)guilty});
  if (!is_shuffle_finding(found))
    return;
  wc_explanation *explanation = &e->failure->explanation;
  explanation->reads_absent_lane = true;
  explanation->shuffle = found->places[0];
  snprintf(explanation->text, sizeof explanation->text,
           "%.200s, and the result depends on the undefined value that it gets", found->message);
}

/* ---- An output that was never written ---- */

typedef struct {
  char array[WC_NAME_SIZE];
  const char *poison; /* the name of its poison's draw */
  bool compared;      /* the pair has found element `from` wrong */
  uint64_t from;
} suspect;

static wc_case with_ones(const wc_failure *failure) {
  const wc_record *record = &failure->record;
  wc_case c = wc_case_copy(&failure->c);
  for (wc_data *data = c.data; data < c.data + c.data_count; data++)
    for (uint64_t i = 0; i < data->n; i++)
      wc_set_element(data->type, data->values, i, (wc_scalar){wc_whole_bits(data->type, 1)});
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->kind == WC_DRAW_SCALAR || draw->role == WC_ROLE_PATTERN)
      wc_case_set(&c, draw->name, draw->role == WC_ROLE_PATTERN ? "ones" : "1");
  return c;
}

static const wc_outcome *survey(const wc_experiment *e, const suspect *s, wc_case c,
                                const char *poison) {
  wc_case_set(&c, s->poison, poison);
  wc_case_set(&c, WC_PROBE_SURVEY, s->array);
  wc_case_set_number(&c, WC_PROBE_SURVEY_FROM, s->from);
  return wc_experiment_run(e, &c);
}

static bool keeps_poison_at(const wc_outcome *outcome, uint64_t index) {
  return outcome->survey.count > 0 && outcome->survey.first == index;
}

/* A kernel that adds to its output also leaves it as it was, when it adds zero. On other inputs it
 * changes the element, and is right only if that started as zero. */
static bool accumulates(const wc_experiment *e, suspect s, uint64_t index) {
  s.from = index;
  const wc_outcome *clean = survey(e, &s, with_ones(e->failure), "0x00");
  return clean->verdict == WC_PASSED && clean->survey.surveyed && !keeps_poison_at(clean, index) &&
         survey(e, &s, with_ones(e->failure), "0xff")->verdict != WC_PASSED;
}

/* An element was never written if it keeps each of several poisons. It explains the failure if the
 * verdict changes with the poison too, since a pair may leave parts of an output unjudged. */
static bool blame_if_unwritten(const wc_experiment *e, const suspect *s) {
  static const char *const other_poisons[] = {"0x7f", "0x80"};
  wc_failure *failure = e->failure;
  const wc_outcome first = *survey(e, s, wc_case_copy(&failure->c), "0xff");
  const uint64_t index = s->compared ? s->from : first.survey.first;
  bool unwritten = keeps_poison_at(&first, index), matters = false;
  bool whole = first.survey.whole && first.survey.count == first.survey.surveyed;
  for (size_t i = 0; unwritten && i < WC_COUNT(other_poisons); i++) {
    const wc_outcome *other = survey(e, s, wc_case_copy(&failure->c), other_poisons[i]);
    unwritten = keeps_poison_at(other, index);
    whole &= other->survey.count == first.survey.count;
    matters |= wc_results_differ(&first, other);
  }
  if (!unwritten || !matters || accumulates(e, *s, index))
    return false;
  wc_explanation *explanation = &failure->explanation;
  memcpy(explanation->unwritten, s->array, sizeof s->array);
  snprintf(explanation->text, sizeof explanation->text,
           "%s%s was never written: it keeps whatever it held before the call", s->array,
           whole ? "" : wc_shape_subscripts(&first.survey.shape, index).text);
  return true;
}

static void find_unwritten_output(const wc_experiment *e) {
  const wc_record *record = &e->failure->record;
  const wc_outcome *outcome = &e->failure->outcome;
  const wc_diff *diff = &outcome->diff;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++) {
    suspect s = {.poison = draw->name, .compared = diff->count && !outcome->message[0]};
    if (!wc_poisoned_output(draw, s.array) || (diff->count && strcmp(diff->array, s.array) != 0))
      continue;
    s.from = s.compared ? diff->items[0].index : 0;
    if (blame_if_unwritten(e, &s))
      return;
  }
}

void wc_explain(wc_failure *failure, wc_worker *worker) {
  const wc_experiment e = {failure, worker, wc_now() + explaining_seconds};
  const wc_fault_kind symptom = failure->outcome.kind;
  const uint64_t runs = failure->runs;
  const bool steady = failure->seen > 0 && failure->seen == failure->tries;
  failure->explanation = (wc_explanation){0};
  wc_name_cause(failure);
  if (steady && worker->plan->backend == WC_BACKEND_EMU &&
      (symptom == WC_FAULT_WRONG_RESULT || symptom == WC_FAULT_OUT_OF_BOUNDS))
    find_absent_lane(&e);
  /* Work on the wrong stream does write its output, but before the poison is put there. */
  if (steady && symptom == WC_FAULT_WRONG_RESULT && failure->kind != WC_FAULT_WRONG_STREAM &&
      !failure->explanation.text[0])
    find_unwritten_output(&e);
  if (failure->seen > 0)
    wc_try_remedies(&e);
  wc_worker_refresh(worker);
  failure->runs = runs;
  wc_name_cause(failure);
}
