/* Prepares a kernel: decodes all that it can call, and lays out their shared variables. */
#include "emu/front/ptx/load/body.h"

#include <stdlib.h>

typedef struct {
  ptx_kernel *kernel;
  PTX_LIST(ptx_function *) functions;
  PTX_LIST(const ptx_symbol *) shared;
} reach;

static void visit(ptx_parser *parser, reach *found, ptx_function *function) {
  if (!function || function->visited_for == found->kernel ||
      (function->is_kernel && found->functions.count))
    return;
  function->visited_for = found->kernel;
  PTX_APPEND(parser, found->functions, function);
}

static void find_reach(ptx_parser *parser, reach *found) {
  bool indirect = false;
  visit(parser, found, &found->kernel->function);
  for (uint32_t i = 0; i < found->functions.count; i++) {
    ptx_function *function = found->functions.at[i];
    if (!ptx_decode_function(function, parser->error)) {
      PTX_EACH (each, found->functions) {
        (*each)->visited_for = NULL;
      }
      longjmp(parser->refused, 1);
    }
    PTX_EACH (each, function->references) {
      if ((*each)->space == PTX_SHARED)
        PTX_APPEND(parser, found->shared, *each);
      visit(parser, found, (*each)->function);
    }
    if (indirect || !function->calls_indirectly)
      continue;
    indirect = true;
    PTX_EACH (each, parser->module->symbols) {
      if ((*each)->function && (*each)->function->in_initialiser)
        visit(parser, found, (*each)->function);
    }
  }
}

/* The order that ptxas gives them: exported variables, those of functions, the module's own, and
 * the dynamic memory; each kind as declared. It decides how aligned a variable happens to be. */
static uint64_t layout_key(const ptx_symbol *symbol) {
  const uint64_t kind = symbol->dynamic ? 3 : symbol->exported ? 0 : symbol->in_function ? 1 : 2;
  return symbol->reserved ? 0 : (kind + 1) << 32 | symbol->number;
}

static int by_layout(const void *a, const void *b) {
  const uint64_t x = layout_key(*(const ptx_symbol *const *)a);
  const uint64_t y = layout_key(*(const ptx_symbol *const *)b);
  return (x > y) - (x < y);
}

static void lay_out_shared(ptx_parser *parser, const reach *found) {
  ptx_kernel *kernel = found->kernel;
  size_t end = 0, dynamic_alignment = 16;
  if (found->shared.count)
    qsort(found->shared.at, found->shared.count, sizeof(const ptx_symbol *), by_layout);
  PTX_EACH (each, found->shared) {
    if ((*each)->dynamic && (*each)->alignment > dynamic_alignment)
      dynamic_alignment = (*each)->alignment;
  }
  PTX_EACH (each, found->shared) {
    const ptx_symbol *symbol = *each;
    if (each > found->shared.at && each[-1] == symbol)
      continue;
    end = ptx_round_up(end, symbol->dynamic ? dynamic_alignment : symbol->alignment);
    PTX_APPEND_KEPT(parser, kernel->shared, (ptx_shared_variable){symbol, end});
    end += symbol->dynamic || symbol->reserved ? 0 : symbol->variable.bytes;
  }
  kernel->info.shared_bytes = end;
}

static void prepare(ptx_parser *parser, void *argument) {
  reach found = {.kernel = argument};
  find_reach(parser, &found);
  lay_out_shared(parser, &found);
  const ptx_function *function = &found.kernel->function;
  ptx_kernel_info *info = &found.kernel->info;
  info->name = function->symbol->variable.name;
  info->parameters = function->parameters.at;
  info->parameter_count = function->parameters.count;
  info->target = function->symbol->unit->target;
  info->local_bytes = function->local_bytes;
  info->constant_bytes = parser->module->constant_bytes;
}

const ptx_kernel_info *ptx_kernel_prepare(ptx_kernel *kernel, ptx_error *error) {
  if (!kernel->prepared)
    kernel->prepared = ptx_parse(kernel->function.symbol->unit->module, prepare, kernel, error);
  return kernel->prepared ? &kernel->info : NULL;
}
