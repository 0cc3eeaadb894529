#include "shrink/failure.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_FROZEN = (1 << 20) + 1 };

wc_failure *wc_failure_new(size_t entry, const wc_shared_state *shared_state,
                           const wc_case *overrides) {
  wc_failure *failure = wc_zalloc(1, sizeof *failure);
  failure->entry = entry;
  failure->device = shared_state->device;
  failure->first_size = shared_state->record.size;
  wc_failure_adopt(failure, shared_state, overrides);
  return failure;
}

void wc_failure_adopt(wc_failure *failure, const wc_shared_state *shared_state,
                      const wc_case *overrides) {
  const wc_case c = wc_case_of_record(&shared_state->record, overrides);
  wc_case_free(&failure->c);
  failure->c = c;
  failure->record = shared_state->record;
  failure->outcome = shared_state->outcome;
  failure->kind = shared_state->outcome.kind;
}

void wc_failure_free(wc_failure *failure) {
  if (!failure)
    return;
  wc_case_free(&failure->c);
  for (size_t i = 0; i < failure->before_count; i++)
    wc_case_free(&failure->before[i].c);
  free(failure);
}

const wc_shared_state *wc_failure_run(wc_failure *failure, wc_worker *worker, wc_mode mode,
                                      const wc_case *c) {
  if (failure->before_count)
    wc_worker_refresh(worker);
  for (size_t i = 0; i < failure->before_count; i++)
    wc_worker_run(worker, failure->before[i].entry, WC_MODE_SHRINK, 0, &failure->before[i].c);
  failure->runs++;
  return wc_worker_run(worker, failure->entry, mode, 0, c);
}

static void drop_recipe(wc_case *c, const wc_record *record, const char *array) {
  const size_t length = strlen(array);
  size_t kept = 0;
  for (size_t i = 0; i < c->setting_count; i++) {
    const char *name = c->settings[i].name;
    const wc_draw *draw = wc_record_find(record, name);
    if (!draw || (draw->role != WC_ROLE_PATTERN && draw->role != WC_ROLE_RECIPE) ||
        strncmp(name, array, length) != 0 || name[length] != '.')
      c->settings[kept++] = c->settings[i];
  }
  c->setting_count = kept;
}

void wc_case_freeze(wc_case *c, const wc_record *record) {
  for (uint32_t i = 0; i < record->array_count; i++) {
    const wc_drawn_array *array = &record->arrays[i];
    const wc_recipe *recipe = &array->recipe;
    if (wc_case_data(c, array->name) || recipe->n > LARGEST_FROZEN || recipe->domain.random)
      continue;
    void *values = wc_zalloc(recipe->n, wc_type_size(recipe->type));
    wc_record_values(record, array, values);
    wc_case_take_data(c, array->name, recipe->type, recipe->n, values);
    drop_recipe(c, record, array->name);
  }
}
