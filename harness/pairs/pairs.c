#include "pairs/pairs.h"

const wc_pair *const wc_builtin_pairs[] = {
    &wc_scan_exclusive_pair,
    &wc_scan_inclusive_pair, /* */
    &wc_select_less_pair,
    &wc_select_flagged_pair, /* */
    &wc_multiselect_pair,
    &wc_topk_pair,
    &wc_topk_rows_pair, /* */
    &wc_filter_pair,    /* */
    &wc_set_pair,
    &wc_sorted_array_pair, /* */
    &wc_philox_pair,
    NULL,
};
