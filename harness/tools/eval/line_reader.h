/* A text file as lines of UTF-8, whatever its byte-order mark and line ends. */
#ifndef WC_TOOLS_EVAL_LINE_READER_H
#define WC_TOOLS_EVAL_LINE_READER_H

#include "base/text.h"
#include "tools/eval/reader.h"

#include <iconv.h>

/* The limit on a line, and on a row whose quoted cells span lines. */
enum { WC_LINE_BYTES = 1 << 20 };

typedef enum { WC_READ_OK, WC_READ_END, WC_READ_ERROR } wc_read_status;

typedef struct {
  wc_input_file *input;
  iconv_t decoder; /* NULL for text that needs none */
  char undecoded[4];
  size_t undecoded_length;
  bool ended, damaged;
  wc_text buffer;
  size_t next;     /* where the next line starts in the buffer */
  uint64_t number; /* of the last line read */
  bool streaming;  /* lines are dropped once read, so there is no going back */
} wc_line_reader;

bool wc_lines_open(wc_line_reader *lines, wc_input_file *input);
void wc_lines_close(wc_line_reader *lines);

/* Replaces `line`. An error consumes nothing, so it comes again after a rewind. */
wc_read_status wc_lines_next(wc_line_reader *lines, wc_text *line);

/* Goes back to the first line. Only before streaming. */
void wc_lines_rewind(wc_line_reader *lines);

#endif
