/* A call's buffers: placing them, filling them, and seeing what became of them. */
#ifndef WC_TRIAL_CALL_FRAME_H
#define WC_TRIAL_CALL_FRAME_H

#include "trial/test.h"

/* What the inputs hold. From WC_OTHER_VALUES on, each number gives other valid values. */
enum { WC_REAL_VALUES, WC_GARBAGE, WC_OTHER_VALUES };

/* Places `arrays` on the slot. */
wc_frame *wc_frame_new(wc_test *t, wc_slot *slot, wc_stream stream, wc_array *const *arrays,
                       size_t count);
void wc_frame_add_scratch(wc_frame *frame, size_t bytes, wc_placement placement, uint8_t poison);

/* Queues the canaries, the inputs and the poison of outputs and scratch. */
void wc_frame_fill(wc_frame *frame, uint32_t values, bool keep_scratch);

/* Reads back and waits. Ends the test at a device error or a written canary. */
void wc_frame_collect(wc_frame *frame);

/* These take the test's own frame, collected after a call on the real values. */
void wc_check_inputs(wc_test *t);
void wc_check_untouched(wc_test *t, const char *when);
/* One number for each buffer: a hash of an output, 0 for the others. */
void wc_hash_outputs(wc_test *t, uint64_t hashes[WC_MAX_BUFFERS]);

/* wc_before makes so many elements of a large input on the host, and more on the GPU. */
enum { WC_MADE_ON_HOST = 1 << 13 };

#endif
