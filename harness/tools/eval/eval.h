/* `warpcheck eval`: one case, made of the user's numbers. */
#ifndef WC_TOOLS_EVAL_EVAL_H
#define WC_TOOLS_EVAL_EVAL_H

#include "session/session.h"

/* Runs the entry and its model on the numbers in the file `path`, and has the pair print the result
 * on standard output. The config's settings also name the subject, the pairs and the file's form.
 */
wc_exit wc_eval(wc_session *session, const char *entry, const char *path);

#endif
