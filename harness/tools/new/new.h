/* `warpcheck new`: working skeletons to start from. They go to the config's folder, or the current
 * one. */
#ifndef WC_TOOLS_NEW_NEW_H
#define WC_TOOLS_NEW_NEW_H

#include "session/session.h"

/* Writes ENTRY.cu, for an entry of one of the config's pairs. */
wc_exit wc_new_subject(const wc_session *session, const char *name);
/* Writes NAME_pair.c and NAME.cu. */
wc_exit wc_new_pair(const wc_session *session, const char *name);
/* Writes KERNEL_ref.c. */
wc_exit wc_new_model(const wc_session *session, const char *subject, const char *kernel);

#endif
