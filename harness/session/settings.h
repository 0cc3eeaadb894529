/* Settings written as NAME=VALUE, each of which fixes a value that a pair would draw. */
#ifndef WC_SESSION_SETTINGS_H
#define WC_SESSION_SETTINGS_H

#include "base/text.h"
#include "case/case.h"

/* The value of the last assignment to `name`, or NULL. */
const char *wc_assigned(const wc_strings *assignments, const char *name);
/* Adds NAME=VALUE to a case. */
bool wc_assign(wc_case *c, const char *assignment, wc_error *error);

/* Warns if one of `settings` is not among what the run drew: a misspelling must not pass. */
wc_exit wc_check_settings(const wc_case *settings, const wc_record *record);

#endif
