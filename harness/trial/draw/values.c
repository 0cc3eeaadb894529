#include "trial/draw/values.h"

#include "base/scalar.h"
#include "case/fit.h"
#include "trial/draw/state.h"

#include <inttypes.h>
#include <string.h>

#define PATTERN_LABEL(id, name, weight) name ":" #weight " "
static const char pattern_labels[] = WC_PATTERNS(PATTERN_LABEL);

static wc_recipe plain_recipe(const wc_test *t, wc_type type, uint64_t n, const wc_domain *domain) {
  const wc_traits *traits = &t->setup->entry->traits;
  wc_recipe recipe = {.type = type, .pattern = WC_PATTERN_UNIFORM, .n = n};
  if (domain)
    recipe.domain = *domain;
  recipe.domain.no_nan |= traits->no_nan;
  recipe.domain.no_inf |= traits->no_inf;
  recipe.domain.no_subnormal |= traits->no_subnormal;
  return recipe;
}

static uint32_t random_pattern(wc_test *t, const wc_domain *domain) {
  static const wc_pattern hard_to_rank[] = {
      WC_PATTERN_ASCENDING,     WC_PATTERN_DESCENDING, WC_PATTERN_ASCENDING, WC_PATTERN_DESCENDING,
      WC_PATTERN_CLUSTER,       WC_PATTERN_CLUSTER,    WC_PATTERN_PERIODIC,  WC_PATTERN_FEW,
      WC_PATTERN_BUCKET_KILLER, WC_PATTERN_MOSTLY_NAN, WC_PATTERN_NEGATED};
  if (domain->ranked && wc_one_in(t, 2))
    return hard_to_rank[wc_random_between(t, 0, WC_COUNT(hard_to_rank) - 1)];
  return wc_random_label(t, pattern_labels);
}

static uint64_t draw_seed(wc_test *t, const char *name) {
  return wc_resolve_number(t, wc_field(t, name, "seed").text, WC_DRAW_INTEGER, WC_ROLE_RECIPE, 0,
                           UINT64_MAX, wc_random(t) >> 32);
}

static void draw_recipe(wc_test *t, const char *name, wc_recipe *recipe) {
  if (recipe->domain.random) {
    recipe->seed = draw_seed(t, name);
    for (const char *letter = name; *letter; letter++)
      recipe->seed = wc_mix(recipe->seed + (uint8_t)*letter);
    return;
  }
  const uint32_t pattern =
      t->draw->fixed_size_case ? WC_PATTERN_UNIFORM : random_pattern(t, &recipe->domain);
  recipe->pattern = (wc_pattern)wc_resolve_label(t, wc_field(t, name, "pattern").text,
                                                 WC_ROLE_PATTERN, pattern_labels, pattern);
  recipe->seed = draw_seed(t, name);
  static const char specials[] = "none:6 few:1 many:1";
  const uint32_t share =
      wc_resolve_label(t, wc_field(t, name, "specials").text, WC_ROLE_RECIPE, specials,
                       t->draw->fixed_size_case ? 0 : wc_random_label(t, specials));
  if (share)
    recipe->special_odds = UINT64_MAX / (share == 1 ? recipe->n / 4 + 2 : 4);
  static const char spreads[] = "natural:4 whole:3 narrow:1";
  if (recipe->limits.apply)
    recipe->limits.spread =
        (wc_spread)wc_resolve_label(t, wc_field(t, name, "spread").text, WC_ROLE_RECIPE, spreads,
                                    t->draw->fixed_size_case ? 0 : wc_random_label(t, spreads));
  static const char marks[] = "scattered:4 first:1 last:1";
  static const wc_marks positions[] = {WC_MARKS_SCATTERED, WC_MARKS_FIRST, WC_MARKS_LAST};
  if (recipe->domain.mark != WC_MARK_NONE)
    recipe->marks =
        positions[wc_resolve_label(t, wc_field(t, name, "marks").text, WC_ROLE_RECIPE, marks,
                                   t->draw->fixed_size_case ? 0 : wc_random_label(t, marks))];
}

/* A case from a file, or from the shrinker, must stay within what the subject promises. */
static void check_value(wc_test *t, const char *name, const wc_recipe *recipe, wc_scalar value) {
  const wc_domain *domain = &recipe->domain;
  if (wc_domain_bans(domain, recipe->type, value.bits) ||
      (domain->below && value.bits >= domain->below) ||
      (recipe->limits.binding && !wc_limits_allow(&recipe->limits, recipe->type, value.bits))) {
    const wc_number_text text = wc_scalar_format(recipe->type, value);
    wc_reject(t, "%s holds %s, which the call or the subject's traits rule out", name, text.text);
  }
}

static const void *given_values(wc_test *t, const wc_array *array, const wc_data *given) {
  if (given->type != array->type ||
      (given->n != array->n && t->setup->mode.source != WC_SOURCE_CLAMPED))
    wc_reject(t, "%s is given as %" PRIu64 " of %s, but the call needs %" PRIu64 " of %s",
              array->name, given->n, wc_type_name(given->type), array->n,
              wc_type_name(array->type));
  for (uint64_t i = 0; i < wc_min(given->n, array->n); i++)
    check_value(t, array->name, &array->recipe, wc_element(array->type, given->values, i));
  if (given->n >= array->n)
    return given->values;
  if (array->recipe.limits.binding) /* the padding */
    check_value(t, array->name, &array->recipe, (wc_scalar){0});
  const size_t size = wc_type_size(array->type);
  return memcpy(wc_alloc(t, array->n, size), given->values, given->n * size);
}

uint64_t wc_usable_key(const wc_test *t, uint64_t key) {
  const wc_traits *traits = &t->setup->entry->traits;
  for (size_t i = 0; i < traits->reserved_key_count;)
    if (key == traits->reserved_keys[i++])
      key++, i = 0;
  return key;
}

static bool avoids_keys(const wc_test *t, const wc_recipe *recipe) {
  return recipe->domain.keys && recipe->type == WC_U64 &&
         t->setup->entry->traits.reserved_key_count > 0;
}

static void *usable_keys(const wc_test *t, uint64_t *to, const uint64_t *from, uint64_t n) {
  for (uint64_t i = 0; i < n; i++)
    to[i] = wc_usable_key(t, from[i]);
  return to;
}

static const wc_data *given_data(wc_test *t, const char *name) {
  const wc_draw_name full = wc_in_step(t, name);
  return wc_case_data(t->setup->overrides, full.text);
}

static wc_drawn_array *record_array(wc_test *t, const wc_array *array, bool given) {
  wc_record *record = &t->setup->shared_state->record;
  const wc_draw_name full = wc_in_step(t, array->name);
  if (record->array_count == WC_MAX_DRAWN_ARRAYS)
    wc_end(t, WC_PAIR_ERROR, "a case has at most %d generated arrays", WC_MAX_DRAWN_ARRAYS);
  for (uint32_t i = 0; i < record->array_count; i++)
    if (strcmp(record->arrays[i].name, full.text) == 0)
      wc_end(t, WC_PAIR_ERROR, "\"%s\" is drawn twice", full.text);
  wc_drawn_array *drawn = &record->arrays[record->array_count];
  *drawn = (wc_drawn_array){.recipe = array->recipe, .given = given};
  stpcpy(drawn->name, full.text);
  record->array_count++;
  return drawn;
}

static bool record_has_room(const wc_test *t, const wc_recipe *recipe) {
  return recipe->n * wc_type_size(recipe->type) <=
         WC_OWN_BYTES - t->setup->shared_state->record.own_bytes;
}

static void record_values(wc_test *t, wc_drawn_array *drawn, const void *values) {
  wc_record *record = &t->setup->shared_state->record;
  const size_t bytes = drawn->recipe.n * wc_type_size(drawn->recipe.type);
  memcpy(record->own + record->own_bytes, values, bytes);
  drawn->own = true;
  drawn->offset = record->own_bytes;
  record->own_bytes += (uint32_t)bytes;
}

/* Applies a fuzzer's patches. Patched values cannot be generated again, so an array is patched only
 * if the record has room to store it. */
static bool patch(wc_test *t, const wc_recipe *recipe, void *values) {
  return t->setup->choices && record_has_room(t, recipe) && wc_choose_values(t, recipe, values);
}

void wc_draw_values(wc_test *t, wc_array *array, const wc_domain *domain) {
  const wc_data *given = given_data(t, array->name);
  array->generated = true;
  const wc_limits limits = array->recipe.limits;
  array->recipe = plain_recipe(t, array->type, array->n, domain);
  array->recipe.limits = limits;
  if (!given)
    draw_recipe(t, array->name, &array->recipe);
  wc_recipe_finish(&array->recipe);
  wc_drawn_array *drawn = record_array(t, array, given != NULL);

  const size_t size = wc_type_size(array->type);
  if (given)
    array->data = given_values(t, array, given);
  else if (!wc_is_large(t, array->n * size)) {
    void *values = wc_take(t, &t->slot->memory, array->n, size);
    wc_recipe_make(&array->recipe, 0, array->n, values);
    if (patch(t, &array->recipe, values))
      record_values(t, drawn, values);
    array->data = values;
  }
  if (avoids_keys(t, &array->recipe))
    array->data = usable_keys(t, wc_take(t, &t->slot->memory, array->n, size),
                              wc_before(t, array, 0, array->n), array->n);
}

bool wc_has_values(wc_test *t, const char *name) { return given_data(t, name) != NULL; }

void wc_own_values(wc_test *t, const char *name, wc_type type, uint64_t n, void *values,
                   const wc_domain *domain) {
  const wc_data *given = given_data(t, name);
  if (type >= WC_TYPE_COUNT || !values)
    wc_end(t, WC_PAIR_ERROR, "\"%s\" is made from a NULL pointer, or its type is none", name);
  wc_array array = {.type = type, .n = n, .recipe = plain_recipe(t, type, n, domain)};
  stpcpy(array.name, name);
  const size_t bytes = n * wc_type_size(type);
  if (given && bytes)
    memcpy(values, given_values(t, &array, given), bytes);
  else
    patch(t, &array.recipe, values);
  if (avoids_keys(t, &array.recipe))
    usable_keys(t, values, values, n);

  /* Values too large for the record are left out. A replay computes them from the draws again. */
  if (!given && !record_has_room(t, &array.recipe))
    return;
  wc_drawn_array *drawn = record_array(t, &array, given != NULL);
  if (!given)
    record_values(t, drawn, values);
}

wc_scalar wc_value(wc_test *t, const char *name, wc_type type, const wc_domain *domain) {
  static const wc_pattern patterns[] = {WC_PATTERN_UNIFORM, WC_PATTERN_NORMAL,  WC_PATTERN_UNIFORM,
                                        WC_PATTERN_SMALL,   WC_PATTERN_SMALL,   WC_PATTERN_ZEROS,
                                        WC_PATTERN_BITS,    WC_PATTERN_EXTREMES};
  wc_recipe recipe = plain_recipe(t, type, 1, domain);
  if (t->setup->choices)
    t->draw->random = wc_choose_number(t, WC_DRAW_INTEGER, WC_ROLE_RECIPE, 0, UINT64_MAX);
  recipe.pattern =
      patterns[wc_random_between(t, 0, t->draw->fixed_size_case ? 1 : WC_COUNT(patterns) - 1)];
  recipe.special_odds = t->draw->fixed_size_case ? 0 : UINT64_MAX / 16;
  recipe.seed = wc_random(t);
  wc_recipe_finish(&recipe);
  wc_scalar drawn = wc_fitted_value(&recipe, 0, wc_random(t));
  if (t->setup->choices)
    wc_choose_values(t, &recipe, &drawn);
  const wc_scalar value = wc_resolve_scalar(t, name, type, drawn);
  check_value(t, name, &recipe, value);
  return value;
}
