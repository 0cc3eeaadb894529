/* Models in another language, such as Python. A host is that language's process: it has loaded
 * libwarpcheck, and describes the models of a file when a session asks. Each names its own subject.
 * Workers are forked from the host, so they can call back into it. */
#ifndef WC_SESSION_HOST_H
#define WC_SESSION_HOST_H

#include "model/c/c_model.h"
#include "session/session.h"
#include "subject/user_pairs.h"

typedef struct {
  wc_c_model c; /* its call of a .cu file is written as that of a model in C */
  /* For a subject that is a function of the host: the callback that calls it. Else NULL. */
  wc_launch_callback *launch;
  char subject[PATH_MAX]; /* the .cu file, or else the model's own */
  char nvcc_flags[4096];
} wc_hosted_model;

/* What a session asks of a host, and the answer. The models stay for the life of the process. */
typedef struct {
  const char *path;
  const wc_load_options *options; /* a model that they do not select may be left out */
  size_t count;
  wc_hosted_model *models[WC_MAX_USER_PAIRS];
} wc_host_request;

typedef struct {
  bool (*describe)(wc_host_request *request, wc_error *error);
  wc_model_callbacks callbacks; /* `compute` and `extents`, for all its models */
  /* Stands for a subject's library where the subject is a function of the host. Its shim
   * (device/gpu/shim.h) learns when a worker has opened the GPU. */
  const char *library;
  bool calls_on_emulator; /* such a function can run there too */
  /* Follows the printing of a failure that has been saved. */
  void (*explain)(const wc_entry *entry, const wc_outcome *outcome, const char *case_file);
} wc_host;

/* It must last as long as the process. */
void wc_set_host(const wc_host *chosen);

/* Adopts the models of a file that wc_is_hosted_source accepts. */
bool wc_host_load_models(wc_session *session, const char *path, wc_error *error);

/* Adds the entries of all hosted models. Any `subjects` replace the .cu files that they name. */
wc_exit wc_host_load_entries(wc_session *session, const wc_strings *subjects);

/* Does nothing unless the entry's model is hosted. */
void wc_host_explain(const wc_entry *entry, const wc_outcome *outcome, const char *case_file);

#endif
