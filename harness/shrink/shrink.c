/* The passes over a case's draws, and the order of all passes. A failing run may cost a new process
 * while a passing one costs little, so each pass tries the smallest candidates first. */
#include "shrink/shrink.h"

#include "base/mix.h"
#include "case/bits.h"
#include "shrink/shrink_data.h"
#include "shrink/shrink_floats.h"
#include "shrink/shrink_steps.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 4, EXHAUSTIVE_SIZE = 64, OTHER_SCHEDULES = 48, CONFIRMING_RUNS = 8 };

static void set_draw(wc_case *c, wc_draw draw, uint64_t value) {
  draw.value = value;
  snprintf(draw.label, sizeof draw.label, "#%u", (unsigned)value);
  const wc_setting setting = wc_draw_setting(&draw);
  wc_case_set(c, setting.name, setting.text);
}

/* The present data may hide the fault in a smaller case, so this also tries all ones and uniformly
 * random values. */
static bool try_with_other_data(wc_shrinker *s, wc_case *candidate) {
  static const wc_pattern patterns[] = {WC_PATTERN_ONES, WC_PATTERN_UNIFORM};
  const wc_record *record = &s->failure->record;
  wc_case same = wc_case_copy(candidate);
  bool fails = wc_shrink_try(s, &same);
  for (size_t p = 0; !fails && p < WC_COUNT(patterns); p++) {
    wc_case other = wc_case_copy(candidate);
    bool differs = false;
    for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
      if (draw->role == WC_ROLE_PATTERN) {
        differs |= draw->value != patterns[p];
        set_draw(&other, *draw, patterns[p]);
      }
    fails = differs && wc_shrink_try(s, &other);
    wc_case_free(&other);
  }
  wc_case_free(candidate);
  return fails;
}

/* Dropping a part of the context, such as an earlier call, also changes the order of threads that a
 * schedule gives, and so may hide a race. Before the failure is blamed on that part, other
 * schedules get their chance to fail without it. */
static bool try_other_schedules(wc_shrinker *s, const wc_draw *draw, uint64_t value) {
  const wc_draw *schedule = wc_record_find(&s->failure->record, "schedule");
  if (!wc_roles[draw->role].mimics_race || value != draw->least || !schedule || !schedule->value)
    return false;
  for (uint64_t other = 1; other <= OTHER_SCHEDULES && wc_shrink_may_go_on(s); other++) {
    wc_case candidate = wc_case_copy(&s->failure->c);
    set_draw(&candidate, *draw, value);
    set_draw(&candidate, *schedule, other);
    if (wc_shrink_try(s, &candidate))
      return true;
  }
  return false;
}

/* Updates `draw` if the case fails with that value. */
static bool try_value(wc_shrinker *s, wc_draw *draw, uint64_t value) {
  if (value == draw->value || !wc_shrink_may_go_on(s))
    return false;
  wc_case candidate = wc_case_copy(&s->failure->c);
  set_draw(&candidate, *draw, value);
  const bool hidden_by_data = draw->kind == WC_DRAW_SIZE || wc_roles[draw->role].is_context;
  if (!(hidden_by_data ? try_with_other_data(s, &candidate) : wc_shrink_try(s, &candidate)) &&
      !try_other_schedules(s, draw, value))
    return false;
  draw->value = value;
  return true;
}

static bool try_lower(wc_shrinker *s, wc_draw *draw, uint64_t value) {
  return value >= draw->least && value < draw->value && try_value(s, draw, value);
}

/* Finds the least size of a fault that shows from some size on. */
static void bisect(wc_shrinker *s, wc_draw *draw, uint64_t passing) {
  if (!try_lower(s, draw, draw->value - 1) && !try_lower(s, draw, draw->value - 2))
    return;
  while (draw->value > passing + 1 && wc_shrink_may_go_on(s)) {
    const uint64_t middle = passing + (draw->value - passing) / 2;
    if (!try_lower(s, draw, middle))
      passing = middle;
  }
}

/* Divides out factors, for a fault that shows at multiples of a tile, or at one less or more. */
static void divide(wc_shrinker *s, wc_draw *draw) {
  for (uint64_t step = 0; step < 3; step++) {
    uint64_t rest = draw->value + 1 - step;
    for (uint64_t factor = 2; factor <= rest && factor < 4096 && rest < UINT64_MAX; factor++) {
      while ((draw->value + 1 - step) % factor == 0 && rest % factor == 0 &&
             try_lower(s, draw, (draw->value + 1 - step) / factor + step - 1))
        rest /= factor;
      while (rest % factor == 0)
        rest /= factor;
    }
  }
}

static void shrink_size(wc_shrinker *s, wc_draw draw) {
  uint64_t passing = draw.least;
  bool found = try_lower(s, &draw, draw.least);
  for (uint64_t power = 2; !found && power && power <= draw.value; power *= 2)
    for (uint64_t size = power - (power != 4); !found && size <= power + 1; size++) {
      found = try_lower(s, &draw, size);
      passing = size < draw.value ? wc_max(size, passing) : passing;
    }
  if (passing + 1 >= draw.value) /* a size just below the failing one passes */
    passing = wc_max(draw.least, draw.value / 2);
  bisect(s, &draw, passing);
  divide(s, &draw);
  const bool cheap = s->repeats == 1 && !s->fresh && s->failure->before_count == 0;
  for (uint64_t size = 6; cheap && draw.value <= EXHAUSTIVE_SIZE && size < draw.value; size++)
    try_lower(s, &draw, size);
}

static void shrink_draw(wc_shrinker *s, wc_draw draw) {
  if (draw.kind == WC_DRAW_SIZE)
    shrink_size(s, draw);
  else if (draw.kind == WC_DRAW_SCALAR) {
    const uint64_t one = wc_whole_bits(draw.type, 1);
    if (draw.value && !try_value(s, &draw, 0) && draw.value != one && !try_value(s, &draw, one) &&
        wc_type_is_float(draw.type))
      try_value(s, &draw, one | wc_sign_bit(draw.type));
  } else if (draw.role == WC_ROLE_STREAM) /* on an idle stream the fault shows only by luck */
    try_lower(s, &draw, draw.least);
  else if (!try_lower(s, &draw, draw.least) && !try_lower(s, &draw, draw.least + 1) &&
           draw.role == WC_ROLE_OWN) {
    if (draw.kind == WC_DRAW_INTEGER)
      bisect(s, &draw, draw.least);
    for (uint64_t label = 2; draw.kind == WC_DRAW_CHOICE && label < draw.value; label++)
      try_lower(s, &draw, label);
  }
}

static bool is_context(const wc_draw *draw) { return wc_roles[draw->role].is_context; }
static bool is_size(const wc_draw *draw) { return draw->kind == WC_DRAW_SIZE; }
static bool is_value(const wc_draw *draw) { return !is_context(draw) && !is_size(draw); }

/* The record changes with each case adopted, so it is read anew at every step. */
static void shrink_each(wc_shrinker *s, bool (*chosen)(const wc_draw *)) {
  const wc_record *record = &s->failure->record;
  for (uint32_t i = 0; i < record->draw_count; i++)
    if (chosen(&record->draws[i]) && record->draws[i].value != record->draws[i].least)
      shrink_draw(s, record->draws[i]);
}

/* Drops the whole context at once, except for the draws of the role `spared`. Returns whether the
 * case still fails. */
static bool drop_context(wc_shrinker *s, wc_role spared) {
  const wc_record *record = &s->failure->record;
  wc_case candidate = wc_case_copy(&s->failure->c);
  bool dropped = false, spares = spared == WC_ROLE_OWN;
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (is_context(draw) && draw->value != draw->least) {
      spares |= draw->role == spared;
      dropped |= draw->role != spared;
      if (draw->role != spared)
        set_draw(&candidate, *draw, draw->least);
    }
  const bool fails = spares && (!dropped || try_with_other_data(s, &candidate));
  wc_case_free(&candidate);
  return fails;
}

static void shrink_context(wc_shrinker *s) {
  /* If either of two parts is enough for the failure, the more ordinary one is kept. */
  bool done = drop_context(s, WC_ROLE_OWN);
  for (uint32_t rank = WC_CONTEXT_ROLES; !done && rank-- > 0;)
    done = drop_context(s, wc_context_roles[rank]);
  shrink_each(s, is_context);
  s->failure->context_is_least |= wc_shrink_may_go_on(s);
}

/* Shrinking a failure that comes and goes may lose it or run out of time, so first of all this
 * finds out which of the conditions that could explain it are needed. */
static void find_needed_roles(wc_shrinker *s) {
  const wc_record *record = &s->failure->record;
  for (uint32_t i = 0; i < record->draw_count; i++) {
    wc_draw draw = record->draws[i];
    if (wc_roles[draw.role].explains_flaky && draw.value != draw.least &&
        !try_lower(s, &draw, draw.least) && wc_shrink_may_go_on(s))
      s->failure->needed_roles |= UINT32_C(1) << draw.role;
  }
}

static void until_stable(wc_shrinker *s, void (*round)(wc_shrinker *)) {
  for (uint32_t i = 0; i < ROUNDS; i++) {
    const uint64_t before = s->adopted;
    round(s);
    if (s->adopted == before)
      break;
  }
}

static void draws_round(wc_shrinker *s) {
  wc_shrink_steps(s);
  shrink_context(s);
  shrink_each(s, is_size);
  shrink_each(s, is_value);
}

static void data_round(wc_shrinker *s) {
  wc_shrink_steps(s);
  wc_shrink_data(s);
  wc_shrink_keys(s);
  shrink_each(s, is_value);
  shrink_each(s, is_context);
}

static bool names_a_cause(const wc_draw *draw) { return wc_roles[draw->role].names_cause; }

/* On a GPU a race may have passed by luck whenever a condition was dropped, and would then be named
 * after that condition. */
static void confirm_context(wc_shrinker *s) {
  const uint32_t repeats = s->repeats;
  s->repeats = (uint32_t)wc_max(repeats, CONFIRMING_RUNS);
  shrink_each(s, names_a_cause);
  s->repeats = repeats;
}

void wc_shrink(wc_shrinker *s) {
  const wc_record *record = &s->failure->record;
  if (s->repeats > 1)
    find_needed_roles(s);
  if (record->size > 1U << 14) /* first, or all later runs would be slow */
    shrink_each(s, is_size);
  until_stable(s, draws_round);
  wc_case frozen = wc_case_copy(&s->failure->c);
  wc_case_freeze(&frozen, record);
  if (!wc_shrink_try(s, &frozen))
    return;
  /* The arrays' values are now stored, so a size that only served to generate them can go. */
  for (uint32_t i = 0; i < record->draw_count; i++) {
    wc_draw draw = record->draws[i];
    if (is_size(&draw))
      try_lower(s, &draw, draw.least);
  }
  until_stable(s, data_round);
  s->failure->data_is_least = wc_shrink_may_go_on(s);
  if (s->worker->plan->backend == WC_BACKEND_GPU && !s->failure->outcome.fatal)
    confirm_context(s);
  wc_shrink_floats(s);
}
