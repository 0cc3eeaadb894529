/* Splits C, C++ or CUDA text into lexemes, before or after preprocessing. It allocates nothing and
 * accepts any bytes, so it also reads code that does not compile. */
#ifndef WC_BASE_LEXER_H
#define WC_BASE_LEXER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  WC_LEXEME_END,
  WC_LEXEME_NAME,       /* an identifier or a keyword */
  WC_LEXEME_NUMBER,     /* it starts with a digit, and ends before the sign of an exponent */
  WC_LEXEME_QUOTED,     /* a string or a character; a prefix such as u8 is a name of its own */
  WC_LEXEME_RAW_STRING, /* with its prefix */
  WC_LEXEME_MARK,       /* "::", "->" or any other single character */
  WC_LEXEME_COMMENT,
  WC_LEXEME_DIRECTIVE /* from a line's leading "#" to its end, with the lines that continue it */
} wc_lexeme_kind;

typedef struct {
  wc_lexeme_kind kind;
  const char *text; /* points into the source */
  size_t length;
  uint32_t line; /* where it starts */
  bool unclosed; /* a quote that its line does not close, or a raw string or comment that never ends
                  */
} wc_lexeme;

/* A copy of a lexer reads ahead without moving the original. */
typedef struct {
  const char *next, *end;
  uint32_t line; /* of `next`; it may be set, to follow a line marker */
  bool at_line_start, in_directive;
} wc_lexer;

/* Starts at line 1, after a byte order mark if there is one. */
wc_lexer wc_lexer_of(const char *text, size_t length);

/* Reads what follows the "#" of a directive. */
wc_lexer wc_lexer_of_directive(wc_lexeme directive);

wc_lexeme wc_lex(wc_lexer *lexer);

/* The next lexeme that is not a comment. */
wc_lexeme wc_lex_code(wc_lexer *lexer);

bool wc_lexeme_is(wc_lexeme lexeme, const char *text);

#endif
