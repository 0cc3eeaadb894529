/* Which instance of the subject a case meets.
 *
 * Most cases share one, so that state which a call leaves behind shows in a later call. But state
 * can also hide a fault: an attribute that one path sets and another needs, a table that is filled
 * once, a workspace that only grows. So a share of the cases get a copy that has never been called.
 * Only those see another number of multiprocessors, since a subject may rightly ask for it just
 * once. */
#ifndef WC_TRIAL_DRAW_INSTANCE_H
#define WC_TRIAL_DRAW_INSTANCE_H

#include "trial/test.h"

typedef struct {
  bool fresh;
  uint32_t multiprocessors;
} wc_instance;

/* The first draws of a case. They are the same for every attempt at it, and are recorded only where
 * they differ from the usual or the overrides name them. */
wc_instance wc_draw_instance(wc_test *t);

#endif
