#include "pairs/ranks.h"

#include <warpcheck/pair.h>

enum { CLUSTER = 9, NORMAL_TERMS = 12, REPEATED = 4 };

static uint64_t random_below(uint64_t seed, uint64_t i, uint64_t limit) {
  return wc_scramble(wc_scramble(seed) + i) % limit;
}

static uint64_t in_runs(uint64_t seed, uint64_t n, uint64_t length, uint64_t i) {
  if (length > n)
    length = n;
  return random_below(seed, i / length, n - length + 1) + i % length;
}

/* Counts from 0. */
static uint64_t position(wc_spacing spacing, uint64_t seed, uint64_t n, uint64_t k, uint64_t i) {
  switch (spacing) {
  case WC_SPACING_LAST:
    return n - 1;
  case WC_SPACING_EVEN: /* i * (n - 1) / (k - 1), without overflow */
    return k == 1 ? (n - 1) / 2 : (n - 1) / (k - 1) * i + (n - 1) % (k - 1) * i / (k - 1);
  case WC_SPACING_RANDOM:
    return random_below(seed, i, n);
  case WC_SPACING_NORMAL: {
    uint64_t sum = 0;
    for (uint64_t term = 0; term < NORMAL_TERMS; term++)
      sum += random_below(seed, NORMAL_TERMS * i + term, n);
    return (sum + NORMAL_TERMS / 2) / NORMAL_TERMS;
  }
  case WC_SPACING_CLUSTERS:
    return in_runs(seed, n, CLUSTER, i);
  case WC_SPACING_RUN:
    return in_runs(seed, n, k, i);
  case WC_SPACING_REPEATS:
    return random_below(seed, random_below(~seed, i, REPEATED), n);
  default:
    return 0;
  }
}

void wc_make_ranks(wc_spacing spacing, uint64_t seed, uint64_t n, uint64_t k, uint64_t ranks[]) {
  for (uint64_t i = 0; i < k; i++)
    ranks[i] = 1 + position(spacing, seed, n, k, i);
}
