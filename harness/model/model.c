#include "model/model.h"

#include "base/memory.h"
#include "device/slot.h"

#include <stdio.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool check_name(const char *name, size_t room, wc_error *error) {
  return (strspn(name, LETTERS) && !name[strspn(name, LETTERS "0123456789")] &&
          strlen(name) < room) ||
         wc_refuse(error,
                   "the name \"%.200s\" must be 1 to %zu ASCII letters, digits and underscores",
                   name, room - 1);
}

wc_model *wc_model_new(const char *name, const char *place, wc_error *error) {
  if (!check_name(name, WC_MODEL_NAME_SIZE, error))
    return NULL;
  if (strcmp(name, "traits") == 0 || strncmp(name, "traits_", strlen("traits_")) == 0)
    return wc_error_set(error, "no entry can be called %s; rename the model", name), NULL;
  wc_model *model = wc_zalloc(1, sizeof *model);
  stpcpy(model->name, name);
  snprintf(model->place, sizeof model->place, "%s", place);
  return model;
}

size_t wc_model_find(const wc_model *model, const char *name, size_t length) {
  size_t i = 0;
  while (i < model->count && (strlen(model->parameters[i].name) != length ||
                              strncmp(model->parameters[i].name, name, length) != 0))
    i++;
  return i;
}

uint32_t wc_model_names_in(const wc_model *model, const char *text) {
  uint32_t named = 0;
  for (const char *at = text; *at;) {
    const size_t length = strspn(at, LETTERS "0123456789"),
                 index = wc_model_find(model, at, length);
    named |= index < model->count ? UINT32_C(1) << index : 0;
    at += length ? length : 1;
  }
  return named;
}

static bool check_new(const wc_model *model, const char *name, wc_error *error) {
  if (!check_name(name, WC_PARAMETER_NAME_SIZE, error))
    return false;
  if (strcmp(name, "stream") == 0)
    return wc_refuse(error, "a model has no parameter `stream`; the call gets one by itself");
  if (wc_model_find(model, name, strlen(name)) < model->count)
    return wc_refuse(error, "two parameters are called %s", name);
  return model->count < WC_MAX_PARAMETERS ||
         wc_refuse(error, "a model has at most %d parameters", WC_MAX_PARAMETERS);
}

bool wc_model_add_number(wc_model *model, const char *name, wc_type type, wc_error *error) {
  if (!check_new(model, name, error))
    return false;
  wc_parameter *added = &model->parameters[model->count++];
  *added = (wc_parameter){.kind = WC_SCALAR, .model_type = type, .type = type};
  stpcpy(added->name, name);
  return true;
}

bool wc_model_add_array(wc_model *model, const wc_parameter *array, wc_error *error) {
  if (!check_new(model, array->name, error))
    return false;
  if (array->rank < 1 || array->rank > WC_MAX_RANK)
    return wc_refuse(error, "%s needs 1 to %d extents", array->name, WC_MAX_RANK);
  uint32_t uses = 0, arrays = 1;
  for (uint32_t axis = 0; axis < array->rank; axis++)
    uses |= wc_model_names_in(model, array->extents[axis]);
  for (size_t i = 0; i < model->count; i++) {
    wc_parameter *earlier = &model->parameters[i];
    const bool named = uses >> i & 1, whole = !wc_type_is_float(earlier->model_type);
    arrays += wc_is_array(earlier);
    if (named && earlier->kind == WC_SCALAR && whole)
      earlier->kind = WC_SIZE;
    if (named && wc_is_array(earlier) && (earlier->kind != WC_INPUT || !whole))
      return wc_refuse(error, "an extent of %s reads %s, which is no input of integers",
                       array->name, earlier->name);
  }
  if (arrays > WC_MAX_CALL_ARRAYS)
    return wc_refuse(error, "a model has at most %d arrays", WC_MAX_CALL_ARRAYS);
  model->parameters[model->count] = *array;
  model->parameters[model->count++].extent_uses = uses;
  return true;
}
