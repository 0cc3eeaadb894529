/* Building a model's description from Python. */
#include "bridge.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/scalar.h"
#include "model/c/load.h"
#include "model/directives.h"
#include "model/shapes.h"
#include "model/values.h"
#include "session/models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool copy_text(char *to, size_t room, const char *text, wc_error *error) {
  if (strlen(text) >= room)
    return wc_refuse(error, "\"%.100s\" is over %zu characters", text, room - 1);
  stpcpy(to, text);
  return true;
}

wc_hosted_model *wc_python_new(wc_error *error, const char *name, const char *place,
                               const char *types) {
  wc_model *model = wc_model_new(name, place, error);
  char *directive = wc_format("types=%s", types);
  wc_hosted_model *own = NULL;
  if (model && (!*types || wc_model_apply(model, directive, error))) {
    own = wc_zalloc(1, sizeof *own);
    own->c.model = *model;
  }
  free(directive);
  free(model);
  return own;
}

bool wc_python_is_wanted(const wc_host_request *request, const wc_hosted_model *own) {
  return wc_model_is_wanted(request->options, &own->c.model);
}

bool wc_python_has_gpu(const wc_host_request *request) {
  return request->options->build.backend == WC_BACKEND_GPU;
}

/* The C++ type of an integer in a call. Those of 64 bits are the ones of <stdint.h>. */
static uint8_t c_type_of(wc_type type) {
  uint8_t index = WC_C_BOOL + 2; /* past bool and plain char */
  while (index < WC_C_TYPES - 1 && wc_c_types[index].type != type)
    index++;
  return index;
}

static bool add_array(wc_model *model, wc_parameter *array, const char *const *extents,
                      uint32_t flags, wc_error *error) {
  if (array->rank > WC_MAX_RANK)
    return wc_refuse(error, "%s has over %d extents", array->name, WC_MAX_RANK);
  for (uint32_t axis = 0; !(flags & WC_PYTHON_MEASURED) && axis < array->rank; axis++)
    if (!copy_text(array->extents[axis], sizeof array->extents[axis], extents[axis], error))
      return false;
  if (!wc_model_add_array(model, array, error))
    return false;
  for (size_t i = 0; flags & WC_PYTHON_MEASURED && i + 1 < model->count; i++)
    if (wc_is_generated(&model->parameters[i]))
      model->parameters[model->count - 1].extent_uses |= UINT32_C(1) << i;
  return true;
}

bool wc_python_declare(wc_error *error, wc_hosted_model *own, const char *name, const char *type,
                       const char *const *extents, uint32_t rank, uint32_t flags) {
  wc_model *model = &own->c.model;
  wc_parameter p = {.kind = flags & WC_PYTHON_OUTPUT ? WC_OUTPUT : WC_INPUT,
                    .type = WC_F32,
                    .generic = strcmp(type, "T") == 0,
                    .has_own_type = true,
                    .rank = rank,
                    .strided = flags & WC_PYTHON_STRIDED};
  for (wc_type each = 0; each < WC_TYPE_COUNT; each++)
    p.type = strcmp(type, wc_type_name(each)) == 0 ? each : p.type;
  p.model_type = wc_type_is_float(p.type) ? WC_F64 : p.type;
  if (!copy_text(p.name, sizeof p.name, name, error) ||
      !(rank ? add_array(model, &p, extents, flags, error)
             : wc_model_add_number(model, name, p.model_type, error)))
    return false;
  model->parameters[model->count - 1].type = p.type;
  own->c.c_types[model->count - 1] = flags & WC_PYTHON_BOOL ? WC_C_BOOL : c_type_of(p.type);
  return true;
}

bool wc_python_apply(wc_error *error, wc_hosted_model *own, const char *directive) {
  return wc_model_apply(&own->c.model, directive, error);
}

/* A member of the range that is small and positive, if it has such. */
static wc_scalar small_member(const wc_range *range, wc_type type, uint64_t random) {
  const long double wish = fmaxl(wc_range_least(range), 1) + (long double)(wc_mix(random) % 23);
  return wc_scalar_of(type, wc_range_floor(range, wish));
}

bool wc_python_sample(const wc_model *model, uint64_t round, wc_argument *arguments) {
  enum { LARGEST = 1 << 26 };
  for (size_t i = 0; i < model->count; i++) {
    const wc_parameter *p = &model->parameters[i];
    const uint64_t seed = wc_mix(round * WC_MAX_PARAMETERS + i + 1);
    int64_t extents[WC_MAX_RANK];
    wc_range range;
    wc_error ignored; /* if every round has it, so will the first case */
    if (!wc_parameter_range(model, i, p->model_type, arguments, &range, &ignored) || !range.count ||
        !wc_evaluate_extents(model, i, arguments, extents, &ignored))
      return false;
    wc_argument *argument = &arguments[i];
    *argument = (wc_argument){
        p->model_type, small_member(&range, p->model_type, seed), NULL, {.rank = p->rank}};
    for (uint32_t axis = 0; axis < p->rank; axis++)
      argument->shape.extents[axis] = (uint64_t)extents[axis];
    const uint64_t count = p->rank ? wc_shape_count(&argument->shape) : 0;
    if (count > LARGEST)
      return false;
    argument->data = wc_zalloc(count + 1, wc_type_size(p->model_type));
    for (uint64_t k = 0; k < count; k++) /* of both signs, so that a selection varies in length */
      wc_set_element(
          p->model_type, argument->data, k,
          wc_scalar_of(p->model_type,
                       wc_range_floor(&range, (long double)(wc_mix(seed + k) % 41) - 20)));
  }
  return true;
}

bool wc_python_add(wc_error *error, wc_host_request *request, wc_hosted_model *own,
                   const char *subject, const char *call, const char *nvcc_flags, uint32_t line) {
  if (request->count == WC_MAX_USER_PAIRS)
    return wc_refuse(error, "a run has at most %d checks; choose some with --only",
                     WC_MAX_USER_PAIRS);
  own->launch = call ? NULL : wc_python_launch;
  own->c.call.line = line;
  if (!copy_text(own->subject, sizeof own->subject, subject, error) ||
      !copy_text(own->nvcc_flags, sizeof own->nvcc_flags, nvcc_flags, error) ||
      !copy_text(own->c.call.file, sizeof own->c.call.file, request->path, error) ||
      (call && *call && !wc_set_call(&own->c.call, call, request->path, line, error)))
    return false;
  request->models[request->count++] = own;
  return true;
}
