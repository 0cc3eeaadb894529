/* What judging keeps between the calls of a test. Only this folder includes it. */
#ifndef WC_TRIAL_JUDGE_STATE_H
#define WC_TRIAL_JUDGE_STATE_H

#include "trial/test.h"

typedef struct wc_judge_state {
  bool shown;               /* a result was printed */
  double model_start;       /* the thread's CPU time at wc_model_begin */
  struct wc_chunks *chunks; /* in a chunk's handle: all the chunks, and the index of this one */
  uint64_t chunk;
} wc_judge_state;

#endif
