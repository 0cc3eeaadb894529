/* Entering the subject: directly, in a graph, or beside other calls. */
#ifndef WC_TRIAL_CALL_INVOKE_H
#define WC_TRIAL_CALL_INVOKE_H

#include "trial/draw/context.h"
#include "trial/frame/frame.h"

/* Ends the test if the subject returned an error from `what`, or left one pending. */
void wc_subject_check(wc_test *t, wc_cuda_error error, const char *what);

/* These two return the subject's own result, and may be called from any thread. */
wc_cuda_error wc_invoke_query(const wc_frame *frame, const wc_call_spec *spec, size_t *bytes);
wc_cuda_error wc_invoke(const wc_frame *frame, const wc_call_spec *spec, size_t scratch_bytes);

/* Asks for the scratch, if the call takes one, and adds it to the frame. */
wc_cuda_error wc_give_scratch(wc_frame *frame, const wc_call_spec *spec, const wc_context *context);

/* Captures the call as the test's graph. */
void wc_capture(wc_test *t, const wc_call_spec *spec);
void wc_release_graph(wc_test *t);

/* Launches the test's graph if it has one, else makes the call. */
wc_cuda_error wc_issue(wc_test *t, const wc_call_spec *spec);

/* Like wc_issue, and gives the device time of the work that the call queues. */
wc_cuda_error wc_time_issue(wc_test *t, const wc_call_spec *spec, double *seconds);

/* Like wc_issue, while the frames in `others` make the same call concurrently. Those must succeed.
 */
wc_cuda_error wc_issue_beside(wc_test *t, const wc_call_spec *spec, wc_frame *const *others,
                              uint32_t count);

#endif
