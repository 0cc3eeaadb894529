/* The preprocessor's `# 12 "file" 1 3`, where 1 enters a file and 3 is the system's. */
#ifndef WC_BASE_LINE_MARKER_H
#define WC_BASE_LINE_MARKER_H

#include "base/text.h"

#include <stdint.h>

typedef struct {
  uint32_t line; /* of the next line */
  wc_text file;
  bool enters, system;
} wc_line_marker;

/* Reads the line up to `end`. If it is a marker, the caller frees its `file`. */
bool wc_read_line_marker(const char *at, const char *end, wc_line_marker *marker);

#endif
