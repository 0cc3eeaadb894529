/* The description of a model: its parameters, their values, its tolerance, and callbacks that run
 * the two sides. One generic pair tests any description, and knows no algorithm.
 *
 *   wc_model *model = wc_model_new("softmax", "softmax_ref.c:4", &error);
 *   wc_model_add_number(model, "n", WC_I32, &error);
 *   wc_model_add_array(model, &(wc_parameter){.name = "in", ...}, &error);
 *   wc_model_apply(model, "n=1..4096 in=-20..20", &error);     (model/directives.h)
 *   model->callbacks = ...;
 *   wc_model_finish(model, &error);                            (model/finish.h)
 *
 * `&model->pair` then serves as any other pair. */
#ifndef WC_MODEL_MODEL_H
#define WC_MODEL_MODEL_H

#include "base/error.h"
#include "case/case.h"
#include "case/shape.h"

#include <warpcheck/pair.h>

enum {
  WC_MAX_PARAMETERS = 32,
  WC_MAX_MODEL_TYPES = 5,
  WC_PARAMETER_NAME_SIZE = 29, /* leaves room for the draw "NAME.specials" */
  WC_MODEL_NAME_SIZE = 96,
  WC_MODEL_TEXT_SIZE = 256
};

typedef enum { WC_SCALAR, WC_SIZE, WC_INPUT, WC_OUTPUT } wc_parameter_kind;

/* What an output holds before the call. */
typedef enum { WC_START_POISON, WC_START_INPUT, WC_START_VALUE } wc_start;

typedef struct {
  char name[WC_PARAMETER_NAME_SIZE];
  wc_parameter_kind kind;
  wc_type model_type; /* as the model sees it */
  wc_type type;       /* as the subject sees it, unless `generic` */
  bool generic;       /* the subject sees the entry's type, T */
  bool has_own_type;  /* a directive has set `type` or `generic` */

  uint32_t rank;
  char extents[WC_MAX_RANK][WC_MODEL_TEXT_SIZE]; /* expressions of earlier parameters */
  uint32_t extent_uses;                          /* a bit for each parameter that they name */

  char values[WC_MODEL_TEXT_SIZE]; /* a range (case/range.h), "any", or "" for the default */
  uint32_t value_uses;             /* a bit for each parameter that it names */
  wc_start start;
  char start_value[WC_NAME_SIZE];
  bool scratch; /* an output that is not compared */
  bool strided; /* the subject takes it with any strides */
} wc_parameter;

/* One parameter in one call of either side. */
typedef struct {
  wc_type type;
  wc_scalar value; /* of a number */
  void *data;      /* of an array: on the host and dense for the model, else on the device */
  wc_shape shape;
} wc_argument;

typedef struct wc_model wc_model;

typedef wc_cuda_error wc_launch_callback(const wc_model *model, const wc_launch *launch,
                                         const wc_argument *arguments, bool against);

/* They run in a worker, on any of its threads, and always return. `arguments` has an item for each
 * parameter. An error of theirs ends the entry as the user's error, not the subject's. */
typedef struct {
  /* Runs the model. If it is NULL and there is no `against`, the values are not compared. */
  bool (*compute)(const wc_model *model, const wc_argument *arguments, wc_error *error);
  /* Calls the subject on launch->stream, or with `against` the kernel that serves as the model.
   * launch->function is the entry's wck_NAME_call, or its wck_NAME_against. */
  wc_launch_callback *launch;
  /* Evaluates the extents of the array `index` from the arguments before it. If it is NULL, they
   * are read as base/expression.h says. */
  bool (*extents)(const wc_model *model, size_t index, const wc_argument *arguments,
                  int64_t extents[WC_MAX_RANK], wc_error *error);
  bool may_read_outputs; /* `compute` shows the model what they hold before the call */
} wc_model_callbacks;

/* The format in which the subject rounds its products and other intermediate results. */
typedef enum {
  WC_PRECISION_USUAL, /* f32, or f64 if all floats are */
  WC_PRECISION_OF_ENTRY,
  WC_PRECISION_F32,
  WC_PRECISION_TF32,
  WC_PRECISION_F16,
  WC_PRECISION_BF16
} wc_precision;

struct wc_model {
  wc_pair pair; /* wc_model_finish fills it in, with pointers into this struct */
  char name[WC_MODEL_NAME_SIZE];
  char place[2 * WC_MODEL_TEXT_SIZE]; /* "FILE:LINE", for messages */
  size_t count;
  wc_parameter parameters[WC_MAX_PARAMETERS];

  wc_suffix types[WC_MAX_MODEL_TYPES + 1]; /* their names are static strings; empty without T */
  wc_precision precision;
  bool fixed_tolerance;
  double rtol, atol;
  char traits[2 * WC_MODEL_TEXT_SIZE]; /* whoever makes the entries gives them these */
  bool against;                        /* a second kernel serves as the model */

  wc_model_callbacks callbacks;
  void *context; /* for the callbacks */

  wc_eval_input eval[WC_MAX_PARAMETERS + 1];
  char bench[4 * WC_MODEL_TEXT_SIZE];
};

/* The caller frees it with free(). NULL if the name is not valid. */
wc_model *wc_model_new(const char *name, const char *place, wc_error *error);

/* Adds a scalar. An integer becomes a size once an extent names it. */
bool wc_model_add_number(wc_model *model, const char *name, wc_type type, wc_error *error);

/* Adds an input or an output, from its name, kind, types, rank and extents. */
bool wc_model_add_array(wc_model *model, const wc_parameter *array, wc_error *error);

/* The index of the parameter of that name, or the number of parameters. */
size_t wc_model_find(const wc_model *model, const char *name, size_t length);

/* A bit for each parameter that the text names. */
uint32_t wc_model_names_in(const wc_model *model, const char *text);

static inline bool wc_is_array(const wc_parameter *parameter) { return parameter->rank > 0; }

/* Whether the array holds generated values before the call. */
static inline bool wc_is_generated(const wc_parameter *parameter) {
  return parameter->kind == WC_INPUT || parameter->start == WC_START_INPUT;
}

/* The type that the subject sees, in the entry whose type is `entry_type`. */
static inline wc_type wc_device_type(const wc_parameter *parameter, wc_type entry_type) {
  return parameter->generic ? entry_type : parameter->type;
}

#endif
