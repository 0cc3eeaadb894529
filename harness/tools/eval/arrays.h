/* An entry's input arrays, read from a user's file or from a list among the settings. */
#ifndef WC_TOOLS_EVAL_ARRAYS_H
#define WC_TOOLS_EVAL_ARRAYS_H

#include "case/case.h"
#include "subject/entry.h"

/* Whether the assignment is NAME=VALUE with this name. */
bool wc_assigns_to(const char *assignment, const char *name);
/* Whether NAME=VALUE says how a file is read. */
bool wc_is_file_setting(const char *assignment);

/* Adds to `c` the array that `input` describes, and its size. */
bool wc_read_eval_input(const wc_entry *entry, const wc_eval_input *input, const char *path,
                        const wc_strings *assignments, wc_case *c, wc_error *error);
/* The same for the one array that the entry takes from a file. */
bool wc_read_file_input(const wc_entry *entry, const char *path, const wc_strings *assignments,
                        wc_case *c, wc_error *error);

#endif
