/* The ways in which multiselect's ranks are spread. */
#ifndef WC_PAIRS_RANKS_H
#define WC_PAIRS_RANKS_H

#include <stdint.h>

#define WC_SPACING_LABELS "first:1 last:1 even:4 random:6 normal:2 clusters:2 run:2 repeats:2"

typedef enum {
  WC_SPACING_FIRST,    /* all are 1 */
  WC_SPACING_LAST,     /* all are n */
  WC_SPACING_EVEN,     /* from 1 to n; a lone rank is the median */
  WC_SPACING_RANDOM,   /* uniform */
  WC_SPACING_NORMAL,   /* about the median, with a deviation of n / 12 */
  WC_SPACING_CLUSTERS, /* nine consecutive ranks at a time */
  WC_SPACING_RUN,      /* all consecutive, starting again when there are more than n */
  WC_SPACING_REPEATS,  /* of at most four different ranks */
  WC_SPACING_COUNT
} wc_spacing;

/* Writes k ranks from 1 to n. If there are any, n is 1 to 2^48 and k at most 2^32. */
void wc_make_ranks(wc_spacing spacing, uint64_t seed, uint64_t n, uint64_t k, uint64_t ranks[]);

#endif
