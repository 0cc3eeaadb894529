/* For tests that work on a plan directly. */
#ifndef WC_TESTS_SESSION_H
#define WC_TESTS_SESSION_H

#include "session/steps.h"

/* A config for the emulator, with the built-in pairs and seed 1. */
wc_config emulator_config(void);

/* Opens a session, chooses its backend and loads the entries of `paths`, which ends in NULL. */
wc_session *loaded_session(const wc_config *config, const char *const *paths);

#endif
