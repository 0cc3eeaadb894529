/* Reads one column of numbers from a user's file. docs/formats.md lists the forms. */
#ifndef WC_TOOLS_EVAL_INPUT_H
#define WC_TOOLS_EVAL_INPUT_H

#include "base/error.h"

#include <warpcheck/types.h>

/* Each is the text of the NAME=VALUE argument of that name, or NULL. */
typedef struct {
  const char *column;    /* a header's name, or a number from 1 */
  const char *format;    /* text, npy or raw */
  const char *decimal;   /* point or comma */
  const char *delimiter; /* comma, semicolon, tab, space or bar */
  const char *header;    /* yes or no */
} wc_input_options;

typedef struct {
  void *data; /* the caller frees it */
  uint64_t count;
} wc_numbers;

/* The path "-" is standard input. An error names the file, the line, the cell and the fix. */
bool wc_input_read(const char *path, wc_type type, const wc_input_options *options,
                   wc_numbers *numbers, wc_error *error);

#endif
