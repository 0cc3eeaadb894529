/* The built-in pairs. They use the public header alone, as a user's pair does. */
#ifndef WC_PAIRS_PAIRS_H
#define WC_PAIRS_PAIRS_H

#include <warpcheck/pair.h>

extern const wc_pair wc_scan_exclusive_pair, wc_scan_inclusive_pair;
extern const wc_pair wc_select_less_pair, wc_select_flagged_pair;
extern const wc_pair wc_multiselect_pair, wc_topk_pair, wc_topk_rows_pair;
extern const wc_pair wc_filter_pair;
extern const wc_pair wc_set_pair, wc_sorted_array_pair;
extern const wc_pair wc_philox_pair;

extern const wc_pair *const wc_builtin_pairs[]; /* ends in NULL */

#endif
