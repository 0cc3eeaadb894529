/* What a pass leaves open about its own cases: outputs that nobody compared, skips, and what the
 * emulator let through. */
#ifndef WC_REPORT_CAVEATS_H
#define WC_REPORT_CAVEATS_H

#include "base/text.h"
#include "case/tally.h"

#include <jansson.h>

/* Sets the keys of a result that apply. `library` is the subject's, or NULL if the tally has no
 * offsets into it. */
void wc_set_caveats(json_t *result, const wc_tally *tally, const char *library);
/* Adds those of a result to a tally. */
void wc_tally_add_caveats(wc_tally *tally, const json_t *result);
/* Adds a line for each caveat of a result that passed. */
void wc_tell_caveats(const json_t *result, wc_strings *lines);

#endif
