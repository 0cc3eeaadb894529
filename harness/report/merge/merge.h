/* One report from the shards of a campaign. */
#ifndef WC_REPORT_MERGE_MERGE_H
#define WC_REPORT_MERGE_MERGE_H

#include "report/merge/shard.h"

/* The results that one unsharded run would give. Copies each failure's case file to the folder
 * `out`, unless that is NULL, and blames the shards that turn out not to be whole. */
json_t *wc_merge_results(wc_shards *shards, const char *out);

/* Sets "shard_problems": each shard that is missing or in trouble, with the command that reruns it.
 * Gives folders that hold no report the index that they seem to be for. */
void wc_set_shard_problems(json_t *report, wc_shards *shards);

#endif
