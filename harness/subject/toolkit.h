/* What belongs to the CUDA toolkit, judged by name alone, so that no toolkit need be installed. */
#ifndef WC_SUBJECT_TOOLKIT_H
#define WC_SUBJECT_TOOLKIT_H

#include <stdbool.h>

/* `header` is as written in an #include. */
bool wc_is_toolkit_header(const char *header);

/* A global function, type, constant or namespace; qualifiers and arguments may follow it. */
bool wc_is_toolkit_name(const char *name);

#endif
