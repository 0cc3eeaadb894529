/* Goes through the top level of each text, and notes what it declares. */
#include "base/toolkit_path.h"
#include "emu/front/ptx/load/symbols.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  bool external, exported, weak;
} linkage;

static linkage parse_linkage(ptx_parser *parser) {
  const bool external = ptx_accept_directive(parser, "extern");
  const bool weak = ptx_accept_directive(parser, "weak") || ptx_accept_directive(parser, "common");
  return (linkage){external, weak || ptx_accept_directive(parser, "visible"), weak};
}

static void publish(ptx_parser *parser, ptx_symbol *symbol, linkage link, bool defined) {
  symbol->defined = defined;
  symbol->exported = link.exported;
  symbol->weak = link.weak;
  ptx_publish_symbol(parser, symbol);
}

/* Skips the initialiser, which may name what is not declared yet. */
static void index_initialiser(ptx_parser *parser, ptx_symbol *symbol, bool unsized) {
  symbol->initialiser = parser->token.start;
  if (parser->token.kind != '{') {
    while (parser->token.kind != ',' && parser->token.kind != ';' && parser->token.kind != PTX_END)
      ptx_advance(parser);
    return;
  }
  ptx_skip_group(parser);
  size_t elements = 1;
  for (const char *at = symbol->initialiser.at; unsized && at < parser->token.start.at; at++)
    elements += *at == ',';
  symbol->variable.bytes *= elements;
}

static void index_variables(ptx_parser *parser, ptx_declaration *declaration, linkage link) {
  if (declaration->space > PTX_SHARED)
    ptx_refuse(parser, "only a function can declare registers, parameters and local variables");
  do {
    ptx_parse_declarator(parser, declaration);
    ptx_symbol *symbol = ptx_new_symbol(parser, declaration);
    symbol->dynamic = declaration->space == PTX_SHARED && declaration->unsized;
    if (ptx_accept(parser, '='))
      index_initialiser(parser, symbol, declaration->unsized);
    publish(parser, symbol, link, !link.external);
  } while (ptx_accept(parser, ','));
  ptx_expect(parser, ';');
}

static void index_function(ptx_parser *parser, bool is_kernel, linkage link) {
  if (ptx_accept_directive(parser, "attribute") && parser->token.kind == '(')
    ptx_skip_group(parser);
  const ptx_position header = parser->token.start;
  if (parser->token.kind == '(')
    ptx_skip_group(parser);
  ptx_symbol *symbol = ptx_new_symbol(
      parser, &(ptx_declaration){.space = PTX_CODE, .name = ptx_expect(parser, PTX_WORD)});
  if (parser->token.kind == '(')
    ptx_skip_group(parser);
  for (int kind; (kind = parser->token.kind) == PTX_DIRECTIVE || kind == PTX_NUMBER || kind == ',';)
    if (ptx_is(ptx_advance(parser), "pragma"))
      ptx_skip_statement(parser);
  const bool defined = parser->token.kind == '{';
  publish(parser, symbol, link, defined);
  if (!defined) {
    ptx_expect(parser, ';');
    return;
  }
  ptx_skip_group(parser);
  ptx_kernel *kernel = is_kernel ? PTX_KEPT(parser, 1, ptx_kernel) : NULL;
  symbol->function = kernel ? &kernel->function : PTX_KEPT(parser, 1, ptx_function);
  *symbol->function = (ptx_function){.symbol = symbol, .header = header, .is_kernel = is_kernel};
  if (kernel)
    PTX_APPEND_KEPT(parser, parser->module->kernels, kernel);
}

static void index_alias(ptx_parser *parser) {
  const ptx_name name = ptx_expect(parser, PTX_WORD);
  const ptx_symbol *declared = ptx_find_symbol(parser->unit, name);
  ptx_symbol *symbol = ptx_new_symbol(parser, &(ptx_declaration){.space = PTX_CODE, .name = name});
  ptx_expect(parser, ',');
  symbol->alias_of = ptx_keep_name(parser, ptx_expect(parser, PTX_WORD));
  publish(parser, symbol,
          (linkage){false, declared && declared->exported, declared && declared->weak}, true);
  ptx_expect(parser, ';');
}

/* A path is written with backslashes before quotes and backslashes, and other bytes in octal. */
static void index_file(ptx_parser *parser) {
  const uint32_t number = ptx_parse_count(parser, UINT32_MAX);
  const ptx_name written = ptx_expect(parser, PTX_STRING);
  char *path = PTX_KEPT(parser, written.length + 1, char), *to = path;
  for (const char *at = written.at; at < written.at + written.length; to++)
    if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
      *to = (char)((at[1] & 7) << 6 | (at[2] & 7) << 3 | (at[3] & 7));
      at += 4;
    } else {
      at += *at == '\\';
      *to = *at++;
    }
  const bool in_toolkit = wc_lies_in_toolkit(path) || !strncmp(path, "/usr/include/", 13) ||
                          !strncmp(path, "/usr/lib/", 9);
  PTX_APPEND_KEPT(parser, parser->unit->files, (ptx_file){number, path, in_toolkit});
  while (ptx_accept(parser, ','))
    ptx_expect(parser, PTX_NUMBER);
}

static void index_target(ptx_parser *parser) {
  do {
    const ptx_name name = ptx_expect(parser, PTX_WORD);
    parser->unit->debug |= ptx_is(name, "debug");
    if (!strncmp(name.at, "sm_", 3))
      parser->unit->target = (uint32_t)strtoul(name.at + 3, NULL, 10);
  } while (ptx_accept(parser, ','));
}

static void index_declaration(ptx_parser *parser) {
  const linkage link = parse_linkage(parser);
  const bool is_kernel = ptx_accept_directive(parser, "entry");
  ptx_declaration declaration;
  if (is_kernel || ptx_accept_directive(parser, "func"))
    index_function(parser, is_kernel, link);
  else if (ptx_parse_specifiers(parser, &declaration))
    index_variables(parser, &declaration, link);
  else
    ptx_refuse_token(parser, "a function or a variable");
}

static void index_unit(ptx_parser *parser, ptx_unit *unit) {
  ptx_seek(parser, unit, (ptx_position){unit->text, 1});
  if (!ptx_accept_directive(parser, "version"))
    ptx_refuse_token(parser, ".version");
  ptx_expect(parser, PTX_NUMBER);
  while (parser->token.kind != PTX_END)
    if (ptx_accept_directive(parser, "target"))
      index_target(parser);
    else if (ptx_accept_directive(parser, "address_size")) {
      if (!ptx_is(parser->token.text, "64"))
        ptx_refuse_token(parser, "64-bit addresses");
      ptx_advance(parser);
    } else if (ptx_accept_directive(parser, "file"))
      index_file(parser);
    else if (ptx_accept_directive(parser, "section")) {
      ptx_expect(parser, PTX_DIRECTIVE);
      if (parser->token.kind != '{')
        ptx_refuse_token(parser, "'{'");
      ptx_skip_group(parser);
    } else if (ptx_accept_directive(parser, "pragma"))
      ptx_skip_statement(parser);
    else if (ptx_accept_directive(parser, "alias"))
      index_alias(parser);
    else
      index_declaration(parser);
}

static void load(ptx_parser *parser, void *argument) {
  enum { TEXT_BYTES_PER_BUCKET = 128 };
  const ptx_text *texts = argument;
  ptx_module *module = parser->module;
  size_t total = 0;
  module->units = PTX_KEPT(parser, module->unit_count, ptx_unit);
  for (size_t i = 0; i < module->unit_count; i++) {
    ptx_unit *unit = parser->unit = &module->units[i];
    unit->module = module;
    unit->name = ptx_keep_name(parser, ptx_name_of(texts[i].name));
    if (texts[i].bytes > PTX_MAX_TEXT_BYTES - total)
      ptx_refuse(parser, "there is more than %d MiB of PTX", PTX_MAX_TEXT_BYTES >> 20);
    total += texts[i].bytes;
    unit->text = ptx_keep_name(parser, (ptx_name){texts[i].text, (uint32_t)texts[i].bytes});
    unit->end = unit->text + texts[i].bytes;
    while (unit->end > unit->text && !unit->end[-1]) /* a fat binary pads its texts */
      unit->end--;
  }
  module->bucket_count = total / TEXT_BYTES_PER_BUCKET | 1;
  module->buckets = PTX_KEPT(parser, module->bucket_count, ptx_symbol *);
  for (size_t i = 0; i < module->unit_count; i++)
    index_unit(parser, &module->units[i]);
  ptx_place_variables(parser);
}

ptx_module *ptx_module_load(const ptx_text *texts, size_t count, ptx_error *error) {
  ptx_module *module = calloc(1, sizeof *module);
  if (!module) {
    snprintf(error->text, sizeof error->text, "out of memory");
    return NULL;
  }
  module->unit_count = count;
  if (ptx_parse(module, load, (void *)texts, error))
    return module;
  ptx_module_free(module);
  return NULL;
}

void ptx_module_free(ptx_module *module) {
  if (module)
    ptx_arena_free(&module->arena);
  free(module);
}

static const ptx_symbol *find(const ptx_module *module, size_t text, const char *name) {
  return text < module->unit_count ? ptx_find_symbol(&module->units[text], ptx_name_of(name))
                                   : NULL;
}

const ptx_variable *ptx_module_variable(const ptx_module *module, size_t text, const char *name) {
  const ptx_symbol *symbol = find(module, text, name);
  return symbol && symbol->variable.address ? &symbol->variable : NULL;
}

ptx_kernel *ptx_module_kernel(const ptx_module *module, size_t text, const char *name) {
  const ptx_symbol *symbol = find(module, text, name);
  return symbol && symbol->function && symbol->function->is_kernel ? (ptx_kernel *)symbol->function
                                                                   : NULL;
}

const ptx_variable *ptx_module_variable_at(const ptx_module *module, size_t index) {
  return index < module->variables.count ? &module->variables.at[index]->variable : NULL;
}

ptx_kernel *ptx_module_kernel_at(const ptx_module *module, size_t index) {
  return index < module->kernels.count ? module->kernels.at[index] : NULL;
}
