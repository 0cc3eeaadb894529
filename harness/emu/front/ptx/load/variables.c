/* The storage and the first values of global and constant variables. */
#include "emu/front/ptx/load/symbols.h"

enum { LEAST_ALIGNMENT = 256 };

/* `name`, `generic(name)` or either with an offset. */
static uint64_t parse_address(ptx_parser *parser) {
  const bool generic = *parser->next.at == '(' && ptx_accept_word(parser, "generic");
  if (generic)
    ptx_expect(parser, '(');
  const ptx_symbol *symbol =
      parser->token.kind == PTX_WORD ? ptx_find_symbol(parser->unit, parser->token.text) : NULL;
  if (!symbol || symbol->space == PTX_SHARED)
    ptx_refuse_token(parser, "a function, or a global or constant variable");
  ptx_advance(parser);
  if (generic)
    ptx_expect(parser, ')');
  if (symbol->function)
    symbol->function->in_initialiser = true;
  return ptx_symbol_address(symbol) + (uint64_t)ptx_parse_offset(parser);
}

static uint64_t parse_value(ptx_parser *parser, ptx_type type) {
  if (parser->token.kind == PTX_WORD)
    return parse_address(parser);
  const ptx_number number = ptx_parse_expression(parser);
  if (!number.bits || !ptx_accept(parser, '('))
    return ptx_number_as(number, type);
  /* One byte of an address in a packed struct: `0xFF00(generic(name))`. */
  const uint64_t whole =
      parser->token.kind == PTX_WORD ? parse_address(parser) : ptx_parse_expression(parser).bits;
  ptx_expect(parser, ')');
  return (whole & number.bits) >> __builtin_ctzll(number.bits);
}

static void initialise(ptx_parser *parser, const ptx_symbol *symbol) {
  const size_t width = ptx_type_bits(symbol->type) / 8;
  ptx_seek(parser, symbol->unit, symbol->initialiser);
  const bool list = ptx_accept(parser, '{');
  size_t offset = 0;
  do {
    const uint64_t value = parse_value(parser, symbol->type);
    if (!width || width > sizeof value || offset + width > symbol->variable.bytes)
      ptx_refuse(parser, "the initialiser does not fit %.100s", symbol->variable.name);
    memcpy((char *)symbol->variable.address + offset, &value, width);
    offset += width;
  } while (list && ptx_accept(parser, ','));
  if (list)
    ptx_expect(parser, '}');
}

static size_t alignment_of(const ptx_symbol *symbol) {
  return symbol->alignment > LEAST_ALIGNMENT ? symbol->alignment : LEAST_ALIGNMENT;
}

/* Returns the storage of all the variables of one space. */
static char *place(ptx_parser *parser, ptx_space space, size_t *span) {
  ptx_module *module = parser->module;
  *span = PTX_VARIABLE_GAP;
  PTX_EACH (each, module->variables) {
    if ((*each)->space == space)
      *span += alignment_of(*each) + (*each)->variable.bytes + PTX_VARIABLE_GAP;
    if (*span > PTX_MAX_VARIABLE_BYTES)
      ptx_refuse(parser, "the variables take more than %d bytes", PTX_MAX_VARIABLE_BYTES);
  }
  char *storage = PTX_KEPT(parser, *span, char), *next = storage + PTX_VARIABLE_GAP;
  PTX_EACH (each, module->variables) {
    if ((*each)->space != space)
      continue;
    next += -(uintptr_t)next % alignment_of(*each);
    (*each)->variable.address = next;
    next += (*each)->variable.bytes + PTX_VARIABLE_GAP;
  }
  return storage;
}

void ptx_place_variables(ptx_parser *parser) {
  ptx_module *module = parser->module;
  PTX_EACH (each, module->symbols) {
    ptx_symbol *symbol = *each;
    if (!symbol->defined || (symbol->space != PTX_GLOBAL && symbol->space != PTX_CONSTANT) ||
        ptx_find_symbol(symbol->unit, ptx_name_of(symbol->variable.name)) != symbol)
      continue;
    PTX_APPEND_KEPT(parser, module->variables, symbol);
    module->constant_bytes += symbol->variable.constant ? symbol->variable.bytes : 0;
  }
  size_t globals_span;
  place(parser, PTX_GLOBAL, &globals_span);
  module->constants = place(parser, PTX_CONSTANT, &module->constants_span);
  PTX_EACH (each, module->variables) {
    if ((*each)->initialiser.at)
      initialise(parser, *each);
  }
}
