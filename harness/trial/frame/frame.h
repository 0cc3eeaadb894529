/* A frame is one call's buffers on one slot: placing them, filling them and reading them back. */
#ifndef WC_TRIAL_FRAME_FRAME_H
#define WC_TRIAL_FRAME_FRAME_H

#include "trial/draw/array.h"

typedef struct {
  wc_buffer buffer;
  uint8_t *upload;                  /* pinned; NULL unless it is an input that has `inside` */
  uint8_t *before, *inside, *after; /* pinned copies after the call; no `inside` if it is large */
} wc_frame_buffer;

typedef struct wc_frame {
  wc_test *test;
  wc_slot *slot;
  wc_stream stream;
  size_t count;
  const wc_array *arrays[WC_MAX_BUFFERS]; /* the scratch, if any, is last */
  wc_frame_buffer buffers[WC_MAX_BUFFERS];
  wc_array scratch;
  uint32_t values; /* of the latest fill */
} wc_frame;

/* What the inputs hold. From WC_OTHER_VALUES on, each number gives other valid values. */
enum { WC_REAL_VALUES, WC_GARBAGE, WC_OTHER_VALUES };

/* Gives the test its state for frames. A chunk reads the latest frame of the whole test. */
void wc_frames_open(wc_test *t);
void wc_frames_open_chunk(wc_test *chunk, const wc_test *whole);

/* Begins a call: places the arrays declared for it on the test's slot, as its latest frame. */
wc_frame *wc_frame_next(wc_test *t, wc_stream stream);
/* NULL before the first call. */
wc_frame *wc_latest_frame(const wc_test *t);
/* Places the arrays of `frame`, without its scratch, on another slot for a concurrent call. */
wc_frame *wc_frame_copy(const wc_frame *frame, wc_slot *slot, wc_stream stream);
void wc_frame_add_scratch(wc_frame *frame, size_t bytes, wc_placement placement, uint8_t poison);

/* Queues the canaries, the inputs and the poison of outputs and scratch. */
void wc_frame_fill(wc_frame *frame, uint32_t values, bool keep_scratch);

/* Reads back and waits. Ends the test at a device error, or if a canary or padding was written. */
void wc_frame_collect(wc_frame *frame);

/* How much the pair has looked at the outputs of all its calls so far. */
typedef struct {
  bool exist;         /* A call had an output that is not empty. */
  bool read;          /* The pair asked for a part of an output. */
  bool elements_read; /* One such part was not empty. */
} wc_output_use;
wc_output_use wc_outputs_used(const wc_test *t);

#endif
