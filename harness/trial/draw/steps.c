/* The steps of a history. */
#include "trial/draw/state.h"

bool wc_next_step(wc_test *t, uint32_t most) {
  if (most > WC_MAX_STEPS || t->draw->step > t->draw->steps)
    wc_end(t, WC_PAIR_ERROR, "a test has one loop of at most %d steps", WC_MAX_STEPS);
  if (t->draw->step == 0)
    t->draw->steps = (uint32_t)wc_resolve_number(t, WC_STEPS, WC_DRAW_INTEGER, WC_ROLE_OWN, 0, most,
                                                 wc_random_between(t, (most + 3) / 4, most));
  t->draw->step++;
  return t->draw->step_is_new = wc_is_in_step(t);
}
