/* Declarations, and the names that a module's texts share. */
#ifndef PTX_LOAD_SYMBOLS_H
#define PTX_LOAD_SYMBOLS_H

#include "emu/front/ptx/load/parser.h"

typedef struct {
  ptx_space space;
  ptx_type type; /* PTX_NO_TYPE for a texture, a sampler or a surface */
  uint32_t vector, alignment;
  bool managed;
  /* Of one declarator. */
  ptx_name name;
  uint32_t range; /* 8 for `%r<8>`, else 0 */
  size_t bytes;
  bool unsized;
} ptx_declaration;

/* Reads what comes before the name, as in `.shared .align 4 .b8`. False if no state space is
 * next. */
bool ptx_parse_specifiers(ptx_parser *parser, ptx_declaration *declaration);
void ptx_parse_declarator(ptx_parser *parser, ptx_declaration *declaration);

/* A symbol of the parser's unit, which no name finds yet. */
ptx_symbol *ptx_new_symbol(ptx_parser *parser, const ptx_declaration *declaration);
void ptx_publish_symbol(ptx_parser *parser, ptx_symbol *symbol);
/* What the name means in that unit: a definition if any text has one, else a declaration. */
ptx_symbol *ptx_find_symbol(const ptx_unit *unit, ptx_name name);
/* Of a function, or of a global or constant variable. */
uint64_t ptx_symbol_address(const ptx_symbol *symbol);

/* Gives each global and constant variable its storage and its first value. */
void ptx_place_variables(ptx_parser *parser);

#endif
