/* What a draw is about. The shrinker orders its work by a draw's role, and a failure that needs a
 * draw of the context is named after its role. */
#ifndef WC_CASE_ROLE_H
#define WC_CASE_ROLE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  WC_ROLE_GRAPH,
  WC_ROLE_CONCURRENT,
  WC_ROLE_FAILED_ALLOCATION,
  WC_ROLE_IN_PLACE,
  WC_ROLE_STREAM,
  WC_ROLE_OLD_SCRATCH,
  WC_ROLE_EARLIER_CALLS,
  WC_ROLE_REPEATS,
  WC_ROLE_POISON,
  WC_ROLE_SCRATCH_OFFSET,
  WC_ROLE_OFFSET,
  WC_ROLE_GUARD,
  WC_ROLE_LAYOUT,
  WC_ROLE_SCHEDULE,
  WC_ROLE_LOAD,
  WC_ROLE_FRESH,
  WC_ROLE_MULTIPROCESSORS,
  WC_ROLE_JITTER,
  WC_ROLE_SIZE_QUERY,
  WC_ROLE_EXTRA_CHECK,
  WC_ROLE_PATTERN,
  WC_ROLE_RECIPE, /* the other draws behind an array's values */
  WC_ROLE_OWN,    /* the pair's own draws */
  WC_ROLE_COUNT
} wc_role;

typedef struct {
  bool is_context;     /* It is a condition around the call, and none of its arguments. */
  bool per_step;       /* Each step of a history draws it anew. */
  bool costly;         /* It multiplies what a case costs, so a fuzzer seldom chooses it. */
  bool names_cause;    /* A wrong result that needs it is reported as another kind of fault. */
  bool explains_flaky; /* It leaves the timing alone, so it can explain an intermittent failure. */
  bool mimics_race;    /* It may seem needed only because it changes what a schedule does. */
} wc_role_info;

extern const wc_role_info wc_roles[WC_ROLE_COUNT];

/* The roles of the context. Where several would explain a failure, the first in this list does. */
enum { WC_CONTEXT_ROLES = 20 };
extern const wc_role wc_context_roles[WC_CONTEXT_ROLES];

/* The place of a role in that list, or WC_CONTEXT_ROLES if it is not there. */
uint32_t wc_role_rank(wc_role role);

#endif
