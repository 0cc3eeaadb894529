#include "model/judge.h"

#include "base/mix.h"
#include "model/tolerance.h"
#include "trial/judge/tolerance.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A float that is outside its bound so far. Each probe can only widen that. */
typedef struct {
  uint64_t index;
  double expected, got;
  double first_bound, change, absolute;
} suspect;

typedef struct {
  const wc_model_case *c;
  wc_tolerance tolerance;
  wc_type types[WC_MAX_PARAMETERS]; /* the reference's */
  const void *expected[WC_MAX_PARAMETERS];
  wc_reference_run second; /* the model's run on another poison */
  suspect *suspects[WC_MAX_PARAMETERS];
  uint64_t counts[WC_MAX_PARAMETERS]; /* of suspects, or for integers of differences */
} judgement;

static double real_at(wc_type type, const void *values, uint64_t i) {
  return wc_to_real(type, wc_element(type, values, i));
}

/* The model's type may be too narrow for the poison that the subject's output still holds. */
static bool is_left_by_both(const judgement *j, size_t index, const void *expected, uint64_t i) {
  const wc_array *array = j->c->arrays[index];
  const wc_scalar start = wc_element(array->type, j->c->before[index], i);
  return wc_element(array->type, j->c->after[index], i).bits == start.bits &&
         wc_element(j->types[index], expected, i).bits ==
             wc_convert(array->type, j->types[index], start).bits;
}

/* Counts the elements that are outside their first bound, and lists them if `list` is not NULL. */
static uint64_t find_suspects(const judgement *j, size_t index, const void *expected,
                              suspect *list) {
  const wc_array *array = j->c->arrays[index];
  const void *got = j->c->after[index];
  const bool same_type = array->type == j->types[index];
  if (array->n == 0 || (same_type && !memcmp(expected, got, array->n * wc_type_size(array->type))))
    return 0;
  if (!wc_type_is_float(array->type))
    return 1;
  uint64_t count = 0;
  for (uint64_t i = 0; i < array->n; i++) {
    suspect s = {.index = i,
                 .expected = real_at(j->types[index], expected, i),
                 .got = real_at(array->type, got, i)};
    s.first_bound = wc_first_bound(j->c, &j->tolerance, array->type, s.expected);
    if (wc_is_close(array->type, s.expected, s.first_bound, s.got) ||
        is_left_by_both(j, index, expected, i))
      continue;
    if (list)
      list[count] = s;
    count++;
  }
  return count;
}

static double bound_of(const suspect *s) { return s->first_bound + 2 * s->change + s->absolute; }

/* True if the element is right after all. That includes one on the edge of a NaN or an infinity,
 * such as 0/0, if the probe takes the model to the side that the subject is on. */
static bool is_excused(const judgement *j, wc_type type, suspect *s, double probed, double cap) {
  if (cap > 0 && isfinite(probed))
    s->absolute = fmax(s->absolute, wc_absolute_bound(&j->tolerance, type, probed, cap));
  else if (cap == 0 && isfinite(probed) && isfinite(s->expected))
    s->change = fmax(s->change, fabs(probed - s->expected));
  else if (cap == 0 && (isfinite(probed) ? isfinite(s->got) : wc_is_close(type, probed, 0, s->got)))
    return true;
  return wc_is_close(type, s->expected, bound_of(s), s->got);
}

/* Returns whether any suspect is left. */
static bool run_probe(judgement *j, uint32_t probe) {
  wc_reference_run run;
  wc_prepare_reference(j->c, false, &run);
  const double cap = wc_apply_probe(j->c, &j->tolerance, probe, &run);
  wc_run_reference(j->c, &run);
  bool any = false;
  for (size_t i = 0; i < j->c->model->count; i++) {
    uint64_t left = 0;
    if (!j->suspects[i])
      continue;
    for (suspect *s = j->suspects[i]; s < j->suspects[i] + j->counts[i]; s++)
      if (!is_excused(j, j->c->arrays[i]->type, s,
                      real_at(j->types[i], run.arguments[i].data, s->index), cap))
        j->suspects[i][left++] = *s;
    j->counts[i] = left;
    any |= left > 0;
  }
  return any;
}

/* Says what else than a fault of the subject could explain the first difference. */
static void add_hint(const judgement *j, size_t index) {
  enum { LONGEST_FLOAT_SUM = 1 << 22 };
  const wc_model_case *c = j->c;
  const wc_array *array = c->arrays[index];
  wc_outcome *outcome = c->t->outcome;
  const wc_difference *first = &outcome->diff.items[0];
  const void *second = j->second.arguments[index].data;
  const double error =
      fabs(wc_to_real(array->type, first->got) - wc_to_real(array->type, first->expected));
  bool has_halves = false;
  for (size_t i = 0; i < c->model->count; i++)
    has_halves |= wc_type_is_float(c->arguments[i].type) && wc_type_size(c->arguments[i].type) == 2;
  const char *hint = "";
  if (second && wc_element(j->types[index], second, first->index).bits !=
                    wc_element(j->types[index], j->expected[index], first->index).bits)
    hint = "the model leaves this element as it was, so the kernel must too";
  else if (!j->suspects[index] || !isfinite(error) || c->model->fixed_tolerance)
    return;
  else if (has_halves && c->model->precision == WC_PRECISION_USUAL && error < 64 * first->tolerance)
    hint = "the bound is for arithmetic in f32; precision=f16 or bf16 allows products in halves";
  else if (j->tolerance.terms > LONGEST_FLOAT_SUM)
    hint = "a model that adds this many numbers needs a double for their sum";
  snprintf(outcome->message, sizeof outcome->message, "%s", hint);
}

static void report(const judgement *j, size_t index) {
  const wc_array *array = j->c->arrays[index];
  const void *got = j->c->after[index];
  for (uint64_t k = 0; j->suspects[index] && k < j->counts[index]; k++) {
    const suspect *s = &j->suspects[index][k];
    wc_differs(j->c->t, array, s->index, wc_from_real(array->type, s->expected),
               wc_element(array->type, got, s->index), isfinite(s->expected) ? bound_of(s) : 0);
  }
  for (uint64_t i = 0; !j->suspects[index] && i < array->n; i++) {
    const wc_scalar expected = wc_element(array->type, j->expected[index], i);
    if (expected.bits != wc_element(array->type, got, i).bits)
      wc_differs(j->c->t, array, i, expected, wc_element(array->type, got, i), 0);
  }
  add_hint(j, index);
}

/* Keeps the first run's results, and lists the floats that are in doubt. True if there are any. */
static bool keep_results(judgement *j, const wc_reference_run *run) {
  bool any = false;
  for (size_t i = 0; i < j->c->model->count; i++) {
    const wc_array *array = j->c->arrays[i];
    if (!wc_is_compared(&j->c->model->parameters[i]))
      continue;
    const size_t size = wc_type_size(j->types[i]);
    j->expected[i] =
        memcpy(wc_alloc(j->c->t, array->n, size), run->arguments[i].data, array->n * size);
    if (j->counts[i] && wc_type_is_float(array->type)) {
      j->suspects[i] = wc_alloc(j->c->t, j->counts[i], sizeof(suspect));
      any = find_suspects(j, i, j->expected[i], j->suspects[i]) > 0;
    }
  }
  return any;
}

static size_t first_wrong(const judgement *j) {
  size_t index = 0;
  while (index < j->c->model->count && j->counts[index] == 0)
    index++;
  return index;
}

void wc_judge_outputs(const wc_model_case *c) {
  judgement j = {.c = c, .tolerance = wc_tolerance_of(c)};
  const bool at_start = c->t->index % 8 == 7;
  wc_reference_run run;
  wc_prepare_reference(c, at_start, &run);
  wc_run_reference(c, &run);
  for (size_t i = 0; i < c->model->count; i++) {
    j.types[i] = run.arguments[i].type;
    if (wc_is_compared(&c->model->parameters[i]))
      j.counts[i] = find_suspects(&j, i, run.arguments[i].data, NULL);
  }
  /* Where the model reads an output's poison, a wrong kernel may agree with it. Every shard
   * gets some of the cases that check for that. */
  const bool checks_model = c->model->callbacks.may_read_outputs && wc_mix(c->t->index) % 4 == 0;
  if (first_wrong(&j) == c->model->count && !checks_model)
    return;
  bool in_doubt = keep_results(&j, &run) && !c->model->fixed_tolerance;
  for (uint32_t probe = 0; in_doubt && probe < WC_PROBES; probe++)
    in_doubt = run_probe(&j, probe);
  const size_t wrong = first_wrong(&j);
  if (wrong < c->model->count || checks_model)
    wc_check_reference(c, !at_start, wrong == c->model->count, j.expected, &j.second);
  if (wrong < c->model->count)
    report(&j, wrong);
}
