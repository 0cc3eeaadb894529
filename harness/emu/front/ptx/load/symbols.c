#include "emu/front/ptx/load/symbols.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ALIGNMENT = 1 << 20 };

static bool accept_space(ptx_parser *parser, ptx_space *space) {
  static const char *const names[] = {
      [PTX_GLOBAL] = "global", [PTX_CONSTANT] = "const",  [PTX_SHARED] = "shared",
      [PTX_LOCAL] = "local",   [PTX_PARAMETER] = "param", [PTX_REGISTER] = "reg"};
  for (*space = PTX_GLOBAL; *space <= PTX_REGISTER; ++*space)
    if (ptx_accept_directive(parser, names[*space]))
      return true;
  return false;
}

static uint32_t parse_alignment(ptx_parser *parser) {
  const uint32_t alignment = ptx_parse_count(parser, MOST_ALIGNMENT);
  if (!alignment || alignment & (alignment - 1))
    ptx_refuse(parser, "an alignment must be a power of two");
  return alignment;
}

static size_t element_bytes(const ptx_declaration *declaration) {
  const size_t bytes = declaration->type ? (ptx_type_bits(declaration->type) + 7) / 8 : 8;
  return bytes * declaration->vector;
}

bool ptx_parse_specifiers(ptx_parser *parser, ptx_declaration *declaration) {
  *declaration = (ptx_declaration){.vector = 1};
  if (!accept_space(parser, &declaration->space))
    return false;
  bool opaque = false;
  while (parser->token.kind == PTX_DIRECTIVE) {
    const ptx_name word = parser->token.text;
    const ptx_type type = ptx_type_named(word.at, word.length);
    ptx_space pointee;
    if (ptx_accept_directive(parser, "align"))
      declaration->alignment = parse_alignment(parser);
    else if (ptx_accept_directive(parser, "attribute")) {
      ptx_expect(parser, '(');
      if (!(declaration->managed = ptx_accept_directive(parser, "managed")))
        ptx_refuse_token(parser, ".managed");
      ptx_expect(parser, ')');
    } else if (ptx_accept_directive(parser, "ptr")) {
      accept_space(parser, &pointee);
      if (ptx_accept_directive(parser, "align"))
        parse_alignment(parser);
    } else {
      if (ptx_is(word, "v2") || ptx_is(word, "v4"))
        declaration->vector = (uint32_t)(word.at[1] - '0');
      else if (ptx_is(word, "texref") || ptx_is(word, "samplerref") || ptx_is(word, "surfref"))
        opaque = true;
      else if (!(declaration->type = type))
        ptx_refuse_token(parser, "a type");
      ptx_advance(parser);
    }
  }
  if (!declaration->type && (!opaque || declaration->space == PTX_REGISTER))
    ptx_refuse_token(parser, "a type");
  if (!declaration->alignment)
    declaration->alignment = (uint32_t)element_bytes(declaration);
  return true;
}

void ptx_parse_declarator(ptx_parser *parser, ptx_declaration *declaration) {
  declaration->name = ptx_expect(parser, PTX_WORD);
  declaration->bytes = element_bytes(declaration);
  declaration->range = 0;
  declaration->unsized = false;
  if (declaration->space == PTX_REGISTER) {
    if (ptx_accept(parser, '<')) {
      declaration->range = ptx_parse_count(parser, PTX_MAX_REGISTERS);
      ptx_expect(parser, '>');
    }
    return;
  }
  while (ptx_accept(parser, '[')) {
    if (parser->token.kind == ']')
      declaration->unsized = true;
    else
      declaration->bytes *= ptx_parse_count(parser, UINT32_MAX);
    if (declaration->bytes > PTX_MAX_VARIABLE_BYTES)
      ptx_refuse(parser, "a variable has more than %d bytes: %.*s", PTX_MAX_VARIABLE_BYTES,
                 (int)declaration->name.length, declaration->name.at);
    ptx_expect(parser, ']');
  }
}

ptx_symbol *ptx_new_symbol(ptx_parser *parser, const ptx_declaration *declaration) {
  ptx_symbol *symbol = PTX_KEPT(parser, 1, ptx_symbol);
  *symbol = (ptx_symbol){.variable = {.name = ptx_keep_name(parser, declaration->name),
                                      .bytes = declaration->bytes,
                                      .constant = declaration->space == PTX_CONSTANT,
                                      .managed = declaration->managed},
                         .unit = parser->unit,
                         .space = declaration->space,
                         .type = declaration->type,
                         .number = parser->module->symbols.count,
                         .alignment = declaration->alignment};
  PTX_APPEND_KEPT(parser, parser->module->symbols, symbol);
  return symbol;
}

static ptx_symbol **bucket_of(const ptx_module *module, ptx_name name) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < name.length; i++)
    hash = hash * 131 + (unsigned char)name.at[i];
  return &module->buckets[hash % module->bucket_count];
}

typedef enum { HIDDEN, DECLARED, WEAK, EXPORTED, OWN } claim;

static claim claim_of(const ptx_symbol *symbol, const ptx_unit *unit) {
  if (symbol->defined && symbol->exported)
    return symbol->weak ? WEAK : EXPORTED;
  return symbol->unit != unit ? HIDDEN : symbol->defined ? OWN : DECLARED;
}

/* A bucket runs from the newest symbol, so of equal claims the oldest wins. */
static ptx_symbol *best_claim(const ptx_unit *unit, ptx_name name) {
  ptx_symbol *best = NULL;
  for (ptx_symbol *symbol = *bucket_of(unit->module, name); symbol; symbol = symbol->next)
    if (ptx_is(name, symbol->variable.name) &&
        claim_of(symbol, unit) >= (best ? claim_of(best, unit) : DECLARED))
      best = symbol;
  return best;
}

void ptx_publish_symbol(ptx_parser *parser, ptx_symbol *symbol) {
  const ptx_name name = ptx_name_of(symbol->variable.name);
  const ptx_symbol *rival = best_claim(symbol->unit, name);
  const claim own = claim_of(symbol, symbol->unit);
  if (rival && own == claim_of(rival, symbol->unit)) {
    if (own >= EXPORTED)
      ptx_refuse(parser, "%.100s is defined twice", name.at);
    return;
  }
  ptx_symbol **bucket = bucket_of(parser->module, name);
  symbol->next = *bucket;
  *bucket = symbol;
}

ptx_symbol *ptx_find_symbol(const ptx_unit *unit, ptx_name name) {
  ptx_symbol *symbol = best_claim(unit, name);
  return symbol && symbol->alias_of ? best_claim(symbol->unit, ptx_name_of(symbol->alias_of))
                                    : symbol;
}

uint64_t ptx_symbol_address(const ptx_symbol *symbol) {
  return symbol->variable.address
             ? (uintptr_t)symbol->variable.address
             : PTX_SYMBOL_WINDOW + ((uint64_t)symbol->number << PTX_SYMBOL_BITS);
}

/* A mangled variable ends in its own name, with that name's length in front: `_ZZ5stagePfiE4tile`
 * and `_ZN2ns5tableE`. A suffix may follow, as in `_0`. */
void ptx_source_name(const char *mangled, char *name, size_t room) {
  const char *best = mangled;
  const size_t total = strlen(mangled);
  size_t best_length = total;
  for (const char *at = mangled + 2; total > 2 && !strncmp(mangled, "_Z", 2) && *at; at++) {
    char *start;
    const size_t length = *at > '0' && *at <= '9' ? strtoul(at, &start, 10) : 0;
    if (!length || length > total - (size_t)(start - mangled))
      continue;
    const char *rest = start + length;
    if (!*rest || !strcmp(rest, "E") || (*rest == '_' && !rest[strspn(rest, "_0123456789")])) {
      best = start;
      best_length = length;
      break;
    }
  }
  snprintf(name, room, "%.*s", (int)best_length, best);
}
