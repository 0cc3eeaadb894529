/* Shows a session's events on the terminal, and tells GitHub Actions of its report. */
#ifndef WC_CLI_PRINTER_H
#define WC_CLI_PRINTER_H

#include "report/terminal.h"
#include "session/session.h"

/* A command whose standard output is data, as eval's is, sends the rest to standard error. */
typedef struct {
  FILE *heading;        /* gets the backend's name and the annotations for GitHub Actions */
  FILE *results;        /* gets each entry's result */
  bool quiet_if_passed; /* GitHub Actions is told only of a run that did not pass */
  wc_progress progress;
} wc_printer;

/* A wc_listener, whose context is a wc_printer. */
void wc_print_event(void *context, const wc_session *session, const wc_session_event *event);

#endif
