#include "shrink/shrink_steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RENAMED = 24 };

/* Updates the step number in a name when steps [first, first + count) are deleted. Returns false if
 * the name belongs to one of those. */
static bool renumber(char name[WC_NAME_SIZE], uint64_t first, uint64_t count) {
  char rest[WC_NAME_SIZE];
  const uint64_t step = wc_without_step(name) == name ? 0 : strtoull(name, NULL, 10);
  if (step < first + count)
    return step < first;
  stpcpy(rest, wc_without_step(name));
  stpcpy(name + sprintf(name, "%u:", (unsigned)(step - count)), rest);
  return true;
}

static void delete_steps(wc_case *c, uint64_t first, uint64_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < c->setting_count; i++)
    if (renumber(c->settings[i].name, first, count))
      c->settings[kept++] = c->settings[i];
  c->setting_count = kept;
  kept = 0;
  for (size_t i = 0; i < c->data_count; i++)
    if (renumber(c->data[i].name, first, count))
      c->data[kept++] = c->data[i];
    else
      free(c->data[i].values);
  c->data_count = kept;
}

static uint64_t step_count(const wc_shrinker *s) {
  const wc_draw *steps = wc_record_find(&s->failure->record, WC_STEPS);
  return steps ? steps->value : 0;
}

/* It also deletes two steps at a time, since one step may undo another. */
void wc_shrink_steps(wc_shrinker *s) {
  for (uint64_t count = step_count(s); count > 0; count = count > 3 ? count / 2 : count - 1)
    for (uint64_t first = 1; first + count - 1 <= step_count(s) && wc_shrink_may_go_on(s);) {
      wc_case candidate = wc_case_copy(&s->failure->c);
      delete_steps(&candidate, first, count);
      wc_case_set_number(&candidate, WC_STEPS, step_count(s) - count);
      if (!wc_shrink_try(s, &candidate))
        first += count > 2 ? count : 1;
    }
}

static uint64_t *keys_in(const wc_data *data) { return data->type == WC_U64 ? data->values : NULL; }

/* Finds the least key in the case that is at least `floor`. */
static bool next_key(const wc_case *c, uint64_t floor, uint64_t *key) {
  bool found = false;
  for (const wc_data *data = c->data; data < c->data + c->data_count; data++)
    for (uint64_t i = 0; keys_in(data) && i < data->n; i++)
      if (keys_in(data)[i] >= floor && (!found || keys_in(data)[i] < *key)) {
        *key = keys_in(data)[i];
        found = true;
      }
  return found;
}

static bool try_renaming(wc_shrinker *s, uint64_t from, uint64_t to) {
  wc_case c = wc_case_copy(&s->failure->c);
  for (const wc_data *data = c.data; data < c.data + c.data_count; data++)
    for (uint64_t i = 0; keys_in(data) && i < data->n; i++)
      if (keys_in(data)[i] == from)
        keys_in(data)[i] = to;
  return wc_shrink_try(s, &c);
}

/* A key that several steps share cannot change in one of them alone. This keeps the keys' order. */
void wc_shrink_keys(wc_shrinker *s) {
  uint64_t key = 0, unused = 0;
  if (!wc_record_find(&s->failure->record, WC_STEPS))
    return;
  for (uint32_t i = 0; i < MOST_RENAMED && next_key(&s->failure->c, unused, &key); i++) {
    if (key > unused && try_renaming(s, key, unused))
      key = unused;
    else if (key > unused + 1 && try_renaming(s, key, unused + 1))
      key = unused + 1;
    unused = key + 1;
    if (unused == 0)
      break;
  }
}
