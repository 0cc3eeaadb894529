/* A program's findings, as its log has them and as a report lists them. */
#ifndef WC_TOOLS_EXEC_FINDINGS_H
#define WC_TOOLS_EXEC_FINDINGS_H

#include "emu/program_log.h"
#include "subject/suppressions.h"

#include <jansson.h>

enum { WC_LISTED_FINDINGS = 100 };

typedef struct {
  json_t *failures;  /* one for each kind and set of lines, in the form of a result's "failure" */
  json_t *lacks;     /* what the emulator could not do, as sentences */
  json_t *waived;    /* the places that only --strict reports, as a result's "strict_only" */
  uint64_t unlisted; /* how often the findings past the listed ones were made */
} wc_program_findings;

/* Counts those that are suppressed, and gives the others. */
wc_program_findings wc_read_findings(const emu_program_log *log,
                                     const wc_suppressions *suppressions);

/* A failure that has only a message. */
json_t *wc_new_failure(wc_fault_kind kind, const char *message, uint64_t seed);

#endif
