#include "base/line_marker.h"

#include "base/lexer.h"

#include <ctype.h>

/* The preprocessor escapes with a backslash before a character or before three octal digits. */
static void add_unquoted(wc_text *text, wc_lexeme quoted) {
  for (size_t i = 1; i + 1 < quoted.length; i++) {
    const char *at = quoted.text + i;
    char c = *at;
    if (c == '\\' && isdigit((unsigned char)at[1]) && i + 4 < quoted.length) {
      c = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
      i += 3;
    } else if (c == '\\')
      c = quoted.text[++i];
    wc_text_add(text, &c, 1);
  }
}

bool wc_read_line_marker(const char *at, const char *end, wc_line_marker *marker) {
  if (end - at < 3 || at[0] != '#' || at[1] != ' ' || !isdigit((unsigned char)at[2]))
    return false;
  *marker = (wc_line_marker){0};
  for (at += 2; at < end && isdigit((unsigned char)*at); at++)
    marker->line = 10 * marker->line + (uint32_t)(*at - '0');
  wc_lexer lexer = wc_lexer_of(at, (size_t)(end - at));
  add_unquoted(&marker->file, wc_lex(&lexer));
  for (wc_lexeme flag; (flag = wc_lex(&lexer)).kind != WC_LEXEME_END;) {
    marker->enters |= wc_lexeme_is(flag, "1");
    marker->system |= wc_lexeme_is(flag, "3");
  }
  return true;
}
