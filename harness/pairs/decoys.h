/* Inputs built against the samples of the built-in multiselect and top-k, with their full-size
 * tiles. Wherever a sample looks there is a decoy, one of the type's least values, so the kernel
 * must fall back on its slowest path. */
#ifndef WC_PAIRS_DECOYS_H
#define WC_PAIRS_DECOYS_H

#include <warpcheck/pair.h>

/* The samples that a kernel may take of n elements. Their sizes are powers of two. */
typedef struct {
  uint64_t min_size;
  uint64_t (*max_size)(uint64_t n);
  uint64_t (*place)(uint64_t i, uint64_t size, uint64_t n); /* the index of sample i */
} wc_sampling;

extern const wc_sampling wc_multiselect_sampling, wc_topk_sampling;

/* The input "in". It has decoys only under decoys=yes, which no campaign draws, and must then fit
 * in host memory. */
wc_array *wc_input_with_decoys(wc_test *t, uint64_t n, const wc_sampling *sampling);

#endif
