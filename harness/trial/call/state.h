/* What lasts from one call of a test to the next. Only this folder includes it. */
#ifndef WC_TRIAL_CALL_STATE_H
#define WC_TRIAL_CALL_STATE_H

#include "trial/test.h"

typedef struct wc_call_state {
  wc_graph *graph;          /* to destroy, however the test ends */
  wc_cuda_error left_error; /* one that the subject left unread */
  void *object;             /* of a history */
  bool alive;               /* `object` is to be destroyed, however the test ends */
  size_t destroy;           /* the index of the function for that */
  struct wc_stopwatch *stopwatch;
  bool told; /* the pair has described a call that it has not made yet */
} wc_call_state;

/* Ends the test as the pair's error if `t` is a chunk's handle. */
static inline void wc_refuse_call_in_chunk(wc_test *t) {
  if (t->in_chunk)
    wc_end(t, WC_PAIR_ERROR, "the subject is called inside a chunk");
}

#endif
