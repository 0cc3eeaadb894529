#include "case/case.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/mix.h"
#include "base/scalar.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wc_record_clear(wc_record *record) {
  record->size = record->draw_count = record->array_count = record->own_bytes = 0;
  record->most_size = record->outputs.count = 0;
  record->vacuous = record->guards_only = false;
  record->call_log[0] = record->untold_call[0] = '\0';
}

void wc_output_notes_add(wc_output_notes *notes, const wc_output_note *note) {
  for (wc_output_note *known = notes->items; known < notes->items + notes->count; known++)
    if (strcmp(known->name, note->name) == 0) {
      known->compared |= note->compared;
      known->ignored |= note->ignored;
      return;
    }
  if (notes->count < WC_MAX_OUTPUT_NAMES)
    notes->items[notes->count++] = *note;
}

const wc_draw *wc_record_find(const wc_record *record, const char *name) {
  for (uint32_t i = 0; i < record->draw_count; i++)
    if (strcmp(record->draws[i].name, name) == 0)
      return &record->draws[i];
  return NULL;
}

const char *wc_without_step(const char *name) {
  const char *colon = strchr(name, ':');
  return colon ? colon + 1 : name;
}

void wc_record_values(const wc_record *record, const wc_drawn_array *array, void *values) {
  const wc_recipe *recipe = &array->recipe;
  if (array->own)
    memcpy(values, record->own + array->offset, recipe->n * wc_type_size(recipe->type));
  else
    wc_recipe_make(recipe, 0, recipe->n, values);
}

bool wc_record_uses(const wc_record *record, const char *name) {
  for (uint32_t i = 0; i < record->draw_count; i++) {
    const char *dot = strrchr(record->draws[i].name, '.');
    if ((dot && strcmp(dot + 1, name) == 0) ||
        strcmp(wc_without_step(record->draws[i].name), name) == 0)
      return true;
  }
  return wc_record_find(record, name) != NULL;
}

wc_setting wc_draw_setting(const wc_draw *draw) {
  wc_setting setting;
  const wc_number_text number = wc_scalar_format(draw->kind == WC_DRAW_SCALAR ? draw->type : WC_U64,
                                                 (wc_scalar){draw->value});
  memcpy(setting.name, draw->name, sizeof setting.name);
  snprintf(setting.text, sizeof setting.text, "%s",
           draw->kind == WC_DRAW_CHOICE ? draw->label : number.text);
  return setting;
}

static wc_setting *find_setting(const wc_case *c, const char *name) {
  for (size_t i = 0; i < c->setting_count; i++)
    if (strcmp(c->settings[i].name, name) == 0)
      return &c->settings[i];
  return NULL;
}

const char *wc_case_setting(const wc_case *c, const char *name) {
  const wc_setting *setting = find_setting(c, name);
  return setting ? setting->text : NULL;
}

wc_data *wc_case_data(const wc_case *c, const char *name) {
  for (size_t i = 0; i < c->data_count; i++)
    if (strcmp(c->data[i].name, name) == 0)
      return &c->data[i];
  return NULL;
}

void wc_case_set(wc_case *c, const char *name, const char *text) {
  wc_setting setting = {{0}, {0}}, *place = find_setting(c, name);
  snprintf(setting.name, sizeof setting.name, "%s", name);
  snprintf(setting.text, sizeof setting.text, "%s", text);
  if (!place) {
    c->settings = wc_resize(c->settings, c->setting_count + 1, sizeof *c->settings);
    place = &c->settings[c->setting_count++];
  }
  *place = setting;
}

void wc_case_set_number(wc_case *c, const char *name, uint64_t value) {
  const wc_number_text number = wc_scalar_format(WC_U64, (wc_scalar){value});
  wc_case_set(c, name, number.text);
}

void wc_case_take_data(wc_case *c, const char *name, wc_type type, uint64_t n, void *values) {
  wc_data data = {.type = type, .n = n, .values = values}, *place = wc_case_data(c, name);
  snprintf(data.name, sizeof data.name, "%s", name);
  if (place)
    free(place->values);
  else {
    c->data = wc_resize(c->data, c->data_count + 1, sizeof *c->data);
    place = &c->data[c->data_count++];
  }
  *place = data;
}

/* Cut to `n` values, or padded with zeros. */
static void copy_data(wc_case *c, const wc_data *data, uint64_t n) {
  void *values = wc_zalloc(n, wc_type_size(data->type));
  if (n && data->n)
    memcpy(values, data->values, wc_min(n, data->n) * wc_type_size(data->type));
  wc_case_take_data(c, data->name, data->type, n, values);
}

wc_case wc_case_copy(const wc_case *c) {
  wc_case copy = {0};
  for (size_t i = 0; i < c->setting_count; i++)
    wc_case_set(&copy, c->settings[i].name, c->settings[i].text);
  for (size_t i = 0; i < c->data_count; i++)
    copy_data(&copy, &c->data[i], c->data[i].n);
  return copy;
}

wc_case wc_case_of_record(const wc_record *record, const wc_case *overrides) {
  wc_case c = {0};
  for (uint32_t i = 0; i < record->draw_count; i++) {
    const wc_setting setting = wc_draw_setting(&record->draws[i]);
    wc_case_set(&c, setting.name, setting.text);
  }
  for (uint32_t i = 0; i < record->array_count; i++) {
    const wc_data *data = wc_case_data(overrides, record->arrays[i].name);
    if (data && record->arrays[i].given)
      copy_data(&c, data, record->arrays[i].recipe.n);
  }
  return c;
}

void wc_case_free(wc_case *c) {
  for (size_t i = 0; i < c->data_count; i++)
    free(c->data[i].values);
  free(c->data);
  free(c->settings);
  *c = (wc_case){0};
}

bool wc_case_send(int fd, const wc_case *c) {
  const size_t counts[2] = {c->setting_count, c->data_count};
  bool sent = wc_write_all(fd, counts, sizeof counts) &&
              wc_write_all(fd, c->settings, c->setting_count * sizeof *c->settings);
  for (size_t i = 0; sent && i < c->data_count; i++)
    sent = wc_write_all(fd, &c->data[i], sizeof c->data[i]) &&
           wc_write_all(fd, c->data[i].values, c->data[i].n * wc_type_size(c->data[i].type));
  return sent;
}

bool wc_case_receive(int fd, wc_case *c) {
  size_t counts[2];
  if (!wc_read_all(fd, counts, sizeof counts))
    return false;
  *c = (wc_case){.setting_count = counts[0], .settings = wc_zalloc(counts[0], sizeof(wc_setting))};
  c->data = wc_zalloc(counts[1], sizeof(wc_data));
  bool received = wc_read_all(fd, c->settings, counts[0] * sizeof *c->settings);
  for (size_t i = 0; received && i < counts[1]; i++) {
    wc_data data;
    if (!wc_read_all(fd, &data, sizeof data))
      return false;
    void *values = wc_zalloc(data.n, wc_type_size(data.type));
    received = wc_read_all(fd, values, data.n * wc_type_size(data.type));
    data.values = values;
    c->data[c->data_count++] = data;
  }
  return received;
}
