/* A failing case, with all that is needed to run it again and to explain it. */
#ifndef WC_SHRINK_FAILURE_H
#define WC_SHRINK_FAILURE_H

#include "case/case_file.h"
#include "worker/pool.h"

/* A case that must run first, in the same process. */
typedef struct {
  size_t entry;
  wc_case c;
} wc_before_case;

/* What experiments on the final case have shown. Zeroed, they have shown nothing. */
typedef struct {
  char text[320];               /* a sentence on the cause, or "" */
  char unwritten[WC_NAME_SIZE]; /* the output that was never written, or "" */
  bool reads_absent_lane;       /* the result depends on `shuffle` */
  wc_place shuffle;
  uint32_t cured_roles;    /* a bit for each role whose trait makes the case pass */
  uint32_t cured_specials; /* the same for each of wc_special_floats */
  uint32_t alignment;      /* the least that makes it pass, or 0 */
} wc_explanation;

typedef struct {
  size_t entry;
  int32_t device; /* where it showed, and where it is run again */
  wc_case c;
  size_t before_count;
  wc_before_case before[WC_MAX_BEFORE];
  char tool[16]; /* the tool of compute-sanitizer that shows it, or "" */

  wc_outcome outcome;
  wc_record record;
  wc_fault_kind kind;    /* the outcome's kind, or the cause that shrinking found */
  bool context_is_least; /* the context is fully shrunk, so all that is left of it is needed */
  bool data_is_least;
  uint32_t needed_roles; /* a bit for each role known to be needed before that */
  wc_explanation explanation;
  uint64_t index, first_size, runs;
  uint32_t seen, tries; /* the final case failed in `seen` of `tries` reruns, perhaps in none */
} wc_failure;

wc_failure *wc_failure_new(size_t entry, const wc_shared_state *shared_state,
                           const wc_case *overrides);
/* Replaces the failure's case with the one in `shared_state`, which ran with `overrides`. */
void wc_failure_adopt(wc_failure *failure, const wc_shared_state *shared_state,
                      const wc_case *overrides);
void wc_failure_free(wc_failure *failure);

/* Runs `c` instead of the failure's case. If the failure needs earlier cases, they run first, on a
 * freshly loaded subject. */
const wc_shared_state *wc_failure_run(wc_failure *failure, wc_worker *worker, wc_mode mode,
                                      const wc_case *c);

/* Stores the values of generated arrays in the case, unless they are very large. */
void wc_case_freeze(wc_case *c, const wc_record *record);

#endif
