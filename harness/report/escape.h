/* Users' text, written so that it stays text in a terminal, a shell, XML and HTML. */
#ifndef WC_REPORT_ESCAPE_H
#define WC_REPORT_ESCAPE_H

#include "base/text.h"

bool wc_has_controls(const char *text);

/* With control characters spelled out (\n, \x1b), so that it is one line and moves no cursor. */
void wc_add_visible(wc_text *text, const char *raw);

/* Adds a blank, unless `command` is empty, and `word` as a POSIX shell reads it back. Whatever its
 * bytes, what is added is printable UTF-8. */
void wc_add_word(wc_text *command, const char *word);

/* printf for XML and HTML: each %s, which must be UTF-8, is escaped to suit both an element and an
 * attribute. It also takes %%, %d, %zu and the conversions of a double. */
void wc_markup(wc_text *text, const char *format, ...) WC_PRINTF(2, 3);

/* Adds the lines as one <pre> block, if there are any, and frees them. */
void wc_html_block(wc_text *html, wc_strings *lines);

#endif
