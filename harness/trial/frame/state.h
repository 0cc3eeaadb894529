/* The test's latest frame, and what has been read from it. Only this folder includes it. */
#ifndef WC_TRIAL_FRAME_STATE_H
#define WC_TRIAL_FRAME_STATE_H

#include "trial/frame/frame.h"

/* The part of a large buffer that was last read back. */
typedef struct {
  uint64_t first, count;
  const uint8_t *bytes;
} wc_window;

/* Which elements of an output the pair has read. Chunks mark them from their threads. */
typedef struct {
  const wc_array *output; /* NULL if the buffer holds no result */
  _Atomic uint64_t
      *bits; /* one for each element; NULL for a large output, which has only `count` */
  _Atomic uint64_t count;
} wc_reads;

typedef struct wc_frame_state {
  wc_reads reads[WC_MAX_BUFFERS];
  wc_frame *latest;
  wc_window windows[WC_MAX_BUFFERS];
  bool has_outputs;
  _Atomic bool read, elements_read; /* chunks set these for the whole test, from their threads */
} wc_frame_state;

#endif
