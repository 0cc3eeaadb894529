/* The folders given to `merge`, and which of them make up one campaign. */
#ifndef WC_REPORT_MERGE_SHARD_H
#define WC_REPORT_MERGE_SHARD_H

#include "report/tree.h"

#define WC_UNKNOWN_SHARD UINT64_MAX

typedef struct {
  const char *folder;
  json_t *report; /* NULL if none can be read; only the head of one if the run did not finish */
  uint64_t index;
  bool counts;   /* its results go into the merged report */
  bool foreign;  /* the folder may hold anything, so no rerun is sent there */
  char *trouble; /* ends a sentence that names it: "was interrupted"; NULL if it is whole */
} wc_shard;

typedef struct {
  wc_shard *items;
  size_t count;
  const wc_shard *reference; /* has the settings that most share; NULL if no folder tells any */
  uint64_t expected;         /* the N of --shard I/N */
  uint64_t counted;
} wc_shards;

/* This cannot fail: what is wrong with a folder is noted in its shard's `trouble`. If a shard is
 * given several times, only one copy counts. */
wc_shards wc_shards_open(char *const *folders, size_t count);
void wc_shards_free(wc_shards *shards);

/* Takes over `trouble`. A shard keeps only its first. */
void wc_shard_blame(wc_shard *shard, char *trouble);

#endif
