/* Shared by the files of the ordered set's pair. */
#ifndef WC_PAIRS_SET_H
#define WC_PAIRS_SET_H

#include "ref/set_batch.h"

#include <warpcheck/pair.h>

enum { WC_SET_CREATE, WC_SET_APPLY, WC_SET_RANGE, WC_SET_DESTROY, WC_SET_LEVEL };

#define WC_SET_MOST_KEYS                                                                           \
  (UINT64_C(1) << 27) /* in one batch: the model holds them all on the host */

typedef struct {
  uint64_t n;
  uint8_t *ops;
  uint64_t *keys;
} wc_set_batch;

/* The subject's set, as the model knows it. */
typedef struct {
  wc_test *t;
  uint64_t capacity;
  uint64_t inserts; /* insert operations since it was created */
  wck_ref_set model;
} wc_set;

/* ---- set_calls.c: each makes calls and judges them. `timing` may be NULL. ---- */

wc_set wc_set_create(wc_test *t, uint64_t capacity, const uint64_t *sample, uint64_t sample_n);
/* Also checks what the set holds afterwards. Returns how many inserts reported full. */
uint64_t wc_set_apply(wc_set *set, const wc_set_batch *batch, const char *timing);
void wc_set_range(wc_set *set, uint64_t first, uint64_t last, uint64_t room, const char *timing);
/* The same for any pair that has a `range` at that place in its functions. */
void wc_set_call_range(wc_test *t, size_t function, const wck_ref_set *model, uint64_t first,
                       uint64_t last, uint64_t room, const char *timing);
/* The highest key that the subject has not reserved. */
uint64_t wc_set_last_key(const wc_test *t);

/* ---- set_judge.c ---- */

wck_ref_set wc_set_model_of(wc_test *t, const wc_set_batch *batch, wck_set_op op);
/* Moves the model past the batch, if its results are right. Returns how many are "full". */
uint64_t wc_set_judge(wc_set *set, const wc_set_batch *batch, const uint8_t *results);
/* The same for a batch that returned an error, given the keys that the set now lists. */
void wc_set_judge_failed(wc_set *set, const wc_set_batch *batch, const wck_ref_set *listed);

/* ---- set_levels.c ---- */

void wc_set_check_levels(wc_set *set);

/* ---- set_random.c ---- */

void wc_set_random_history(wc_test *t);

/* ---- set_bench.c ---- */

#define WC_SET_BENCH "history=bench n=2^24 sample=2^16"

/* The keys that `bench` uses, for the set and for its peer. */
typedef struct {
  uint64_t n, sample_n;
  uint64_t *keys, *shuffled, *sample;
  double finds, erases; /* shares of a mixed batch; the rest inserts */
  uint64_t rounds;
  uint64_t batch;             /* the keys of `shuffled` that are looked up */
  uint64_t first, last, room; /* the range that is listed, and how many keys that may hold */
} wc_set_workload;

wc_set_workload wc_set_draw_workload(wc_test *t);
wc_set_batch wc_set_batch_of(wc_test *t, wck_set_op op, uint64_t *keys, uint64_t n);
void wc_set_bench_history(wc_test *t);

#endif
