/* From a subject's path to its entries. The supervisor never loads a subject's code itself. */
#ifndef WC_SUBJECT_LOAD_H
#define WC_SUBJECT_LOAD_H

#include "subject/choose.h"
#include "subject/entry.h"

#define WC_BUILTIN "builtin" /* the name of the subject made of the kernels in gpu/ */

typedef struct {
  const wc_pair *const *pairs;
  wc_build_options build;
  const char *only;           /* globs on entry names with | between them, or NULL */
  bool with_peers;            /* a glob that matches a pair's name also keeps its peer's entries */
  const char *traits;         /* added to every entry's, or NULL */
  const char *prefers_source; /* the reason to, as wc_choose_and_build takes it, or NULL */
  const char *needed;         /* like `only`, but it just spares compiling other built-in kernels */
  bool jitter;                /* a source for a GPU is also built with jitter */
} wc_load_options;

/* Appends the subject's entries that match. One that cannot run here has a `skip_reason`. False is
 * the user's error: the subject is unreadable, does not compile, or names things wrongly. */
bool wc_load_subject(const char *path, const wc_load_options *options, wc_entries *entries,
                     wc_frontend_choice *choice, wc_error *error);

/* The same for a library that has been built. */
bool wc_load_library(const char *subject, const char *library, wc_frontend frontend,
                     const wc_load_options *options, wc_entries *entries, wc_error *error);

/* Whether it names an entry point that the options select and need. */
bool wc_symbol_is_wanted(const wc_load_options *options, const char *symbol);

#endif
