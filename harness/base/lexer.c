#include "base/lexer.h"

#include "base/error.h"

#include <ctype.h>
#include <string.h>

static bool is_digit(char c) { return isdigit((unsigned char)c); }

static bool in_name(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static size_t bytes_left(const wc_lexer *lexer) { return (size_t)(lexer->end - lexer->next); }

static bool starts(const wc_lexer *lexer, const char *text) {
  return bytes_left(lexer) >= strlen(text) && memcmp(lexer->next, text, strlen(text)) == 0;
}

static void advance(wc_lexer *lexer, const char *to) {
  for (; lexer->next < to; lexer->next++)
    lexer->line += *lexer->next == '\n';
}

/* Skips a backslash that joins two lines, if one is next. */
static bool skip_splice(wc_lexer *lexer) {
  const size_t length = starts(lexer, "\\\n") ? 2 : (starts(lexer, "\\\r\n") ? 3 : 0);
  advance(lexer, lexer->next + length);
  return length > 0;
}

/* In a directive this stops at the line break that ends it. */
static void skip_blanks(wc_lexer *lexer) {
  while (lexer->next < lexer->end) {
    const char c = *lexer->next;
    if (lexer->in_directive && skip_splice(lexer))
      continue;
    if (!isspace((unsigned char)c) || (c == '\n' && lexer->in_directive))
      return;
    lexer->at_line_start |= c == '\n';
    advance(lexer, lexer->next + 1);
  }
}

/* This and the next two return false if what they skip is not closed. */
static bool skip_comment(wc_lexer *lexer) {
  if (starts(lexer, "//")) {
    const char *end = memchr(lexer->next, '\n', bytes_left(lexer));
    lexer->next = end ? end : lexer->end;
    return true;
  }
  const char *close = memmem(lexer->next + 2, bytes_left(lexer) - 2, "*/", 2);
  advance(lexer, close ? close + 2 : lexer->end);
  return close != NULL;
}

static bool skip_quoted(wc_lexer *lexer) {
  const char quote = *lexer->next++;
  while (lexer->next < lexer->end && *lexer->next != '\n') {
    if (skip_splice(lexer))
      continue;
    const char c = *lexer->next++;
    if (c == quote)
      return true;
    lexer->next += c == '\\' && lexer->next < lexer->end;
  }
  return false;
}

static bool skip_raw_string(wc_lexer *lexer) {
  const char *tag = lexer->next + 1, *open = memchr(tag, '(', bytes_left(lexer) - 1);
  const size_t length = open ? (size_t)(open - tag) : 0;
  for (const char *c = open; c && (size_t)(lexer->end - c) > length + 1; c++)
    if (*c == ')' && memcmp(c + 1, tag, length) == 0 && c[length + 1] == '"') {
      advance(lexer, c + length + 2);
      return true;
    }
  advance(lexer, lexer->end);
  return false;
}

static bool is_raw_prefix(const char *text, const char *end) {
  static const char *const prefixes[] = {"R", "LR", "uR", "UR", "u8R"};
  bool found = false;
  for (size_t i = 0; i < WC_COUNT(prefixes); i++)
    found |= wc_lexeme_is((wc_lexeme){.text = text, .length = (size_t)(end - text)}, prefixes[i]);
  return found;
}

/* Skips any lexeme but a directive, and returns its kind. */
static wc_lexeme_kind skip_lexeme(wc_lexer *lexer, bool *unclosed) {
  const char *start = lexer->next;
  if (start == lexer->end || *start == '\n')
    return WC_LEXEME_END;
  if (starts(lexer, "//") || starts(lexer, "/*")) {
    *unclosed = !skip_comment(lexer);
    return WC_LEXEME_COMMENT;
  }
  lexer->at_line_start = false;
  if (*start == '"' || *start == '\'') {
    *unclosed = !skip_quoted(lexer);
    return WC_LEXEME_QUOTED;
  }
  if (!in_name(*start)) {
    lexer->next += starts(lexer, "::") || starts(lexer, "->") ? 2 : 1;
    return WC_LEXEME_MARK;
  }
  const bool number = is_digit(*start);
  while (lexer->next < lexer->end &&
         (in_name(*lexer->next) || (number && (*lexer->next == '.' || *lexer->next == '\''))))
    lexer->next++;
  if (!starts(lexer, "\"") || !is_raw_prefix(start, lexer->next))
    return number ? WC_LEXEME_NUMBER : WC_LEXEME_NAME;
  *unclosed = !skip_raw_string(lexer);
  return WC_LEXEME_RAW_STRING;
}

static wc_lexeme_kind skip_directive(wc_lexer *lexer) {
  bool unclosed = false;
  lexer->in_directive = true;
  while (skip_lexeme(lexer, &unclosed) != WC_LEXEME_END)
    skip_blanks(lexer);
  lexer->in_directive = false;
  return WC_LEXEME_DIRECTIVE;
}

wc_lexer wc_lexer_of(const char *text, size_t length) {
  wc_lexer lexer = {.next = text, .end = text + length, .line = 1, .at_line_start = true};
  lexer.next += starts(&lexer, "\xEF\xBB\xBF") ? 3 : 0;
  return lexer;
}

wc_lexer wc_lexer_of_directive(wc_lexeme directive) {
  return (wc_lexer){.next = directive.text + 1,
                    .end = directive.text + directive.length,
                    .line = directive.line,
                    .in_directive = true};
}

wc_lexeme wc_lex(wc_lexer *lexer) {
  skip_blanks(lexer);
  wc_lexeme lexeme = {.text = lexer->next, .line = lexer->line};
  lexeme.kind = lexer->at_line_start && starts(lexer, "#") ? skip_directive(lexer)
                                                           : skip_lexeme(lexer, &lexeme.unclosed);
  lexeme.length = (size_t)(lexer->next - lexeme.text);
  return lexeme;
}

wc_lexeme wc_lex_code(wc_lexer *lexer) {
  wc_lexeme lexeme = wc_lex(lexer);
  while (lexeme.kind == WC_LEXEME_COMMENT)
    lexeme = wc_lex(lexer);
  return lexeme;
}

bool wc_lexeme_is(wc_lexeme lexeme, const char *text) {
  return lexeme.length == strlen(text) && memcmp(lexeme.text, text, lexeme.length) == 0;
}
