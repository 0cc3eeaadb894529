/* `warpcheck merge`: one report from the folders of a campaign's shards. */
#ifndef WC_TOOLS_MERGE_MERGE_H
#define WC_TOOLS_MERGE_MERGE_H

#include "session/session.h"

wc_exit wc_merge(wc_session *session, const wc_strings *folders);

#endif
