/* Names in a case file that its run did not draw, such as mistyped ones. */
#ifndef WC_CAMPAIGN_UNUSED_NAMES_H
#define WC_CAMPAIGN_UNUSED_NAMES_H

#include "case/case_file.h"
#include "trial/shared_state.h"

/* `run` holds the outcome and the record of `call`. */
void wc_warn_of_unused_names(const wc_saved_call *call, const wc_shared_state *run);

#endif
