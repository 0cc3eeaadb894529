/* `warpcheck cover`: a campaign on the emulator that counts the lines and branches it reaches. */
#ifndef WC_TOOLS_COVER_COVER_H
#define WC_TOOLS_COVER_COVER_H

#include "session/session.h"

/* Prints what was not reached, and saves coverage.info beside the report. */
wc_exit wc_cover(wc_session *session);

#endif
