/* A worker that starts by exec has none of the supervisor's memory. It inherits its socket and a
 * startup file, which holds its shared state and then a copy of the plan. */
#ifndef WC_WORKER_EXEC_H
#define WC_WORKER_EXEC_H

#include "worker/serve.h"

/* `warpcheck serve-worker FD` is for the pool, and not for users. */
#define WC_WORKER_COMMAND "serve-worker"

/* Returns a new startup file's descriptor, and maps its shared state. munmap frees that. */
int wc_startup_file_new(wc_shared_state **shared_state);

/* In a forked child: becomes `launcher`, followed by this program as a worker. Both of its output
 * streams go to `log_file`. */
_Noreturn void wc_exec_worker(const wc_plan *plan, const wc_worker_options *options,
                              const wc_strings *launcher, int startup_file, int socket,
                              int log_file);

/* The worker's main(). `descriptor` is the command's argument, and `pairs` the built-in pairs. */
_Noreturn void wc_serve_after_exec(const char *descriptor, const wc_pair *const *pairs);

#endif
