/* What a shrunk case still needs, and what that says about the fault. */
#ifndef WC_SHRINK_CAUSE_H
#define WC_SHRINK_CAUSE_H

#include "base/text.h"
#include "shrink/failure.h"

/* Sets the failure's kind to its cause, where the case shows one. */
void wc_name_cause(wc_failure *failure);

/* Appends a phrase for each need, with the trait that would put it out of scope. */
void wc_list_needs(const wc_failure *failure, wc_strings *needs);

#endif
