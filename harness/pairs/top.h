/* The judge of the two top-k pairs. The top k of an array is that of one row. */
#ifndef WC_PAIRS_TOP_H
#define WC_PAIRS_TOP_H

#include <warpcheck/pair.h>

typedef struct {
  wc_type type, index_type;
  uint64_t rows, cols, stride, k;
  bool sorted;
  wc_array *in, *values, *indices;
} wc_top;

/* From the first row's first element to the last row's last. */
uint64_t wc_top_input_length(const wc_top *top);

/* Draws k for rows of `cols`. Under `validates` it is at times cols + 1, which must be refused. */
uint64_t wc_top_draw_k(wc_test *t, uint64_t cols);

/* Judges the call that has just been made. Any choice among ties is right. */
void wc_top_judge(wc_test *t, const wc_top *top);

#endif
