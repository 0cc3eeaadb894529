/* Growing strings and lists of strings. A zeroed one is empty. */
#ifndef WC_BASE_TEXT_H
#define WC_BASE_TEXT_H

#include "base/error.h"

#include <stddef.h>

typedef struct {
  char *data; /* NULL until something is added, then NUL-terminated */
  size_t length, room;
} wc_text;

void wc_text_add(wc_text *text, const void *bytes, size_t length);
void wc_text_printf(wc_text *text, const char *format, ...) WC_PRINTF(2, 3);
/* Adds `word` so that a POSIX shell reads it back as one word. */
void wc_text_add_quoted(wc_text *text, const char *word);
const char *wc_text_str(const wc_text *text) __attribute__((returns_nonnull));
void wc_text_free(wc_text *text);

bool wc_ends_with(const char *text, const char *end);

/* A new string that the caller frees. */
char *wc_format(const char *format, ...) WC_PRINTF(1, 2) __attribute__((returns_nonnull));

typedef struct {
  char **items; /* owned copies; NULL-terminated once there is one, so it serves as an argv */
  size_t count;
} wc_strings;

void wc_strings_add(wc_strings *list, const char *item);
void wc_strings_add_all(wc_strings *list, const wc_strings *more);
void wc_strings_free(wc_strings *list);

#endif
