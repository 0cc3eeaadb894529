/* Whether the results of a concurrent batch are linearizable. Operations on different keys commute,
 * so each key is judged alone. */
#ifndef WCK_REF_SET_BATCH_H
#define WCK_REF_SET_BATCH_H

#include "set.h"

#include <stdbool.h>

/* All that a batch reported about one key. */
typedef struct {
  uint64_t key;
  bool held;                                             /* before the batch */
  size_t counts[WCK_SET_OP_COUNT][WCK_SET_RESULT_COUNT]; /* of each result of each op */
} wck_ref_set_tally;

/* Whether some order of the key's operations gives those results. Every such order leaves the same
 * state, `*held_after`. An insert that reports full fits anywhere. */
bool wck_ref_set_explains(const wck_ref_set_tally *tally, bool *held_after);

typedef struct {
  uint64_t key;
  uint8_t op, result; /* a wck_set_op and a wck_set_result */
} wck_ref_set_event;

/* Judges every key, in time linear in `n` and the size of `before`. `events` has room for 2 * n,
 * and is overwritten. True, with the keys now held in `after`, which needs room for those held
 * before and those added; or false, with the lowest key that no order explains in `culprit`. */
bool wck_ref_set_judge(const wck_ref_set *before, wck_ref_set_event *events, size_t n,
                       wck_ref_set *after, wck_ref_set_tally *culprit);

/* Makes `set` the distinct keys of the events, which have room for 2 * n and are overwritten. */
void wck_ref_set_of(wck_ref_set_event *events, size_t n, wck_ref_set *set);

#endif
