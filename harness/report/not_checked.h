/* What a run did not check, so that a pass is not read as more than it is. */
#ifndef WC_REPORT_NOT_CHECKED_H
#define WC_REPORT_NOT_CHECKED_H

#include <jansson.h>

/* Sets the report's "not_checked" from its other fields. */
void wc_set_not_checked(json_t *report);

#endif
