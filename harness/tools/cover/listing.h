/* Coverage on a terminal. */
#ifndef WC_TOOLS_COVER_LISTING_H
#define WC_TOOLS_COVER_LISTING_H

#include "tools/cover/lines.h"

#include <stdio.h>

/* Prints each line and branch that no case reached, and the device code that was not compiled at
 * all, as "FILE:LINE: what: source"; then a table of the files. */
void wc_print_coverage(FILE *stream, const wc_coverage *coverage);

#endif
