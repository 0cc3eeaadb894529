/* The folder that --out names. */
#ifndef WC_REPORT_FOLDER_H
#define WC_REPORT_FOLDER_H

#include "base/error.h"

#include <jansson.h>

#define WC_REPORT_FILE "report.json"
/* This file exists from the start of a run until its report is written. If the run is killed, an
 * earlier run's report then cannot be taken for its own. */
#define WC_UNFINISHED_FILE "unfinished.json"

/* Proves that files can be written there. `report`, unless it is NULL, stays as the mark of an
 * unfinished run. */
bool wc_folder_begin(const char *folder, const json_t *report, wc_error *error);

/* Writes every form of the report, or none. */
bool wc_folder_save(const char *folder, const json_t *report, wc_error *error);

#endif
