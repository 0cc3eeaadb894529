/* What stays the same for all cases of a job. */
#ifndef WC_TRIAL_SETUP_H
#define WC_TRIAL_SETUP_H

#include "trial/plan.h"
#include "trial/shared_state.h"

/* An entry's library and its functions, in a worker that has loaded them. */
typedef struct {
  void *module;
  wc_function functions[WC_MAX_FUNCTIONS];
} wc_loaded_entry;

typedef struct {
  const wc_plan *plan;
  const wc_entry *entry;
  const wc_loaded_entry *code;
  struct wc_modules *modules; /* where `code` came from, or NULL if it cannot be loaded again */
  const wc_case *overrides;
  const struct wc_choices *choices; /* if not NULL, they decide what `overrides` does not */
  struct wc_modules *jittered;      /* this slot's own copies of the jittered libraries, or NULL */
  wc_mode mode;
  wc_shared_state *shared_state;
  uint32_t threads; /* how many may judge chunks at once */
  int output;       /* the file descriptor for wc_show */
} wc_setup;

/* The pace of the entry, or NULL outside a campaign. */
static inline wc_pace *wc_pace_of(const wc_setup *setup) {
  wc_pace *paces = setup->shared_state->paces;
  return paces ? &paces[setup->entry - setup->plan->entries.items] : NULL;
}

#endif
