/* How one case ended. It holds no pointer, because it crosses from a worker to the supervisor. */
#ifndef WC_CASE_OUTCOME_H
#define WC_CASE_OUTCOME_H

#include "base/finding.h"
#include "case/case.h"
#include "case/shape.h"

#include <warpcheck/pair.h>

typedef enum {
  WC_PASSED,
  WC_FAILED,
  WC_SKIPPED,    /* the subject declined */
  WC_REJECTED,   /* the case is no valid call */
  WC_UNABLE,     /* the backend lacks something, or the machine failed: nothing is proven */
  WC_PAIR_ERROR, /* the fault is in the pair or its model, not in the subject */
  WC_ABANDONED   /* stopped from outside */
} wc_verdict;

typedef struct {
  int rank;           /* Of two verdicts on one case, the one with the higher rank stands. */
  bool is_judgement;  /* The subject's result was judged, as right or as wrong. */
  bool is_error;      /* The case could not be run as it was asked for, and the message says why. */
  bool taints_worker; /* The worker's state is unknown afterwards. */
} wc_verdict_info;

extern const wc_verdict_info wc_verdicts[];

static inline bool wc_outranks(wc_verdict a, wc_verdict b) {
  return wc_verdicts[a].rank > wc_verdicts[b].rank;
}

enum { WC_FIRST_DIFFERENCES = 3, WC_LAST_DIFFERENCES = 2 };

typedef struct {
  uint64_t index;
  wc_scalar expected, got;
  double tolerance;
} wc_difference;

/* How one array differs: the count, and the first and last few by index. */
typedef struct {
  char array[WC_NAME_SIZE];
  wc_type type;
  wc_shape shape;
  uint64_t length, count;
  uint32_t kept;
  wc_difference items[WC_FIRST_DIFFERENCES + WC_LAST_DIFFERENCES];
} wc_diff;

typedef struct {
  wc_site site;
  uint64_t offset; /* of its pc in the subject's library; 0 if unknown */
} wc_place;

typedef struct {
  char name[24];
  double value, spread; /* of a rate: the interquartile range of its times, as a share */
} wc_figure_value;

/* What a history measured. */
typedef struct {
  uint32_t rate_count, figure_count;
  wc_figure_value rates[WC_MAX_TIMINGS]; /* operations a second */
  wc_figure_value figures[WC_MAX_FIGURES];
  double random_reads, random_swaps; /* the device's ceilings, a second */
} wc_rates;

typedef struct {
  double seconds, spread; /* the median, and the interquartile range as a share of it */
  double copy_rate;       /* the device's ceiling, in bytes read plus written a second */
  double model_seconds;
  uint64_t traffic;
} wc_timing;

/* The elements of an output that still hold their poison, among those that were surveyed. */
typedef struct {
  uint64_t surveyed, count, first;
  bool whole; /* the survey covered all of the output */
  wc_shape shape;
} wc_survey;

typedef struct {
  wc_verdict verdict;
  wc_fault_kind kind;
  bool fatal; /* it cost the worker, so it may have come from another case in flight */
  char message[512];
  wc_diff diff;
  wc_survey survey; /* only if a probe asks for it */
  uint32_t place_count;
  wc_place places[WC_MAX_SITES];
  wc_timing timing;
  wc_rates rates;
} wc_outcome;

void wc_diff_add(wc_diff *diff, const wc_difference *difference);
/* Folds in the outcome of another part of the same case. */
void wc_outcome_merge(wc_outcome *outcome, const wc_outcome *part);

#endif
