/* The names by which a subject offers its entry points. */
#ifndef WC_SUBJECT_SYMBOLS_H
#define WC_SUBJECT_SYMBOLS_H

#include "base/text.h"

/* Adds to `names` the functions and data that the library exports with the prefix wck_, and to
 * `mangled` the demangled text of those that would have it but for a missing extern "C". The
 * library is read, not loaded. */
bool wc_exported_names(const char *library, wc_strings *names, wc_strings *mangled,
                       wc_error *error);

/* Adds the distinct wck_ identifiers outside comments and strings in the file at the path `source`.
 * This is a guess, for a file that did not compile: it misses names that macros put together. */
void wc_guess_names(const char *source, wc_strings *names);
/* The same for a text. */
void wc_names_in_text(const char *code, wc_strings *names);

#endif
