/* The files that mutants change: each subject, and the headers it includes that are not the
 * system's or the emulator's. */
#ifndef WC_TOOLS_MUTATE_SOURCES_H
#define WC_TOOLS_MUTATE_SOURCES_H

#include "subject/build.h"

enum { WC_MAX_MUTATED_SUBJECTS = 64 };

typedef struct {
  char *path;  /* with no link or dot in it */
  char *shown; /* from the working folder, if it lies below */
  wc_text text;
  uint32_t line_count;
  bool *compiled; /* by line, from 1: the preprocessor let something of it through */
  /* By subject: the path under which it includes the file, or NULL if it does not. */
  char *spellings[WC_MAX_MUTATED_SUBJECTS];
} wc_source;

typedef struct {
  wc_source *items;
  size_t count;
} wc_sources;

/* Adds the files of the .cu file `path`, which is subject number `subject`. */
wc_build_status wc_sources_add(wc_sources *sources, size_t subject, const char *path,
                               const wc_build_options *options, wc_error *error);
void wc_sources_free(wc_sources *sources);

/* A copy of the text in which directives, and what they switch off, are blanks. The caller frees
 * it.
 */
char *wc_source_code(const wc_source *source);

#endif
