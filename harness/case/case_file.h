/* .case files; docs/case-files.md describes the format. */
#ifndef WC_CASE_CASE_FILE_H
#define WC_CASE_CASE_FILE_H

#include "shrink/failure.h"
#include "subject/build.h"

enum { WC_CASE_FORMAT = 1 };

typedef struct {
  char *entry;
  wc_case c;
} wc_saved_call;

typedef struct {
  char *subject, *backend, *traits; /* the traits that the command line added */
  char *tool;
  wc_strings pairs; /* the user's files */
  wc_strings preprocessor;
  bool strict, shrunk;
  uint32_t runs;     /* that a replay may need to see the failure */
  size_t call_count; /* the last one fails; any others prepare for it */
  wc_saved_call calls[WC_MAX_BEFORE + 1];
} wc_saved_case;

/* Writes DIR/ENTRY-HASH.case, named by its content, and gives that name without the folder. */
bool wc_case_file_save(const char *folder, const wc_plan *plan, const wc_failure *failure,
                       const wc_build_options *build, const char *traits, char **name,
                       wc_error *error);

/* The caller frees `saved` also after an error. */
bool wc_case_file_load(const char *path, wc_saved_case *saved, wc_error *error);
void wc_saved_case_free(wc_saved_case *saved);

#endif
