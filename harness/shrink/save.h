/* Saving a failure as a case file. */
#ifndef WC_SHRINK_SAVE_H
#define WC_SHRINK_SAVE_H

#include "shrink/failure.h"
#include "subject/build.h"

/* `traits` are those that the command line added, or NULL. wc_case_file_save gives the name. */
bool wc_failure_save(const char *folder, const wc_plan *plan, const wc_failure *failure,
                     const wc_build_options *build, const char *traits, char **name,
                     wc_error *error);

#endif
