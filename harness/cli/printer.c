#include "cli/printer.h"

#include "base/clock.h"
#include "report/github.h"
#include "report/suppressed.h"
#include "report/tree.h"

static void print_backend(FILE *stream, const wc_session *session) {
  fprintf(stream, "backend %s: %s", wc_backend_name(session->plan.backend), session->device);
  fprintf(stream, session->fallback_reason[0] ? " (%s)\n" : "\n", session->fallback_reason);
  fflush(stream);
}

static void print_suppressions(FILE *stream, const json_t *report) {
  wc_strings lines = {0};
  wc_tell_suppressions(report, &lines);
  for (size_t i = 0; i < lines.count; i++)
    wc_print_line(stream, "", lines.items[i]);
  wc_strings_free(&lines);
}

void wc_print_event(void *context, const wc_session *session, const wc_session_event *event) {
  wc_printer *printer = context;
  switch (event->kind) {
  case WC_SESSION_WARNING:
    wc_print_warning(event->text);
    break;
  case WC_SESSION_NOTE:
    puts(event->text);
    break;
  case WC_SESSION_BACKEND:
    print_backend(printer->heading, session);
    break;
  case WC_SESSION_FRONTEND:
    wc_print_line(printer->heading, "", event->text);
    fflush(printer->heading);
    break;
  case WC_SESSION_STARTED:
    printer->progress = (wc_progress){.start = session->start, .shown = session->start};
    break;
  case WC_SESSION_PROGRESS:
    wc_progress_show(&printer->progress, &session->plan, session->results, session->finished,
                     event->text);
    break;
  case WC_SESSION_RESULT:
    wc_progress_clear(&printer->progress);
    wc_print_result(printer->results, event->json, event->text);
    break;
  case WC_SESSION_SUMMARY:
    wc_progress_clear(&printer->progress);
    wc_print_summary(&session->plan, session->results, wc_now() - session->start);
    break;
  case WC_SESSION_REPORT:
    print_suppressions(printer->results, event->json);
    if (!printer->quiet_if_passed || wc_totals_of(event->json).code)
      wc_tell_github(printer->heading, event->json);
    break;
  }
}
