#include "model/c/c_model.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "model/c/crash.h"
#include "model/c/parse.h"
#include "model/directives.h"
#include "model/finish.h"
#include "model/host_arrays.h"
#include "subject/lines.h"
#include "subject/user_pairs.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

const wc_c_type wc_c_types[WC_C_TYPES] = {{NULL, NULL, WC_U8},
                                          {"_Bool", "bool", WC_U8},
                                          {"char", "char", WC_I8},
                                          {"signed char", "signed char", WC_I8},
                                          {"unsigned char", "unsigned char", WC_U8},
                                          {"short", "short", WC_I16},
                                          {"unsigned short", "unsigned short", WC_U16},
                                          {"int", "int", WC_I32},
                                          {"unsigned", "unsigned", WC_U32},
                                          {"long", "long", WC_I64},
                                          {"unsigned long", "unsigned long", WC_U64},
                                          {"long long", "long long", WC_I64},
                                          {"unsigned long long", "unsigned long long", WC_U64},
                                          {"float", "float", WC_F32},
                                          {"double", "double", WC_F64},
                                          {"_Float16", "__half", WC_F16}};

static void *symbol_of(void *library, const char *prefix, const wc_model *model) {
  char *name = wc_format("%s%s", prefix, model->name);
  void *symbol = dlsym(library, name);
  free(name);
  return symbol;
}

static const wc_glue *load_glue(const wc_model *model, wc_error *error) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  wc_c_model *own = model->context;
  pthread_mutex_lock(&lock);
  void *library = own->glue.base ? NULL : dlopen(own->library, RTLD_NOW);
  Dl_info info;
  if (library && dladdr(symbol_of(library, "wc_extents_", model), &info))
    own->glue = (wc_glue){symbol_of(library, "wc_run_", model),
                          symbol_of(library, "wc_extents_", model), info.dli_fbase};
  const bool loaded = own->glue.base != NULL;
  pthread_mutex_unlock(&lock);
  if (!loaded)
    wc_error_set(error, "%s: cannot load the model again from the cache", model->place);
  return loaded ? &own->glue : NULL;
}

typedef struct {
  const wc_glue *glue;
  wc_scalar numbers[WC_MAX_PARAMETERS];
  void *values[WC_MAX_PARAMETERS];
  int index;
  long long extents[WC_MAX_RANK];
} request;

static void point_to(const wc_model *model, const wc_argument *arguments, bool as_model,
                     request *r) {
  for (size_t i = 0; i < model->count; i++) {
    const wc_parameter *p = &model->parameters[i];
    r->numbers[i] = arguments[i].value;
    if (as_model && !wc_is_array(p) && arguments[i].type != p->model_type)
      r->numbers[i] = wc_from_real(p->model_type, wc_to_real(arguments[i].type, r->numbers[i]));
    r->values[i] = wc_is_array(p) ? arguments[i].data : &r->numbers[i];
  }
}

static void add_numbers(const wc_model *model, const wc_argument *arguments, size_t count,
                        wc_error *error) {
  const char *before = "; the case has";
  for (size_t i = 0; i < count; i++)
    if (!wc_is_array(&model->parameters[i])) {
      wc_error_set(error, "%s%s %s=%s", error->text, before, model->parameters[i].name,
                   wc_scalar_format(arguments[i].type, arguments[i].value).text);
      before = "";
    }
}

static void describe_crash(const wc_model *model, const wc_argument *arguments,
                           const wc_crash *crash, wc_error *error) {
  const size_t near = crash->signal == SIGSEGV ? wc_host_array_near(crash->address) : SIZE_MAX;
  if (near < model->count && wc_is_array(&model->parameters[near])) {
    const wc_argument *array = &arguments[near];
    wc_error_set(error,
                 "reaches element %lld of %s, which has %s; fix the loop or the extents, or limit "
                 "the values of an index, as in index=0..n-1",
                 (long long)((const char *)crash->address - (const char *)array->data) /
                     (long long)wc_type_size(array->type),
                 model->parameters[near].name, wc_count_format(wc_shape_count(&array->shape)).text);
  } else if (crash->signal == SIGFPE)
    wc_error_set(error, "divides an integer by zero; a directive such as d=1..100 limits a value");
  else if (crash->signal == SIGABRT)
    wc_error_set(error, "aborted, as a failed assert or the overrun of a local array does; a "
                        "directive such as n=4..512:4 limits a size");
  else
    wc_error_set(error, "crashed: %s; if an input is an index, limit it, as in index=0..n-1",
                 crash->overflowed_stack ? "it overflowed its stack" : strsignal(crash->signal));
}

static void run_model(void *argument) {
  const request *r = argument;
  r->glue->run(r->values);
}

static bool compute(const wc_model *model, const wc_argument *arguments, wc_error *error) {
  request r = {.glue = load_glue(model, error)};
  wc_crash crash;
  if (!r.glue)
    return false;
  point_to(model, arguments, true, &r);
  if (wc_survives(run_model, &r, true, r.glue->base, &crash))
    return true;
  describe_crash(model, arguments, &crash, error);
  char *file = NULL;
  uint32_t line = 0;
  if (crash.offset &&
      wc_source_line(((const wc_c_model *)model)->library, crash.offset, &file, &line))
    wc_error_set(error, "%s:%u: the model, not the kernel, %s", wc_shown_path(file), line,
                 error->text);
  else
    wc_error_set(error, "%s: the model, not the kernel, %s", model->place, error->text);
  free(file);
  add_numbers(model, arguments, model->count, error);
  return false;
}

static void run_extents(void *argument) {
  request *r = argument;
  r->glue->extents(r->values, r->index, r->extents);
}

static bool find_extents(const wc_model *model, size_t index, const wc_argument *arguments,
                         int64_t extents[WC_MAX_RANK], wc_error *error) {
  request r = {.glue = load_glue(model, error), .index = (int)index};
  wc_crash crash;
  if (!r.glue)
    return false;
  point_to(model, arguments, true, &r);
  const bool survived = wc_survives(run_extents, &r, false, r.glue->base, &crash);
  for (size_t axis = 0; axis < WC_MAX_RANK; axis++)
    extents[axis] = r.extents[axis];
  if (survived)
    return true;
  wc_error_set(error, "%s: an extent of %s %s; limit its sizes with a directive", model->place,
               model->parameters[index].name,
               crash.signal == SIGFPE ? "divides by zero" : "crashed");
  add_numbers(model, arguments, index, error);
  return false;
}

static wc_cuda_error launch(const wc_model *model, const wc_launch *l, const wc_argument *arguments,
                            bool against) {
  (void)against;
  request r;
  point_to(model, arguments, false, &r);
  return ((wc_cuda_error(*)(void *const *, wc_stream))l->function)(r.values, l->stream);
}

bool wc_c_model_finish(wc_c_model *own, wc_error *error) {
  wc_model *model = &own->model;
  model->against = own->against.text[0] != '\0';
  const bool computes = own->has_body && !model->against;
  model->callbacks =
      (wc_model_callbacks){computes ? compute : NULL, launch, find_extents, computes};
  model->context = own;
  own->glue = (wc_glue){0};
  return wc_model_finish(model, error);
}

const wc_c_model *wc_c_model_of(const wc_pair *pair) {
  const wc_model *model = wc_model_of(pair);
  return model && model->callbacks.launch == launch ? model->context : NULL;
}

/* The names of the types are addresses in this process, so they go as a directive. */
bool wc_c_model_send(int fd, const wc_c_model *own) {
  char types[WC_MODEL_TEXT_SIZE] = "", *end = types;
  for (const wc_suffix *type = own->model.types; type->name; type++)
    end = stpcpy(stpcpy(end, end == types ? "types=" : ","), type->name);
  return wc_write_all(fd, own, sizeof *own) && wc_write_all(fd, types, sizeof types);
}

bool wc_c_model_receive(int fd) {
  wc_c_model *own = wc_zalloc(1, sizeof *own);
  const wc_pair *pair = &own->model.pair;
  char types[WC_MODEL_TEXT_SIZE];
  wc_error error;
  if (wc_read_all(fd, own, sizeof *own) && wc_read_all(fd, types, sizeof types) &&
      (!types[0] || wc_model_apply(&own->model, types, &error)) && wc_c_model_finish(own, &error) &&
      wc_user_pairs_adopt(&(wc_pair_file){own->model.name, own->library, {0}}, &pair, 1, &error))
    return true;
  free(own);
  return false;
}
