/* `warpcheck mutate`: plants small faults in the subjects, and counts how many a campaign finds. */
#ifndef WC_TOOLS_MUTATE_MUTATE_H
#define WC_TOOLS_MUTATE_MUTATE_H

#include "session/session.h"
#include "tools/mutate/mutation.h"

/* Prints the survivors and the score, and saves mutation.json in the config's folder. */
wc_exit wc_mutate(wc_session *session, const wc_mutation_options *options);

#endif
