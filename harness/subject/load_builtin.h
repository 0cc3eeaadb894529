/* The entries of the built-in kernels. For a GPU and for the source front end, `make` has compiled
 * them. For the ptx front end they are compiled when they are needed, from the installed sources:
 * with the shipped tile sizes, and with the variants on CUB and cuRAND. */
#ifndef WC_SUBJECT_LOAD_BUILTIN_H
#define WC_SUBJECT_LOAD_BUILTIN_H

#include "subject/load.h"

/* As wc_load_subject. */
bool wc_load_builtin(const wc_load_options *options, wc_entries *entries,
                     wc_frontend_choice *choice, wc_error *error);

#endif
