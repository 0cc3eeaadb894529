/* Keeping track of the elements that a pair reads from its outputs. An element that it never reads
 * cannot have been compared. */
#ifndef WC_TRIAL_FRAME_READS_H
#define WC_TRIAL_FRAME_READS_H

#include "trial/draw/array.h"

/* Starts on the results of the latest frame. */
void wc_track_reads(wc_test *t);
/* `t` may be a chunk's handle. */
void wc_mark_read(wc_test *t, const wc_array *array, uint64_t first, uint64_t count);
/* Counts an output of the latest call as unread, for a test that read it but has no values for it.
 */
void wc_mark_unread(wc_test *t, const wc_array *array);
/* Stops, and adds what was left unread to the case's record. */
void wc_note_reads(wc_test *t);
/* Stops without a note, for a call whose outputs mean nothing. */
void wc_forget_reads(wc_test *t);

#endif
