/* A function's header, declarations, scopes and labels. */
#include "emu/front/ptx/load/body.h"

#include <stdlib.h>

static ptx_parameter reserve(ptx_body *body, uint32_t *used, const ptx_declaration *declaration,
                             uint32_t most) {
  const uint64_t offset = ptx_round_up(*used, declaration->alignment);
  if (offset + declaration->bytes > most)
    ptx_refuse(body->parser, "%s take more than %u bytes",
               declaration->space == PTX_LOCAL ? "local variables" : "parameters", most);
  *used = (uint32_t)(offset + declaration->bytes);
  return (ptx_parameter){(uint32_t)offset, (uint32_t)declaration->bytes};
}

/* `kernel_bytes` counts a kernel's parameters, and is NULL for anything else. */
static ptx_parameter declare(ptx_body *body, ptx_declaration *declaration, uint32_t *kernel_bytes) {
  ptx_parser *parser = body->parser;
  ptx_function *function = body->function;
  ptx_parse_declarator(parser, declaration);
  ptx_declared declared = {.name = declaration->name, .space = declaration->space};
  if (declaration->space == PTX_REGISTER) {
    const bool wide = declaration->type == PTX_B128;
    declared.range = declaration->range;
    declared.rows_each = declaration->vector << wide;
    declared.bits = ptx_type_bits(declaration->type) >> wide;
    declared.first_row =
        ptx_new_rows(body, (uint64_t)declared.rows_each * (declared.range ? declared.range : 1));
  } else if (declaration->space == PTX_LOCAL) {
    declared.segment = PTX_LOCALS;
    declared.extent = reserve(body, &function->local_bytes, declaration, PTX_MAX_LOCAL_BYTES);
  } else if (kernel_bytes) {
    declared.segment = PTX_KERNEL_PARAMETERS;
    declared.extent = reserve(body, kernel_bytes, declaration, PTX_MAX_PARAMETER_BYTES);
  } else if (declaration->space == PTX_PARAMETER) {
    declared.segment = PTX_CALL_PARAMETERS;
    declared.extent = reserve(body, &body->call_parameter_bytes, declaration, PTX_MAX_LOCAL_BYTES);
    if (body->call_parameter_bytes > function->call_parameter_bytes)
      function->call_parameter_bytes = body->call_parameter_bytes;
  } else if (declaration->space == PTX_SHARED) {
    ptx_symbol *symbol = ptx_new_symbol(parser, declaration);
    symbol->defined = symbol->in_function = true;
    symbol->dynamic = declaration->unsized;
    declared.shared = symbol;
  } else
    ptx_refuse(parser, "a global or constant variable inside a function is not supported");
  if (body->names.count == PTX_MAX_NAMES)
    ptx_refuse(parser, "more than %d names are declared at one time", PTX_MAX_NAMES);
  PTX_APPEND(parser, body->names, declared);
  return declared.extent;
}

static void parse_parameters(ptx_body *body, __typeof__(body->function->results) *list,
                             uint32_t *kernel_bytes) {
  ptx_parser *parser = body->parser;
  if (!ptx_accept(parser, '(') || ptx_accept(parser, ')'))
    return;
  do {
    ptx_declaration declaration;
    if (!ptx_is(parser->token.text, "param") || !ptx_parse_specifiers(parser, &declaration))
      ptx_refuse_token(parser, ".param");
    const ptx_parameter extent = declare(body, &declaration, kernel_bytes);
    PTX_APPEND_KEPT(parser, *list, extent);
  } while (ptx_accept(parser, ','));
  ptx_expect(parser, ')');
}

static void parse_tuning(ptx_parser *parser, ptx_kernel_info *info) {
  while (parser->token.kind == PTX_DIRECTIVE) {
    const ptx_name name = ptx_advance(parser);
    uint32_t values[3] = {1, 1, 1};
    for (size_t i = 0; i < 3 && (i ? ptx_accept(parser, ',') : parser->token.kind == PTX_NUMBER);)
      values[i++] = ptx_parse_count(parser, UINT32_MAX);
    if (ptx_is(name, "pragma"))
      ptx_skip_statement(parser);
    else if (ptx_is(name, "maxntid"))
      memcpy(info->max_threads, values, sizeof values);
    else if (ptx_is(name, "reqntid"))
      memcpy(info->required_threads, values, sizeof values);
    else if (ptx_is(name, "minnctapersm"))
      info->min_blocks = values[0];
    else if (ptx_is(name, "maxnreg"))
      info->max_registers = values[0];
    else if (ptx_is(name, "reqnctapercluster") || ptx_is(name, "explicitcluster"))
      info->needs_cluster = true;
  }
}

static void parse_header(ptx_body *body) {
  ptx_function *function = body->function;
  ptx_kernel_info unused, *info = function->is_kernel ? &((ptx_kernel *)function)->info : &unused;
  *info = (ptx_kernel_info){0};
  parse_parameters(body, &function->results, NULL);
  ptx_expect(body->parser, PTX_WORD);
  parse_parameters(body, &function->parameters,
                   function->is_kernel ? &info->parameter_bytes : NULL);
  parse_tuning(body->parser, info);
}

static void parse_pragma(ptx_body *body) {
  static const char mask[] = "used_bytes_mask ";
  const ptx_name text = ptx_expect(body->parser, PTX_STRING);
  if (!strncmp(text.at, mask, sizeof mask - 1))
    body->used_bytes = (uint32_t)strtoul(text.at + sizeof mask - 1, NULL, 0);
  ptx_skip_statement(body->parser);
}

static bool falls_through(const ptx_body *body) {
  return !body->code.count || !ptx_ends_block(body->code.at[body->code.count - 1].op);
}

static void parse_label(ptx_body *body, ptx_name name) {
  ptx_parser *parser = body->parser;
  ptx_label label = {.name = name, .scope = body->scope};
  if (ptx_accept_directive(parser, "callprototype") ||
      ptx_accept_directive(parser, "calltargets")) {
    ptx_skip_statement(parser);
    return;
  }
  if (ptx_accept_directive(parser, "branchtargets")) {
    label.table = parser->token.start;
    ptx_skip_statement(parser);
  } else if (falls_through(body))
    ptx_emit_synthetic(body,
                       (ptx_instruction){.op = PTX_OP_BRANCH, .target = body->code.count + 1});
  label.instruction = body->code.count;
  PTX_APPEND(parser, body->labels, label);
}

static ptx_decoder *decoder_of(ptx_name opcode) {
  const ptx_opcode *const tables[] = {ptx_memory_opcodes, ptx_control_opcodes, ptx_sync_opcodes,
                                      ptx_async_opcodes, ptx_matrix_opcodes};
  for (size_t i = 0; i < PTX_COUNT(tables); i++)
    for (const ptx_opcode *entry = tables[i]; entry->opcode; entry++)
      if (ptx_is(opcode, entry->opcode))
        return entry->decode;
  return ptx_decode_arith;
}

static void parse_instruction_or_label(ptx_body *body) {
  ptx_parse_guard(body);
  const ptx_name word = ptx_expect(body->parser, PTX_WORD);
  if (body->statement.guard == PTX_NO_ROW && ptx_accept(body->parser, ':')) {
    parse_label(body, word);
    return;
  }
  ptx_parse_statement(body, word);
  if (!decoder_of(word)(body))
    ptx_emit_unsupported(body);
  body->used_bytes = 0;
}

static void parse_scope(ptx_body *body) {
  ptx_parser *parser = body->parser;
  const uint32_t outer = body->scope, names = body->names.count;
  const uint32_t call_parameter_bytes = body->call_parameter_bytes;
  ptx_nest(parser);
  ptx_expect(parser, '{');
  body->scope = body->outer_scopes.count;
  PTX_APPEND(parser, body->outer_scopes, outer);
  for (ptx_declaration declaration; parser->token.kind != '}';)
    if (parser->token.kind == '{')
      parse_scope(body);
    else if (parser->token.kind == PTX_WORD || parser->token.kind == '@')
      parse_instruction_or_label(body);
    else if (ptx_accept_directive(parser, "loc"))
      ptx_parse_location(body);
    else if (ptx_accept_directive(parser, "pragma"))
      parse_pragma(body);
    else if (ptx_parse_specifiers(parser, &declaration)) {
      do
        declare(body, &declaration, NULL);
      while (ptx_accept(parser, ','));
      ptx_expect(parser, ';');
    } else if (!ptx_accept(parser, ';'))
      ptx_refuse_token(parser, "an instruction or a declaration");
  ptx_advance(parser);
  parser->nesting--;
  body->scope = outer;
  body->names.count = names;
  body->call_parameter_bytes = call_parameter_bytes;
}

static int by_scope_and_name(const void *left, const void *right) {
  const ptx_label *a = left, *b = right;
  if (a->scope != b->scope)
    return a->scope < b->scope ? -1 : 1;
  if (a->name.length != b->name.length)
    return a->name.length < b->name.length ? -1 : 1;
  return memcmp(a->name.at, b->name.at, a->name.length);
}

static const ptx_label *find_label(ptx_body *body, ptx_label wanted, bool table) {
  for (; body->labels.count; wanted.scope = body->outer_scopes.at[wanted.scope]) {
    const ptx_label *label =
        bsearch(&wanted, body->labels.at, body->labels.count, sizeof wanted, by_scope_and_name);
    if (label && table == (label->table.at != NULL))
      return label;
    if (!wanted.scope)
      break;
  }
  ptx_refuse(body->parser, "there is no label %.*s", (int)wanted.name.length, wanted.name.at);
}

static void resolve_table(ptx_body *body, const ptx_label *table, ptx_instruction *branch) {
  ptx_parser *parser = body->parser;
  PTX_LIST(uint32_t) targets = {0};
  ptx_seek(parser, parser->unit, table->table);
  do {
    const ptx_label wanted = {.name = ptx_expect(parser, PTX_WORD), .scope = table->scope};
    PTX_APPEND_KEPT(parser, targets, find_label(body, wanted, false)->instruction);
  } while (ptx_accept(parser, ','));
  branch->table.targets = targets.at;
  branch->table.count = targets.count;
}

static void resolve_labels(ptx_body *body) {
  if (body->labels.count)
    qsort(body->labels.at, body->labels.count, sizeof(ptx_label), by_scope_and_name);
  for (uint32_t i = 1; i < body->labels.count; i++) {
    const ptx_label *label = &body->labels.at[i];
    if (!by_scope_and_name(label - 1, label))
      ptx_refuse(body->parser, "the function before this defines the label %.*s twice",
                 (int)label->name.length, label->name.at);
  }
  PTX_EACH (use, body->label_uses) {
    ptx_instruction *branch = &body->code.at[use->label.instruction];
    body->parser->token.start = use->position;
    if (branch->op == PTX_OP_BRANCH)
      branch->target = find_label(body, use->label, false)->instruction;
    else if (branch->op == PTX_OP_BRANCH_INDEXED)
      resolve_table(body, find_label(body, use->label, true), branch);
  }
}

static void keep_code(ptx_body *body) {
  enum { ROW_ALIGNMENT = 64 };
  ptx_function *function = body->function;
  function->instruction_count = body->code.count;
  function->code = PTX_KEPT(body->parser, body->code.count, ptx_instruction);
  memcpy(function->code, body->code.at, body->code.count * sizeof *function->code);
  char *rows = PTX_KEPT(body->parser,
                        body->constants.count * sizeof *function->constants + ROW_ALIGNMENT, char);
  function->constants = (void *)(rows + -(uintptr_t)rows % ROW_ALIGNMENT);
  for (uint32_t i = 0; i < body->constants.count; i++)
    for (uint32_t lane = 0; lane < PTX_LANES; lane++)
      function->constants[i][lane] = body->constants.at[i];
}

static void mark_plain_instructions(ptx_function *function) {
  for (ptx_instruction *at = function->code; at < function->code + function->instruction_count;
       at++) {
    at->is_plain = at->op == PTX_OP_ARITH && at->guard == PTX_NO_ROW && at->destinations == 1 &&
                   at->sources < PTX_COUNT(at->plain_rows);
    for (size_t i = 0; at->is_plain && i < PTX_COUNT(at->plain_rows); i++)
      at->plain_rows[i] = at->rows[i <= at->sources ? i : 0];
  }
}

static void decode(ptx_parser *parser, void *argument) {
  ptx_function *function = argument;
  ptx_body *body = PTX_SCRATCH(parser, 1, ptx_body);
  body->parser = parser;
  body->function = function;
  function->parameters.count = function->results.count = function->local_bytes = 0;
  ptx_seek(parser, function->symbol->unit, function->header);
  ptx_add_location(body, (ptx_location){0});
  parse_header(body);
  parse_scope(body);
  ptx_emit_synthetic(body, (ptx_instruction){.op = PTX_OP_RETURN});
  resolve_labels(body);
  ptx_contract(body);
  keep_code(body);
  ptx_share_rows(parser, function, ptx_order_blocks(parser, function), body->register_count);
  mark_plain_instructions(function);
}

bool ptx_decode_function(ptx_function *function, ptx_error *error) {
  if (!function->decoded)
    function->decoded = ptx_parse(function->symbol->unit->module, decode, function, error);
  return function->decoded;
}
