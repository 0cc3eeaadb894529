#include "case/role.h"

/* clang-format off */
const wc_role_info wc_roles[WC_ROLE_COUNT] = {
    /*                             context  per step costly   cause    flaky    race */
    [WC_ROLE_GRAPH]             = {true,    false,   true,    true,    true,    true},
    [WC_ROLE_CONCURRENT]        = {true,    false,   true,    true,    true,    true},
    [WC_ROLE_FAILED_ALLOCATION] = {true,    true,    true,    true,    true,    true},
    [WC_ROLE_IN_PLACE]          = {true,    false,   false,   true,    true,    true},
    [WC_ROLE_STREAM]            = {true,    false,   false,   true,    true,    true},
    [WC_ROLE_OLD_SCRATCH]       = {true,    false,   false,   true,    false,   true},
    [WC_ROLE_EARLIER_CALLS]     = {true,    false,   true,    true,    false,   true},
    [WC_ROLE_REPEATS]           = {true,    false,   true,    true,    false,   true},
    [WC_ROLE_POISON]            = {true,    false,   false,   true,    false,   true},
    [WC_ROLE_SCRATCH_OFFSET]    = {true,    false,   false,   true,    false,   true},
    [WC_ROLE_OFFSET]            = {true,    false,   false,   true,    false,   true},
    [WC_ROLE_GUARD]             = {true,    false,   false,   false,   false,   true},
    [WC_ROLE_LAYOUT]            = {true,    false,   false,   false,   true,    true},
    [WC_ROLE_SCHEDULE]          = {true,    false,   false,   false,   false,   false},
    [WC_ROLE_LOAD]              = {true,    false,   true,    false,   false,   false},
    [WC_ROLE_FRESH]             = {true,    false,   true,    false,   false,   false},
    [WC_ROLE_MULTIPROCESSORS]   = {true,    false,   true,    false,   false,   false},
    [WC_ROLE_JITTER]            = {true,    false,   false,   true,    true,    false},
    [WC_ROLE_SIZE_QUERY]        = {true,    false,   true,    false,   false,   false},
    [WC_ROLE_EXTRA_CHECK]       = {true,    false,   true,    false,   false,   false},
    [WC_ROLE_PATTERN]           = {false,   true,    false,   false,   false,   false},
    [WC_ROLE_RECIPE]            = {false,   true,    false,   false,   false,   false},
    [WC_ROLE_OWN]               = {false,   true,    false,   false,   false,   false},
};
/* clang-format on */

const wc_role wc_context_roles[WC_CONTEXT_ROLES] = {
    WC_ROLE_GRAPH,      WC_ROLE_CONCURRENT,  WC_ROLE_FAILED_ALLOCATION,
    WC_ROLE_IN_PLACE,   WC_ROLE_LAYOUT,      WC_ROLE_STREAM,
    WC_ROLE_JITTER,     WC_ROLE_OLD_SCRATCH, WC_ROLE_EARLIER_CALLS,
    WC_ROLE_REPEATS,    WC_ROLE_POISON,      WC_ROLE_SCRATCH_OFFSET,
    WC_ROLE_OFFSET,     WC_ROLE_GUARD,       WC_ROLE_SCHEDULE,
    WC_ROLE_LOAD,       WC_ROLE_FRESH,       WC_ROLE_MULTIPROCESSORS,
    WC_ROLE_SIZE_QUERY, WC_ROLE_EXTRA_CHECK};

uint32_t wc_role_rank(wc_role role) {
  uint32_t rank = 0;
  while (rank < WC_CONTEXT_ROLES && wc_context_roles[rank] != role)
    rank++;
  return rank;
}
