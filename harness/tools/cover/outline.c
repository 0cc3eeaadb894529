#include "tools/cover/outline.h"

#include "base/error.h"
#include "base/lexer.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_IF = 64 };

/* One #if, up to its #endif. */
typedef struct {
  bool asks;    /* a condition so far names the emulator or the architecture */
  size_t first; /* of the current group */
  size_t statements;
} conditional;

typedef struct {
  wc_outline outline;
  wc_lexer lexer;
  size_t statements; /* so far, and in functions only */
  conditional ifs[DEEPEST_IF];
  size_t if_depth;
  /* The declaration or the function that is being read. */
  size_t first, parentheses, braces;
  bool has_parameters, is_constexpr, is_operator;
} reader;

static void add_part(reader *r, wc_part_kind kind, size_t first, size_t last) {
  wc_outline *outline = &r->outline;
  outline->items = wc_resize(outline->items, outline->count + 1, sizeof *outline->items);
  size_t at = outline->count++;
  for (; at > 0 && outline->items[at - 1].first > first; at--)
    outline->items[at] = outline->items[at - 1];
  outline->items[at] = (wc_part){kind, first, last};
}

static bool starts_with(wc_lexeme lexeme, const char *start) {
  return lexeme.length >= strlen(start) && memcmp(lexeme.text, start, strlen(start)) == 0;
}

static bool asks_for_compiler(wc_lexer condition) {
  static const char *const names[] = {"__WARPCHECK_EMU__", "__CUDA_ARCH__", "__NVCC__"};
  bool asks = false;
  for (wc_lexeme word; (word = wc_lex(&condition)).kind != WC_LEXEME_END;)
    for (size_t i = 0; word.kind == WC_LEXEME_NAME && i < WC_COUNT(names); i++)
      asks |= memmem(word.text, word.length, names[i], strlen(names[i])) != NULL;
  return asks;
}

static void read_directive(reader *r, wc_lexeme directive) {
  wc_lexer inside = wc_lexer_of_directive(directive);
  const wc_lexeme name = wc_lex_code(&inside);
  const bool opens = starts_with(name, "if"), closes = starts_with(name, "endif");
  if (!opens && !(r->if_depth && (closes || starts_with(name, "el"))))
    return;
  r->if_depth += opens;
  if (r->if_depth <= DEEPEST_IF) {
    conditional *own = &r->ifs[r->if_depth - 1];
    if (!opens && own->asks && r->statements > own->statements)
      add_part(r, WC_PART_GROUP, own->first, directive.line - 1);
    *own = (conditional){(!opens && own->asks) || asks_for_compiler(inside), r->lexer.line + 1,
                         r->statements};
  }
  r->if_depth -= closes;
}

static void read_word(reader *r, wc_lexeme word) {
  if (r->braces)
    return;
  r->is_constexpr |= wc_lexeme_is(word, "constexpr");
  r->is_operator = wc_lexeme_is(word, "operator");
  if (!r->first && (wc_lexeme_is(word, "__global__") || wc_lexeme_is(word, "__device__"))) {
    r->first = word.line;
    r->parentheses = 0;
    r->has_parameters = false;
  }
}

static void end_declaration(reader *r) {
  r->first = 0;
  r->is_constexpr = false;
}

static void read_in_body(reader *r, char mark) {
  r->statements += mark == ';';
  r->braces += mark == '{';
  if (mark != '}' || --r->braces)
    return;
  wc_lexer ahead = r->lexer;
  const char next = *wc_lex_code(&ahead).text;
  if (next == '{' || next == ',') /* it initialised a member, and the body is still to come */
    return;
  if (!r->is_constexpr)
    add_part(r, WC_PART_FUNCTION, r->first, r->lexer.line);
  end_declaration(r);
}

static void read_mark(reader *r, char mark) {
  if (r->braces)
    read_in_body(r, mark);
  else if (mark == '(' && r->first)
    r->parentheses++, r->has_parameters = true;
  else if (r->first && r->parentheses)
    r->parentheses -= mark == ')';
  else if (mark == '{' && r->first && r->has_parameters)
    r->braces = 1;
  else if (strchr(";{}", mark) || (mark == '=' && r->first && !r->is_operator))
    end_declaration(r);
}

wc_outline wc_outline_of(const char *source) {
  reader r = {.lexer = wc_lexer_of(source, strlen(source))};
  for (wc_lexeme lexeme; (lexeme = wc_lex(&r.lexer)).kind != WC_LEXEME_END;)
    if (lexeme.kind == WC_LEXEME_DIRECTIVE)
      read_directive(&r, lexeme);
    else if (lexeme.kind == WC_LEXEME_NAME || lexeme.kind == WC_LEXEME_NUMBER)
      read_word(&r, lexeme);
    else if (lexeme.kind == WC_LEXEME_MARK)
      read_mark(&r, *lexeme.text);
  return r.outline;
}
