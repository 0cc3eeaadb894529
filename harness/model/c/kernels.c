#include "model/c/kernels.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SUBJECT = 64 << 20 };

void wc_read_subject_text(const char *path, wc_text *text) {
  wc_error ignored; /* the build reports an unreadable file */
  if (wc_ends_with(path, ".cu"))
    wc_read_file(path, LARGEST_SUBJECT, text, &ignored);
}

static wc_lexeme next(wc_lexer *lexer) {
  wc_lexeme lexeme;
  do
    lexeme = wc_lex_code(lexer);
  while (lexeme.kind == WC_LEXEME_DIRECTIVE);
  return lexeme;
}

static void extend(wc_lexeme *span, wc_lexeme last) {
  if (!span->text)
    *span = last;
  span->length = (size_t)(last.text + last.length - span->text);
}

/* Takes in the next lexeme of a parameter, outside any brackets and before any default value. */
static void add_lexeme(wc_declared_parameter *p, wc_lexeme lexeme) {
  if (wc_lexeme_among(lexeme, " __restrict__ __restrict __grid_constant__ & ") ||
      (p->is_pointer && wc_lexeme_is(lexeme, "const")))
    return;
  if (wc_lexeme_is(lexeme, "[")) {
    p->is_pointer = true;
    return;
  }
  if (p->name.text && !p->is_pointer)
    extend(&p->type, p->name);
  p->name = (wc_lexeme){0};
  p->is_const |= wc_lexeme_is(lexeme, "const");
  p->is_pointer |= wc_lexeme_is(lexeme, "*");
  if (lexeme.kind == WC_LEXEME_NAME && p->type.text)
    p->name = lexeme;
  else if (!p->is_pointer)
    extend(&p->type, lexeme);
}

/* Reads from after the opening bracket to the closing one. */
static void read_list(wc_lexer *lexer, wc_declared_list *list) {
  wc_declared_parameter p = {0};
  bool in_default = false;
  list->count = 0;
  for (int depth = 0; depth >= 0;) {
    const wc_lexeme lexeme = next(lexer);
    const int step =
        wc_bracket_step(lexeme) + wc_lexeme_is(lexeme, "<") - wc_lexeme_is(lexeme, ">");
    const bool outside = depth == 0;
    depth = lexeme.kind == WC_LEXEME_END || wc_lexeme_is(lexeme, ";") ? -1 : depth + step;
    in_default |= outside && wc_lexeme_is(lexeme, "=");
    if (depth < 0 || (outside && wc_lexeme_is(lexeme, ","))) {
      if (p.type.text && (p.name.text || !wc_lexeme_is(p.type, "void")) &&
          list->count < WC_MAX_PARAMETERS)
        list->items[list->count++] = p;
      p = (wc_declared_parameter){0};
      in_default = false;
    } else if (!in_default && (outside || !p.is_pointer))
      add_lexeme(&p, lexeme);
  }
}

bool wc_next_kernel(wc_lexer *lexer, wc_kernel *kernel) {
  bool is_global = false;
  wc_lexeme previous = {0};
  kernel->template_parameters.count = 0;
  for (wc_lexeme lexeme; (lexeme = next(lexer)).kind != WC_LEXEME_END; previous = lexeme)
    if (wc_lexeme_among(lexeme, " ; { } ")) {
      is_global = false;
      kernel->template_parameters.count = 0;
    } else if (wc_lexeme_is(lexeme, "<") && wc_lexeme_is(previous, "template"))
      read_list(lexer, &kernel->template_parameters);
    else if (wc_lexeme_is(lexeme, "(") && is_global && previous.kind == WC_LEXEME_NAME) {
      read_list(lexer, &kernel->parameters);
      wc_lexer ahead = *lexer; /* else it was __launch_bounds__ or a macro */
      kernel->name = previous;
      if (wc_lexeme_among(next(&ahead), " { ; noexcept requires "))
        return true;
    } else
      is_global |= wc_lexeme_is(lexeme, "__global__");
  return false;
}

void wc_list_kernels(const wc_text *text, wc_strings *names) {
  wc_lexer lexer = wc_lexer_of(wc_text_str(text), text->length);
  for (wc_kernel kernel; wc_next_kernel(&lexer, &kernel);) {
    bool known = false;
    for (size_t i = 0; i < names->count; i++)
      known |= wc_lexeme_is(kernel.name, names->items[i]);
    char *name = wc_format("%.*s", (int)kernel.name.length, kernel.name.text);
    if (!known)
      wc_strings_add(names, name);
    free(name);
  }
}

bool wc_has_main(const wc_text *text) {
  wc_lexer lexer = wc_lexer_of(wc_text_str(text), text->length);
  bool follows_int = false;
  for (wc_lexeme word; (word = wc_lex_code(&lexer)).kind != WC_LEXEME_END;) {
    if (follows_int && wc_lexeme_is(word, "main"))
      return true;
    follows_int = wc_lexeme_is(word, "int");
  }
  return false;
}

static bool are_equal(wc_lexeme a, wc_lexeme b) {
  return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

int wc_find_kernel(const wc_text *text, wc_lexeme name, wc_kernel *kernel) {
  wc_lexer lexer = wc_lexer_of(wc_text_str(text), text->length);
  int count = 0;
  for (wc_kernel other; count < 2 && wc_next_kernel(&lexer, &other);) {
    if (!are_equal(other.name, name))
      continue;
    if (count == 0)
      *kernel = other;
    bool same = other.parameters.count == kernel->parameters.count;
    for (size_t i = 0; same && i < other.parameters.count; i++)
      same = are_equal(other.parameters.items[i].name, kernel->parameters.items[i].name) &&
             other.parameters.items[i].is_const == kernel->parameters.items[i].is_const;
    count = same ? 1 : 2;
  }
  return count;
}
