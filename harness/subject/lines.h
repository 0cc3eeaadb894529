/* From an address in a subject's library to a line of the user's source. */
#ifndef WC_SUBJECT_LINES_H
#define WC_SUBJECT_LINES_H

#include "case/outcome.h"

/* The name under which the generated lines of a model's call are compiled. */
#define WC_CALLS_FILE "<calls>"

/* Whether it is one of the toolkit's headers, or a file that exists only while nvcc runs. */
bool wc_is_toolkits_file(const char *path);
/* False for those, and for the emulator's and the system's headers. */
bool wc_is_users_file(const char *path);

/* `offset` is that of a return address from the library's load base. Gives the innermost inlined
 * frame outside the emulator's and the system's headers; the caller frees `*file`. False if there
 * is none, no debug information or no addr2line. */
bool wc_source_line(const char *library, uint64_t offset, char **file, uint32_t *line);

/* The same for a place of a finding, on either front end. The path starts from the current folder
 * if it lies below that. */
bool wc_place_line(const char *library, const wc_place *place, char **file, uint32_t *line);

#endif
