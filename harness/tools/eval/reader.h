/* What the readers of the three formats share: the open file, the settings and the numbers kept. */
#ifndef WC_TOOLS_EVAL_READER_H
#define WC_TOOLS_EVAL_READER_H

#include "tools/eval/input.h"

#include <stdio.h>

typedef enum { WC_DECIMAL_POINT, WC_DECIMAL_COMMA, WC_DECIMAL_UNKNOWN } wc_decimal;
typedef enum { WC_HEADER_YES, WC_HEADER_NO, WC_HEADER_UNKNOWN } wc_header;

#define WC_NPY_MAGIC "\x93NUMPY"

typedef struct {
  const char *name; /* for messages */
  FILE *file;
  char start[320]; /* read ahead to tell the format, since a pipe cannot be rewound */
  size_t start_length, start_used;
  int read_errno; /* set once a read has failed */

  wc_type type;
  const char *column_name; /* as given, even if it is a number; or NULL */
  uint64_t column_number;  /* from 1; 0 if the column is not given as a number */
  char delimiter;          /* '\0' if not given */
  wc_decimal decimal;
  wc_header header;
  wc_error *error;
} wc_input_file;

/* Short only at the end of the file or at an error, which wc_input_read() reports. */
size_t wc_input_bytes(wc_input_file *input, void *bytes, size_t length);

/* Sets "FILE, line N: message", or "FILE: message" for line 0, and is false. */
#define wc_input_refuse(...) (wc_input_complain(__VA_ARGS__), false)
void wc_input_complain(const wc_input_file *input, uint64_t line, const char *format, ...)
    WC_PRINTF(3, 4);

typedef struct {
  wc_numbers numbers;
  uint64_t room;
} wc_kept;

/* Makes room for `more` numbers past the count. */
bool wc_kept_reserve(const wc_input_file *input, wc_kept *kept, uint64_t more);
bool wc_kept_add(const wc_input_file *input, wc_kept *kept, wc_scalar value);

/* False for a file of tensors or an archive, which the message names. With `is_raw`, the user has
 * said that the bytes are values, so a signature of only four bytes does not count. */
bool wc_check_no_container(const wc_input_file *input, bool is_raw);

/* The caller frees the numbers, also after a failure. */
bool wc_read_npy(wc_input_file *input, wc_kept *kept);
bool wc_read_table(wc_input_file *input, wc_kept *kept);

#endif
