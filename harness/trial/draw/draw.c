#include "trial/draw/draw.h"

#include "base/mix.h"
#include "base/scalar.h"
#include "case/range.h"
#include "trial/draw/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t wc_case_seed(const wc_setup *setup, uint64_t index, uint64_t attempt) {
  uint64_t seed = wc_mix(setup->plan->seed);
  for (const char *letter = setup->entry->name; *letter; letter++)
    seed = wc_mix(seed ^ (uint8_t)*letter);
  return wc_mix(wc_mix(seed ^ index) ^ attempt);
}

void wc_draw_open(wc_test *t) {
  t->draw = wc_alloc(t, 1, sizeof *t->draw);
  t->draw->random = wc_case_seed(t->setup, t->index, t->attempt);
  t->draw->first_attempt = t->attempt == 0 && t->setup->mode.source == WC_SOURCE_RANDOM;
  t->draw->all_aligned = wc_one_in(t, 3);
}

void wc_draw_open_chunk(wc_test *chunk, const wc_test *whole) {
  chunk->draw = wc_alloc(chunk, 1, sizeof *chunk->draw);
  chunk->draw->calls = whole->draw->calls;
}

uint64_t wc_random(wc_test *t) { return wc_mix(t->draw->random += UINT64_C(0x9E3779B97F4A7C15)); }

uint64_t wc_scramble(uint64_t x) { return wc_mix(x); }

uint64_t wc_random_between(wc_test *t, uint64_t least, uint64_t most) {
  const uint64_t span = most - least + 1, random = wc_random(t);
  return span ? least + random % span : random;
}

bool wc_one_in(wc_test *t, uint64_t count) { return count && wc_random(t) % count == 0; }

wc_draw_name wc_field(wc_test *t, const char *owner, const char *field) {
  wc_draw_name name;
  if (strlen(owner) + 1 + strlen(field) >= sizeof name.text)
    wc_end(t, WC_PAIR_ERROR, "the name \"%s\" is too long", owner);
  stpcpy(stpcpy(stpcpy(name.text, owner), "."), field);
  return name;
}

static wc_draw_name with_step(wc_test *t, const char *name, bool stepped) {
  wc_draw_name full;
  char *end = full.text;
  if (stepped)
    end += sprintf(end, "%u:", t->draw->step);
  if (strlen(name) >= (size_t)(full.text + sizeof full.text - end) || strchr(name, ':'))
    wc_end(t, WC_PAIR_ERROR, "the name \"%s\" is too long, or has a colon", name);
  stpcpy(end, name);
  return full;
}

wc_draw_name wc_in_step(wc_test *t, const char *name) {
  return with_step(t, name, wc_is_in_step(t));
}

static wc_draw_name full_name(wc_test *t, const char *name, wc_role role) {
  return with_step(t, name, wc_roles[role].per_step && wc_is_in_step(t));
}

/* The draw of the context that an earlier call has made under this name, or NULL. */
static const wc_draw *earlier_draw(const wc_test *t, const char *name, wc_role role) {
  return wc_roles[role].is_context && t->draw->calls > 0
             ? wc_record_find(&t->setup->shared_state->record, name)
             : NULL;
}

/* The text that the overrides give a draw, or NULL. A short name is the fallback for longer ones:
 * "pattern" sets every "ARRAY.pattern", and "n" every "STEP:n". */
static const char *override_of(const wc_test *t, const char *name) {
  const wc_case *c = t->setup->overrides;
  if (c->setting_count == 0)
    return NULL;
  const char *text = wc_case_setting(c, name), *dot = strrchr(name, '.');
  if (!text && wc_without_step(name) != name)
    text = wc_case_setting(c, wc_without_step(name));
  return text || !dot ? text : wc_case_setting(c, dot + 1);
}

static wc_draw *record(wc_test *t, const char *name, wc_draw_kind kind, wc_role role,
                       uint64_t value) {
  wc_record *all = &t->setup->shared_state->record;
  if (t->in_chunk)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is drawn inside a chunk", name);
  if (all->draw_count == WC_MAX_DRAWS || strlen(name) >= WC_NAME_SIZE)
    wc_end(t, WC_PAIR_ERROR, "\"%s\": a case has at most %d draws, with names under %d bytes", name,
           WC_MAX_DRAWS, WC_NAME_SIZE);
  if (wc_record_find(all, name))
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is drawn twice", name);
  wc_draw *draw = &all->draws[all->draw_count];
  *draw = (wc_draw){.kind = kind, .role = role, .value = value};
  stpcpy(draw->name, name);
  all->draw_count++;
  return draw;
}

static void check_number(wc_test *t, const char *name, const char *text, wc_number_status status) {
  if (status != WC_NUMBER_OK)
    wc_reject(t, "%s=%s: \"%s\" %s", name, text, text, wc_number_problem(status));
}

/* The member of a setting's list or range that takes the place of `value`. */
static uint64_t member_for(wc_test *t, const char *name, const char *text, uint64_t least,
                           uint64_t most, uint64_t value) {
  wc_range range;
  wc_error error;
  if (!wc_range_parse(text, (wc_interval){least, most, 1}, (wc_variables){0}, &range, &error))
    wc_reject(t, "%s=%s: %.400s", name, text, error.text);
  if (range.count == 0)
    wc_reject(t, "%s=%s is an empty range", name, text);
  wc_range_clip(&range, least, most);
  if (range.count == 0) /* the limits may depend on other draws */
    wc_skip(t, "%s=%s is outside %" PRIu64 " to %" PRIu64, name, text, least, most);
  if (t->setup->mode.source != WC_SOURCE_RANDOM || wc_range_contains(&range, value))
    return (uint64_t)wc_range_floor(&range, value);
  return wc_range_pick(&range, value, t->draw->first_attempt ? t->index : UINT64_MAX, wc_random(t));
}

uint64_t wc_resolve_number(wc_test *t, const char *name, wc_draw_kind kind, wc_role role,
                           uint64_t least, uint64_t most, uint64_t drawn) {
  const wc_draw_name full = full_name(t, name, role);
  const wc_draw *earlier = earlier_draw(t, name = full.text, role);
  if (earlier)
    return earlier->value;
  if (least > most)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" has the empty range %" PRIu64 " to %" PRIu64, name, least,
           most);
  uint64_t value = t->setup->mode.source == WC_SOURCE_RANDOM ? drawn : least;
  if (t->setup->choices)
    value = wc_choose_number(t, kind, role, least, most);
  const char *text = override_of(t, name);
  if (text && !wc_is_range_text(text)) {
    check_number(t, name, text, wc_count_parse(text, &value));
    if ((value < least || value > most) && t->setup->mode.source != WC_SOURCE_CLAMPED)
      wc_reject(t,
                "%s=%s is outside %" PRIu64 " to %" PRIu64 ", the range that the call and the "
                "traits allow",
                name, text, least, most);
  }
  if (t->setup->mode.source == WC_SOURCE_CLAMPED) /* shrinking keeps within the campaign's range */
    text = wc_case_setting(&t->setup->plan->settings, wc_without_step(name));
  if (text && wc_is_range_text(text))
    value = member_for(t, name, text, least, most, value);
  value = wc_min(wc_max(value, least), most);
  record(t, name, kind, role, value)->least = least;
  return value;
}

typedef struct {
  const char *text;
  size_t length;
  uint64_t weight;
} label;

static bool next_label(const char **labels, label *out) {
  const char *at = *labels;
  while (*at == ' ')
    at++;
  *out = (label){.text = at, .weight = 1};
  while (*at && *at != ' ' && *at != ':')
    at++;
  out->length = (size_t)(at - out->text);
  if (*at == ':')
    for (out->weight = 0, at++; *at >= '0' && *at <= '9'; at++)
      out->weight = 10 * out->weight + (uint64_t)(*at - '0');
  *labels = at;
  return out->length > 0;
}

static uint64_t total_weight(const char *labels) {
  uint64_t total = 0;
  for (label one; next_label(&labels, &one);)
    total += one.weight;
  return total;
}

static uint32_t label_at_weight(const char *labels, uint64_t rest) {
  uint32_t index = 0;
  for (label one; next_label(&labels, &one) && rest >= one.weight; rest -= one.weight)
    index++;
  return index;
}

uint32_t wc_random_label(wc_test *t, const char *labels) {
  const uint64_t total = total_weight(labels);
  return label_at_weight(labels, total ? wc_random(t) % total : 0);
}

/* An override may name a label by its index, "#2" for the third, as the shrinker does. */
uint32_t wc_resolve_label(wc_test *t, const char *name, wc_role role, const char *labels,
                          uint32_t drawn) {
  const wc_draw_name full = full_name(t, name, role);
  const wc_draw *earlier = earlier_draw(t, name = full.text, role);
  if (earlier)
    return (uint32_t)earlier->value;
  const char *text = override_of(t, name);
  uint64_t wanted = t->setup->mode.source == WC_SOURCE_RANDOM ? drawn : 0;
  if (t->setup->choices)
    wanted = label_at_weight(labels, wc_choose_weight(t, role, total_weight(labels)));
  if (text && *text == '#') {
    check_number(t, name, text, wc_count_parse(text + 1, &wanted));
    text = NULL;
  }
  label one;
  uint32_t index = 0;
  for (const char *at = labels; next_label(&at, &one); index++)
    if (text ? strncmp(text, one.text, one.length) == 0 && !text[one.length] : index == wanted) {
      wc_draw *draw = record(t, name, WC_DRAW_CHOICE, role, index);
      if (one.length >= sizeof draw->label)
        wc_end(t, WC_PAIR_ERROR, "a label of \"%s\" is over %zu bytes", name,
               sizeof draw->label - 1);
      memcpy(draw->label, one.text, one.length);
      for (draw->label_count = index + 1; next_label(&at, &one);)
        draw->label_count++;
      return index;
    }
  char *known = wc_alloc(t, strlen(labels) + 2, 1);
  for (char *end = known; next_label(&labels, &one);)
    end = mempcpy(stpcpy(end, " "), one.text, one.length);
  wc_reject(t, "%s=%s is none of:%s", name, text ? text : "", known);
}

bool wc_resolve_flag(wc_test *t, const char *name, wc_role role, bool drawn) {
  return wc_resolve_label(t, name, role, "no yes", drawn) != 0;
}

wc_scalar wc_resolve_scalar(wc_test *t, const char *name, wc_type type, wc_scalar drawn) {
  const wc_draw_name full = wc_in_step(t, name);
  name = full.text;
  wc_scalar value =
      t->setup->mode.source == WC_SOURCE_RANDOM || t->setup->choices ? drawn : (wc_scalar){0};
  const char *text = override_of(t, name);
  if (text)
    check_number(t, name, text, wc_scalar_parse(type, text, &value));
  record(t, name, WC_DRAW_SCALAR, WC_ROLE_OWN, value.bits)->type = type;
  return value;
}

uint8_t wc_draw_poison(wc_test *t, const char *owner) {
  /* Memory full of one of these reads as a small flag or count, -1, NaN, or a huge or tiny float.
   */
  static const char labels[] = "0x00:1 0xff:4 0x01:2 0xa5:3 0x7f:2 0x02:1 0x80:1 0x55:1";
  static const uint8_t bytes[] = {0x00, 0xff, 0x01, 0xa5, 0x7f, 0x02, 0x80, 0x55};
  const uint32_t drawn = wc_random_label(t, labels);
  return bytes[wc_resolve_label(t, wc_field(t, owner, "poison").text, WC_ROLE_POISON, labels,
                                drawn + (t->draw->fixed_size_case && drawn == 0))];
}

uint64_t wc_integer(wc_test *t, const char *name, uint64_t least, uint64_t most) {
  return wc_resolve_number(t, name, WC_DRAW_INTEGER, WC_ROLE_OWN, least, most,
                           wc_random_between(t, least, most));
}

/* Avoids the options that the subject has declined. A probe tries only a few sizes, and others may
 * be accepted, so some later cases still get any option. The early ones have the fixed sizes,
 * which a skip would lose. */
static uint32_t random_accepted_label(wc_test *t, const char *name, const char *labels) {
  enum { FIRST_UNGUIDED = 256, UNGUIDED_ONE_IN = 17, MOST_TRIES = 4096 };
  const wc_setup *setup = t->setup;
  uint32_t drawn = wc_random_label(t, labels);
  if (!setup->entry->options.count || setup->mode.source != WC_SOURCE_RANDOM ||
      (t->attempt == 0 && t->index % UNGUIDED_ONE_IN == 0 && t->index >= FIRST_UNGUIDED &&
       !t->draw->reach))
    return drawn;
  for (uint32_t i = 0;
       i < MOST_TRIES &&
       !wc_options_allow(&setup->entry->options, &setup->shared_state->record, name, drawn);
       i++)
    drawn = wc_random_label(t, labels);
  return drawn;
}

uint32_t wc_choice(wc_test *t, const char *name, const char *labels) {
  return wc_resolve_label(t, name, WC_ROLE_OWN, labels, random_accepted_label(t, name, labels));
}

bool wc_chance(wc_test *t, const char *name, uint32_t one_in) {
  /* The weights are for a fuzzer, which picks a label by them and ignores `drawn`. */
  const char *labels = one_in == 0 ? "no yes:0" : (one_in == 1 ? "no:0 yes" : "no:3 yes");
  return wc_resolve_label(t, name, WC_ROLE_OWN, labels, wc_one_in(t, one_in)) != 0;
}

bool wc_setting_real(wc_test *t, const char *name, double least, double most, double *value) {
  const wc_draw_name full = wc_in_step(t, name);
  if (!override_of(t, full.text))
    return false;
  *value = wc_resolve_scalar(t, name, WC_F64, (wc_scalar){0}).f64;
  if (!(*value >= least && *value <= most))
    wc_reject(t, "%s=%g is outside %g to %g", name, *value, least, most);
  return true;
}
