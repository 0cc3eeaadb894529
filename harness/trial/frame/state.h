/* The test's latest frame, and what has been read from it. Only this folder includes it. */
#ifndef WC_TRIAL_FRAME_STATE_H
#define WC_TRIAL_FRAME_STATE_H

#include "trial/frame/frame.h"

/* The part of a large buffer that was last read back. */
typedef struct {
  uint64_t first, count;
  const uint8_t *bytes;
} wc_window;

typedef struct wc_frame_state {
  wc_frame *latest;
  wc_window windows[WC_MAX_BUFFERS];
  bool has_outputs;
  _Atomic bool read, elements_read; /* chunks set these for the whole test, from their threads */
} wc_frame_state;

#endif
