/* How far the drawing of a case has come. Only this folder includes it. */
#ifndef WC_TRIAL_DRAW_STATE_H
#define WC_TRIAL_DRAW_STATE_H

#include "trial/draw/choices.h"
#include "trial/draw/draw.h"
#include "trial/draw/reach.h"

typedef struct wc_draw_state {
  uint64_t random; /* the state of the generator */
  wc_choice_cursor cursor;
  bool first_attempt;   /* a random case that is not drawn again after a skip */
  bool fixed_size_case; /* its size comes only once, so it gets data that hides no fault */
  bool sized;           /* the test has drawn a size */
  bool all_aligned;     /* every pointer is aligned, as fast paths need */

  const wc_reach *reach; /* NULL in an ordinary case */
  uint32_t extents;      /* how many such a case has drawn */
  bool fresh;            /* the subject has not been called before */
  double start;          /* the thread's CPU time, if the case has only so much patience */

  uint64_t calls; /* how many have taken their arrays */
  size_t pending_count;
  const wc_array *pending[WC_MAX_CALL_ARRAYS]; /* declared for the next call */

  uint32_t step, steps; /* `step` is 0 before the first, and `steps` + 1 after the last */
  bool step_is_new;     /* the step has made no call yet */
} wc_draw_state;

/* Makes `value` the simplest form of the latest draw. */
static inline void wc_shrink_toward(wc_test *t, uint64_t value) {
  wc_record *record = &t->setup->shared_state->record;
  record->draws[record->draw_count - 1].least = value;
}

static inline bool wc_is_in_step(const wc_test *t) {
  return t->draw->step > 0 && t->draw->step <= t->draw->steps;
}

#endif
