/* A model in C. Two pieces of code are generated for it: glue.h's, which is compiled after the
 * model's file and runs it, and calls.h's, which is compiled after the subject and calls that. */
#ifndef WC_MODEL_C_C_MODEL_H
#define WC_MODEL_C_C_MODEL_H

#include "model/model.h"

#include <limits.h>

/* The C types that a parameter may have, and the C++ of each. Index 0 stands for all others. */
typedef struct {
  const char *c, *cuda;
  wc_type type;
} wc_c_type;
enum { WC_C_TYPES = 16, WC_C_BOOL = 1 };
extern const wc_c_type wc_c_types[WC_C_TYPES];

/* The CUDA C++ of a `call` or an `against`, and where it was written. */
typedef struct {
  char text[4096]; /* "" if there is none */
  char file[PATH_MAX];
  uint32_t line;
} wc_call_text;

/* The functions of the glue, in a worker that has loaded them. Each of `values` points to a number,
 * or is an array. */
typedef struct {
  void (*run)(void *const *values);
  void (*extents)(void *const *values, int index, long long *extents);
  const void *base; /* of their library */
} wc_glue;

/* All that it points to lies within it or is static, so its bytes can go to a new process. */
typedef struct {
  wc_model model;
  char library[PATH_MAX];
  bool has_body;
  uint8_t c_types[WC_MAX_PARAMETERS];
  wc_call_text call, against;
  wc_glue glue;
} wc_c_model;

/* Sets the callbacks, and finishes the description. */
bool wc_c_model_finish(wc_c_model *own, wc_error *error);

/* NULL if the pair is no model in C. */
const wc_c_model *wc_c_model_of(const wc_pair *pair);

/* These pass a model to a worker that started by exec. The receiver makes it a user's pair. */
bool wc_c_model_send(int fd, const wc_c_model *own);
bool wc_c_model_receive(int fd);

#endif
