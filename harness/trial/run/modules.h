/* The subjects that a worker has loaded. */
#ifndef WC_TRIAL_RUN_MODULES_H
#define WC_TRIAL_RUN_MODULES_H

#include "trial/setup.h"

#include <pthread.h>

typedef struct wc_modules {
  const wc_entries *entries;
  const wc_backend *backend;
  wc_loaded_entry *codes; /* for each entry */
  pthread_mutex_t lock;
  uint32_t copies;
  bool jittered; /* it loads the entries' jittered libraries */
  bool copying;  /* libraries are loaded from copies, since the originals have been loaded */
  bool foreign;  /* one of them was not built by warpcheck */
  _Atomic uint64_t begun, ended; /* cases that this process has run */
  _Atomic bool ran_large_case;
  _Atomic int64_t kept_bytes; /* of device memory, by the copies that have served one case */
} wc_modules;

void wc_modules_open(wc_modules *modules, const wc_entries *entries, const wc_backend *backend);

/* The same for the jittered libraries. Their kernels read the case's seed from a variable, so each
 * slot needs copies of its own. */
void wc_modules_open_jittered(wc_modules *modules, const wc_entries *entries,
                              const wc_backend *backend);

/* Loads the entry's library on first use. NULL, with the cause, if that fails. */
const wc_loaded_entry *wc_modules_get(wc_modules *modules, size_t index, wc_error *error);

/* Whether a copy of the library that is loaded now would be as fresh as one in a new process. */
bool wc_modules_can_copy(wc_modules *modules, size_t index);
/* Loads a copy of the entry's library that nothing else uses. */
bool wc_modules_copy(wc_modules *modules, size_t index, wc_loaded_entry *code, wc_error *error);

/* Resets the subjects without a new process, since a GPU context takes a large part of a second to
 * make. The worker loads a new copy of each library, whose host and device variables start afresh.
 * That is enough only for libraries that warpcheck built: others may keep state in their own
 * dependencies. */
bool wc_modules_can_renew(const wc_modules *modules);
void wc_modules_renew(wc_modules *modules);

#endif
