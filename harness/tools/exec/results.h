/* A program's runs as the results of a report: one for each finding, or else one that passes. */
#ifndef WC_TOOLS_EXEC_RESULTS_H
#define WC_TOOLS_EXEC_RESULTS_H

#include "tools/exec/runs.h"

/* Sends what else the user should know as warnings. */
json_t *wc_program_results(const wc_session *session, const wc_program *program,
                           const wc_runs *runs);

/* The one result of a program that could not be started. */
json_t *wc_unstarted_results(const wc_program *program, const char *reason);

#endif
