/* Tokens, constant expressions, and the memory and refusals that all of load/ shares. */
#ifndef PTX_LOAD_PARSER_H
#define PTX_LOAD_PARSER_H

#include "emu/front/ptx/program.h"

#include <setjmp.h>
#include <string.h>

typedef struct {
  const char *at;
  uint32_t length;
} ptx_name;

/* `ld.global.u32` is a word and two directives. A directive's text leaves out its dot, and a
 * string's its quotes. Any other character is a token whose kind is that character. */
enum { PTX_END = 0, PTX_WORD = 256, PTX_DIRECTIVE, PTX_NUMBER, PTX_STRING };

typedef struct {
  int kind;
  ptx_name text;
  ptx_position start;
} ptx_token;

/* A refusal jumps to `refused`. All memory is in the two arenas, so nothing leaks. */
typedef struct {
  ptx_module *module;
  ptx_unit *unit;
  ptx_token token;
  ptx_position next;
  uint32_t nesting;
  ptx_arena scratch;
  ptx_error *error;
  jmp_buf refused;
} ptx_parser;

/* Runs `work`, and frees the scratch arena. False if it refused the text. */
bool ptx_parse(ptx_module *module, void (*work)(ptx_parser *, void *), void *argument,
               ptx_error *error);
_Noreturn void ptx_refuse(ptx_parser *parser, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void ptx_refuse_token(ptx_parser *parser, const char *expected);

/* Zeroed memory. */
void *ptx_allocate(ptx_parser *parser, ptx_arena *arena, size_t count, size_t size)
    __attribute__((returns_nonnull));
void ptx_arena_free(ptx_arena *arena);
void *ptx_make_room(ptx_parser *parser, ptx_arena *arena, void *items, uint32_t *room, size_t size)
    __attribute__((returns_nonnull));
/* A NUL-terminated copy that lasts as long as the module. */
const char *ptx_keep_name(ptx_parser *parser, ptx_name name);

/* NOLINTBEGIN(bugprone-sizeof-expression): some lists hold pointers */
#define PTX_KEPT(parser, count, Type)                                                              \
  ((Type *)ptx_allocate(parser, &(parser)->module->arena, count, sizeof(Type)))
#define PTX_SCRATCH(parser, count, Type)                                                           \
  ((Type *)ptx_allocate(parser, &(parser)->scratch, count, sizeof(Type)))
#define PTX_APPEND_IN(parser, arena, list, ...)                                                    \
  do {                                                                                             \
    if ((list).count == (list).room)                                                               \
      (list).at = ptx_make_room(parser, arena, (list).at, &(list).room,                            \
                                sizeof(__typeof__((list).at[0])[1]));                              \
    (list).at[(list).count] = __VA_ARGS__;                                                         \
    (list).count++;                                                                                \
  } while (0)
#define PTX_APPEND_KEPT(parser, list, ...)                                                         \
  PTX_APPEND_IN(parser, &(parser)->module->arena, list, __VA_ARGS__)
#define PTX_APPEND(parser, list, ...) PTX_APPEND_IN(parser, &(parser)->scratch, list, __VA_ARGS__)
/* NOLINTEND(bugprone-sizeof-expression) */

static inline bool ptx_same(ptx_name a, ptx_name b) {
  return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}
static inline ptx_name ptx_name_of(const char *text) {
  return (ptx_name){text, (uint32_t)strlen(text)};
}
static inline bool ptx_is(ptx_name name, const char *text) {
  return name.length && name.at[0] == text[0] && ptx_same(name, ptx_name_of(text));
}

void ptx_seek(ptx_parser *parser, ptx_unit *unit, ptx_position position);
/* Moves on, and returns the text of the token that was current. */
ptx_name ptx_advance(ptx_parser *parser);
bool ptx_accept(ptx_parser *parser, int kind);
bool ptx_accept_directive(ptx_parser *parser, const char *name);
bool ptx_accept_word(ptx_parser *parser, const char *word);
ptx_name ptx_expect(ptx_parser *parser, int kind);
/* From an opening brace or parenthesis to just past its partner, without making tokens. */
void ptx_skip_group(ptx_parser *parser);
void ptx_skip_statement(ptx_parser *parser);
void ptx_nest(ptx_parser *parser);

typedef struct {
  enum { PTX_INTEGER, PTX_SINGLE, PTX_DOUBLE } kind;
  uint64_t bits;
} ptx_number;

ptx_number ptx_parse_literal(ptx_parser *parser);
ptx_number ptx_parse_expression(ptx_parser *parser);
/* An integer literal up to `most`. */
uint32_t ptx_parse_count(ptx_parser *parser, uint32_t most);
/* The `+4` or `+-8` after a name, or 0 if there is none. */
int64_t ptx_parse_offset(ptx_parser *parser);
/* The number's bits as an operand of that type. */
uint64_t ptx_number_as(ptx_number number, ptx_type type);

#endif
