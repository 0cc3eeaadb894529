/* Explaining a failure by experiments on its final case. */
#ifndef WC_SHRINK_EXPLAIN_H
#define WC_SHRINK_EXPLAIN_H

#include "shrink/failure.h"

/* Sets the failure's explanation and its kind. An experiment that fails to show a cause, or for
 * which no time is left, claims nothing. */
void wc_explain(wc_failure *failure, wc_worker *worker);

#endif
