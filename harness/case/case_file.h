/* Reading and writing .case files; docs/formats.md describes the format. */
#ifndef WC_CASE_CASE_FILE_H
#define WC_CASE_CASE_FILE_H

#include "base/text.h"
#include "case/case.h"

enum {
  WC_CASE_FORMAT = 1,
  WC_MAX_BEFORE = 32 /* the most cases that may have to run before the one that fails */
};

typedef struct {
  char *entry;
  wc_case c;
} wc_saved_call;

typedef struct {
  char *subject, *backend;
  char *frontend;   /* of the emulator; "" or NULL if the file names none */
  char *traits;     /* those that the command line added */
  char *tool;       /* the tool of compute-sanitizer that shows the failure, or "" */
  const char *kind; /* the kind of fault, as wc_fault_name gives it; NULL if the file has none */
  wc_strings pairs; /* the user's files */
  wc_strings directives; /* the command line's "NAME=VALUE" that models took */
  wc_strings preprocessor;
  bool strict, shrunk;
  uint32_t runs;     /* how many runs a replay may need to see the failure */
  size_t call_count; /* the last one fails; any others prepare for it */
  wc_saved_call calls[WC_MAX_BEFORE + 1];
} wc_saved_case;

/* Writes FOLDER/ENTRY-HASH.case, named by its content, and gives that name without the folder. */
bool wc_case_file_save(const char *folder, const wc_saved_case *saved, char **name,
                       wc_error *error);

/* The caller frees `saved` also after an error. */
bool wc_case_file_load(const char *path, wc_saved_case *saved, wc_error *error);
/* Whether it failed on the source front end, which was once the emulator's only one. */
bool wc_case_is_from_source(const wc_saved_case *saved);
void wc_saved_case_free(wc_saved_case *saved);

#endif
