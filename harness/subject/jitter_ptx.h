/* Rewrites PTX so that threads sleep, now and then, before their memory accesses and barriers. */
#ifndef WC_SUBJECT_JITTER_PTX_H
#define WC_SUBJECT_JITTER_PTX_H

#include "base/text.h"
#include "subject/cache.h"

typedef struct {
  /* What nvcc --resource-usage printed for the code as it was. A kernel that is named there gets a
   * limit on its registers, so that it still launches with as many threads and resident blocks. */
  const char *resource_usage;
  bool kernels_only; /* functions that were not inlined stay as they are */
} wc_jitter_options;

/* Appends the rewritten text, and returns the number of places that may sleep. */
size_t wc_jitter_ptx(const char *ptx, const wc_jitter_options *options, wc_text *out);

/* Adds what the rewriting inserts, so that a cache can tell its versions apart. */
void wc_key_add_jitter(wc_cache_key *key);

#endif
