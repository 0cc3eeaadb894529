#include "model/c/parameters.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define QUALIFIERS " const volatile restrict __restrict __restrict__ static "
#define TYPE_WORDS " void char short int long float double signed unsigned _Bool const "

bool wc_lexeme_among(wc_lexeme lexeme, const char *words) {
  for (const char *at = words + 1; *at; at += strcspn(at, " ") + 1)
    if (strcspn(at, " ") == lexeme.length && memcmp(at, lexeme.text, lexeme.length) == 0)
      return true;
  return false;
}

int wc_bracket_step(wc_lexeme lexeme) {
  return lexeme.kind == WC_LEXEME_MARK
             ? wc_lexeme_among(lexeme, " ( [ { ") - wc_lexeme_among(lexeme, " ) ] } ")
             : 0;
}

typedef struct {
  wc_lexer lexer;
  wc_lexeme now;
  const char *previous_end;
} reader;

static void advance(reader *r) {
  r->previous_end = r->now.text ? r->now.text + r->now.length : NULL;
  do
    r->now = wc_lex_code(&r->lexer);
  while (r->now.kind == WC_LEXEME_DIRECTIVE);
}

/* Lexemes that touch stay together, since the lexer splits "<<" and "1e-3". */
static void copy(reader *r, wc_text *text) {
  wc_text_printf(text, "%s%.*s", text->length && r->now.text != r->previous_end ? " " : "",
                 (int)r->now.length, r->now.text);
  advance(r);
}

/* Copies one lexeme, or a bracket with all up to its partner. */
static void copy_group(reader *r, wc_text *text) {
  int depth = 0;
  do {
    depth += wc_bracket_step(r->now);
    copy(r, text);
  } while (depth > 0 && r->now.kind != WC_LEXEME_END);
}

static bool at(const reader *r, const char *marks) {
  return r->now.kind == WC_LEXEME_END || wc_lexeme_among(r->now, marks);
}

static void skip_attributes(reader *r) {
  wc_text ignored = {0};
  while (wc_lexeme_among(r->now, " __attribute__ __attribute ")) {
    advance(r);
    copy_group(r, &ignored);
  }
  wc_text_free(&ignored);
}

static char *take_text(wc_text *text) { return text->data ? text->data : wc_strdup(""); }

static bool refuse_pointer(reader *r, const char *type, wc_error *error) {
  while (wc_lexeme_among(r->now, " * ( ") || wc_lexeme_among(r->now, QUALIFIERS))
    advance(r);
  const bool named = r->now.kind == WC_LEXEME_NAME;
  const int length = named ? (int)r->now.length : 1;
  const char *name = named ? r->now.text : "a";
  return wc_refuse(error,
                   "%.*s is a pointer with no extent; write it as an array after its sizes, such "
                   "as `int n, %s %.*s[n]`",
                   length, named ? name : "*", type, length, name);
}

/* The name is the last word before the extents. */
static bool read_type_and_name(reader *r, wc_c_parameter *p, wc_error *error) {
  wc_text type = {0};
  bool ok = true;
  for (skip_attributes(r); ok && !at(r, " [ , ) "); skip_attributes(r)) {
    const bool is_operand = p->name && strstr(p->name, "typeof");
    if (p->name && strcmp(p->name, "register") != 0)
      wc_text_printf(&type, "%s%s", type.length ? " " : "", p->name);
    free(p->name);
    p->name = NULL;
    if (r->now.kind == WC_LEXEME_NAME) {
      p->name = wc_format("%.*s", (int)r->now.length, r->now.text);
      advance(r);
    } else if (wc_lexeme_is(r->now, "(") && is_operand)
      copy_group(r, &type);
    else if (wc_lexeme_among(r->now, " * ( "))
      ok = refuse_pointer(r, wc_text_str(&type), error);
    else
      ok = wc_refuse(error, "\"%.*s\" has no place among a model's parameters", (int)r->now.length,
                     r->now.text);
  }
  p->type = take_text(&type);
  return ok &&
         ((p->name && p->type[0] &&
           !wc_lexeme_among((wc_lexeme){.text = p->name, .length = strlen(p->name)}, TYPE_WORDS)) ||
          wc_refuse(error, "each parameter needs a type and a name"));
}

static bool read_extent(reader *r, wc_c_parameter *p, wc_error *error) {
  if (p->rank == WC_MAX_RANK)
    return wc_refuse(error, "%s has more than %d extents; join two, as in [a * b]", p->name,
                     WC_MAX_RANK);
  wc_text text = {0};
  do
    advance(r);
  while (wc_lexeme_among(r->now, QUALIFIERS));
  while (!at(r, " ] ) "))
    copy_group(r, &text);
  const char *extent = p->extents[p->rank++] = take_text(&text);
  if (!wc_lexeme_is(r->now, "]"))
    return wc_refuse(error, "an extent of %s lacks its \"]\"", p->name);
  advance(r);
  if (!extent[0] || strcmp(extent, "*") == 0)
    return wc_refuse(error,
                     "%s has no extent; give it one after its sizes, as in `int n, %s %s[n]`",
                     p->name, p->type, p->name);
  return strlen(extent) < WC_MODEL_TEXT_SIZE ||
         wc_refuse(error, "an extent of %s is over %d characters; move it to a static function",
                   p->name, WC_MODEL_TEXT_SIZE - 1);
}

static bool names(const char *extent, const char *name) {
  wc_lexer lexer = wc_lexer_of(extent, strlen(extent));
  for (wc_lexeme lexeme; (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;)
    if (wc_lexeme_is(lexeme, name))
      return true;
  return false;
}

static bool check_order(const wc_c_parameters *all, const wc_c_parameter *last, wc_error *error) {
  for (const wc_c_parameter *p = all->items; p < last; p++)
    for (uint32_t axis = 0; axis < p->rank; axis++)
      if (names(p->extents[axis], last->name))
        return wc_refuse(error,
                         "%s is an extent of %s, so C needs it earlier in the list; the `call` "
                         "directive can pass them in any order",
                         last->name, p->name);
  return true;
}

bool wc_parse_parameters(wc_lexer lexer, wc_c_parameters *parameters, wc_error *error) {
  reader r = {.lexer = lexer};
  advance(&r);
  reader ahead = r;
  if (wc_lexeme_is(r.now, "void"))
    advance(&ahead);
  if (wc_lexeme_is(ahead.now, ")"))
    return true;
  for (;; advance(&r)) {
    if (parameters->count == WC_MAX_PARAMETERS)
      return wc_refuse(error, "a model has at most %d parameters", WC_MAX_PARAMETERS);
    wc_c_parameter *p = &parameters->items[parameters->count++];
    if (!read_type_and_name(&r, p, error) || !check_order(parameters, p, error))
      return false;
    while (wc_lexeme_is(r.now, "["))
      if (!read_extent(&r, p, error))
        return false;
    skip_attributes(&r);
    if (!wc_lexeme_is(r.now, ","))
      return wc_lexeme_is(r.now, ")") ||
             wc_refuse(error, "a comma or \")\" is missing after %s", p->name);
  }
}

void wc_c_parameters_free(wc_c_parameters *parameters) {
  for (wc_c_parameter *p = parameters->items; p < parameters->items + parameters->count; p++) {
    free(p->name);
    free(p->type);
    while (p->rank)
      free(p->extents[--p->rank]);
  }
  parameters->count = 0;
}
