/* The program's standard streams, which may be closed or lose their reader. */
#ifndef WC_CLI_STREAMS_H
#define WC_CLI_STREAMS_H

#include "base/error.h"

/* Call it before any file is opened. A broken pipe is then an error of the write, and no signal. */
void wc_guard_standard_streams(void);

/* Returns `code`, or "not proven" with a warning if output has been lost since the last call. A
 * reader that has left, as `head` does, has seen enough: that changes no verdict. */
wc_exit wc_flush_output(wc_exit code);

#endif
