/* The paths in a case file start from the folder where it was found, which it does not record. */
#ifndef WC_CAMPAIGN_CASE_PATHS_H
#define WC_CAMPAIGN_CASE_PATHS_H

#include "case/case_file.h"

/* If the subject and the pairs of `saved` are not there from the current folder, looks for the
 * nearest folder above `file` from which they are, and makes all of its paths start there. With
 * neither a subject nor pairs it goes by the -I folders. Returns that folder, which the caller
 * frees, or NULL if the paths stay as they are. */
char *wc_locate_case_paths(const char *file, wc_saved_case *saved);

#endif
