/* `warpcheck fuzz`, and its two halves for the libFuzzer programs in fuzz/. */
#ifndef WC_TOOLS_FUZZ_FUZZ_H
#define WC_TOOLS_FUZZ_FUZZ_H

#include "session/session.h"
#include "tools/fuzz/inputs.h"

/* `corpus` is a folder that keeps the inputs for the next run, or NULL. */
wc_exit wc_fuzz_subjects(wc_session *session, const char *corpus);

/* Chooses the emulator, and sets the plan's entries to instrumented builds of the subjects. */
wc_exit wc_fuzz_load(wc_session *session);
/* Fuzzes those entries, and publishes the report. The exit code is no better than `so_far`. */
wc_exit wc_fuzz_run(wc_session *session, const wc_fuzzer *fuzzer, wc_exit so_far);

#endif
