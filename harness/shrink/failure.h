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

typedef struct {
  size_t entry;
  int32_t device; /* where it showed, and where it is run again */
  wc_case c;
  size_t before_count;
  wc_before_case before[WC_MAX_BEFORE];
  char tool[16]; /* the tool of compute-sanitizer that shows it, or "" */

  wc_outcome outcome;
  wc_record record;
  wc_fault_kind kind;    /* the outcome's, or the cause that shrinking laid bare */
  bool context_is_least; /* so what is left of it is needed */
  bool data_is_least;
  uint32_t needed_roles; /* a bit for each that is needed, though the context is not least */
  uint64_t index, first_size, runs;
  uint32_t seen, tries; /* of the final case, run again; `seen` may be 0 */
} wc_failure;

wc_failure *wc_failure_new(size_t entry, const wc_shared_state *shared_state,
                           const wc_case *overrides);
/* Makes the shared state's run, which was told `overrides`, the failure's case. */
void wc_failure_adopt(wc_failure *failure, const wc_shared_state *shared_state,
                      const wc_case *overrides);
void wc_failure_free(wc_failure *failure);

/* Runs `c` in the failure's place: after its earlier cases, and then in a new process. */
const wc_shared_state *wc_failure_run(wc_failure *failure, wc_worker *worker, wc_mode mode,
                                      const wc_case *c);

/* Stores the values of generated arrays in the case, unless they are very large. */
void wc_case_freeze(wc_case *c, const wc_record *record);

#endif
