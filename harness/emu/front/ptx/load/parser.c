#include "emu/front/ptx/load/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 64 << 10, ALIGNMENT = 16 };

struct ptx_chunk {
  struct ptx_chunk *next;
  _Alignas(ALIGNMENT) char bytes[];
};

static bool attempt(ptx_parser *parser, void (*work)(ptx_parser *, void *), void *argument) {
  if (setjmp(parser->refused))
    return false;
  work(parser, argument);
  return true;
}

bool ptx_parse(ptx_module *module, void (*work)(ptx_parser *, void *), void *argument,
               ptx_error *error) {
  ptx_parser parser = {.module = module, .error = error};
  const bool accepted = attempt(&parser, work, argument);
  ptx_arena_free(&parser.scratch);
  return accepted;
}

void ptx_refuse(ptx_parser *parser, const char *format, ...) {
  char *text = parser->error->text;
  const int used =
      snprintf(text, sizeof parser->error->text,
               "%.80s:%u: ", parser->unit ? parser->unit->name : "PTX", parser->token.start.line);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, sizeof parser->error->text - (size_t)used, format, arguments);
  va_end(arguments);
  longjmp(parser->refused, 1);
}

void ptx_refuse_token(ptx_parser *parser, const char *expected) {
  const ptx_token *token = &parser->token;
  if (token->kind == PTX_END)
    ptx_refuse(parser, "expected %s, but the text ends", expected);
  const ptrdiff_t length = parser->next.at - token->start.at;
  ptx_refuse(parser, "expected %s, not '%.*s'", expected, (int)(length < 40 ? length : 40),
             token->start.at);
}

void *ptx_allocate(ptx_parser *parser, ptx_arena *arena, size_t count, size_t size) {
  const size_t bytes = ptx_round_up(count * size + !count, ALIGNMENT);
  if (bytes > arena->left) {
    const bool large = bytes > CHUNK_BYTES / 4;
    struct ptx_chunk *chunk = calloc(1, sizeof *chunk + (large ? bytes : CHUNK_BYTES));
    if (!chunk)
      ptx_refuse(parser, "out of memory");
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    if (large)
      return chunk->bytes;
    arena->next = chunk->bytes;
    arena->left = CHUNK_BYTES;
  }
  arena->left -= bytes;
  arena->next += bytes;
  return arena->next - bytes;
}

void ptx_arena_free(ptx_arena *arena) {
  for (struct ptx_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (ptx_arena){0};
}

void *ptx_make_room(ptx_parser *parser, ptx_arena *arena, void *items, uint32_t *room,
                    size_t size) {
  void *larger = ptx_allocate(parser, arena, 2 * (size_t)*room + 8, size);
  if (items)
    memcpy(larger, items, *room * size);
  *room = 2 * *room + 8;
  return larger;
}

const char *ptx_keep_name(ptx_parser *parser, ptx_name name) {
  return memcpy(PTX_KEPT(parser, name.length + 1, char), name.at, name.length);
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_word(char c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

/* Moves past the comment that starts here, if one does. */
static bool skip_comment(ptx_parser *parser) {
  ptx_position *next = &parser->next;
  if (next->at[0] != '/' || (next->at[1] != '/' && next->at[1] != '*'))
    return false;
  if (next->at[1] == '/') {
    next->at += strcspn(next->at, "\n");
    return true;
  }
  const char *end = strstr(next->at + 2, "*/");
  if (!end) {
    parser->token.start = *next;
    ptx_refuse(parser, "this comment never ends");
  }
  for (; next->at < end + 2; next->at++)
    next->line += *next->at == '\n';
  return true;
}

static const char *string_end(ptx_parser *parser, const char *at) {
  for (at++; *at != '"'; at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1)
    if (!*at || *at == '\n') {
      parser->token.start = parser->next;
      ptx_refuse(parser, "this string never ends");
    }
  return at + 1;
}

static const char *number_end(const char *at) {
  const bool decimal = at[0] != '0' || is_digit(at[1]) || at[1] == '.' || (at[1] | 32) == 'e';
  while (is_word(*at) || *at == '.' ||
         (decimal && (*at == '+' || *at == '-') && (at[-1] | 32) == 'e'))
    at++;
  return at;
}

static void read_token(ptx_parser *parser) {
  ptx_position *next = &parser->next;
  do
    for (; *next->at == ' ' || (*next->at >= '\t' && *next->at <= '\r'); next->at++)
      next->line += *next->at == '\n';
  while (skip_comment(parser));
  const char *start = next->at, *end = start + 1;
  ptx_token *token = &parser->token;
  token->start = *next;
  token->kind = (unsigned char)*start;
  if (is_digit(*start)) {
    token->kind = PTX_NUMBER;
    end = number_end(start);
  } else if (is_word(*start) || ((*start == '%' || *start == '.') && is_word(*end))) {
    token->kind = *start == '.' ? PTX_DIRECTIVE : PTX_WORD;
    while (is_word(*end) || (token->kind == PTX_DIRECTIVE && end[0] == ':' && end[1] == ':'))
      end += *end == ':' ? 2 : 1;
  } else if (*start == '"') {
    token->kind = PTX_STRING;
    end = string_end(parser, start);
  } else if (start == parser->unit->end)
    end = start;
  else if (token->kind < ' ' || token->kind > '~')
    ptx_refuse(parser, "byte 0x%02x is not PTX text", (unsigned)token->kind);
  next->at = end;
  start += token->kind == PTX_DIRECTIVE || token->kind == PTX_STRING;
  token->text = (ptx_name){start, (uint32_t)(end - start) - (token->kind == PTX_STRING)};
}

void ptx_seek(ptx_parser *parser, ptx_unit *unit, ptx_position position) {
  parser->unit = unit;
  parser->next = position;
  read_token(parser);
}

ptx_name ptx_advance(ptx_parser *parser) {
  const ptx_name text = parser->token.text;
  read_token(parser);
  return text;
}

bool ptx_accept(ptx_parser *parser, int kind) {
  if (parser->token.kind != kind)
    return false;
  read_token(parser);
  return true;
}

bool ptx_accept_directive(ptx_parser *parser, const char *name) {
  return ptx_is(parser->token.text, name) && ptx_accept(parser, PTX_DIRECTIVE);
}

bool ptx_accept_word(ptx_parser *parser, const char *word) {
  return ptx_is(parser->token.text, word) && ptx_accept(parser, PTX_WORD);
}

ptx_name ptx_expect(ptx_parser *parser, int kind) {
  static const char *const kinds[] = {"a name", "a directive", "a number", "a string"};
  const char mark[] = {'\'', (char)kind, '\'', 0};
  if (parser->token.kind != kind)
    ptx_refuse_token(parser, kind >= PTX_WORD ? kinds[kind - PTX_WORD] : mark);
  return ptx_advance(parser);
}

void ptx_nest(ptx_parser *parser) {
  if (++parser->nesting > PTX_MAX_NESTING)
    ptx_refuse(parser, "brackets nest more than %d deep", PTX_MAX_NESTING);
}

void ptx_skip_group(ptx_parser *parser) {
  const char open = (char)parser->token.kind, close = open == '{' ? '}' : ')';
  const char stops[] = {open, close, '\n', '/', '"', 0};
  const uint32_t outside = parser->nesting;
  ptx_position *next = &parser->next;
  for (ptx_nest(parser); parser->nesting > outside;) {
    next->at += strcspn(next->at, stops);
    if (!*next->at)
      ptx_refuse(parser, "this '%c' is never closed", open);
    if (*next->at == '"')
      next->at = string_end(parser, next->at);
    else if (!skip_comment(parser)) {
      if (*next->at == open)
        ptx_nest(parser);
      parser->nesting -= *next->at == close;
      next->line += *next->at++ == '\n';
    }
  }
  read_token(parser);
}

void ptx_skip_statement(ptx_parser *parser) {
  while (parser->token.kind != ';' && parser->token.kind != PTX_END)
    read_token(parser);
  ptx_expect(parser, ';');
}
