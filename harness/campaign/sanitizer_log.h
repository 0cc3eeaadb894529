/* Reads the findings in the output of compute-sanitizer's tools. */
#ifndef WC_CAMPAIGN_SANITIZER_LOG_H
#define WC_CAMPAIGN_SANITIZER_LOG_H

#include "case/outcome.h"
#include "subject/suppressions.h"

/* Makes an outcome of the first finding that is not suppressed. False if there is none.
 * `suppressions` may be NULL. */
bool wc_read_sanitizer_log(const char *log, const wc_suppressions *suppressions,
                           wc_outcome *outcome);
/* Whether the log has any finding, suppressed or not. */
bool wc_sanitizer_log_has_finding(const char *log);

#endif
