/* The loader of PTX. In all that it accepts, operands and branches stay inside their function. */
#include "emu/front/ptx/program.h"
#include "parser.h"

static void check_function(const ptx_function *function) {
  const uint32_t count = function->instruction_count;
  require(ptx_ends_block(function->code[count - 1].op));
  for (const ptx_instruction *at = function->code; at < function->code + count; at++) {
    require(at->order < count && at->location < function->locations.count);
    require(at->guard == PTX_NO_ROW || ptx_takes_guard(at->op));
    require(
        at->op != PTX_OP_BRANCH ||
        (at->target < count && (!at->target || ptx_ends_block(function->code[at->target - 1].op))));
    for (uint32_t i = 0; i < (uint32_t)at->destinations + at->sources; i++)
      require(ptx_is_register(at->rows[i]) ? at->rows[i] / 2 < function->row_count
                                           : i >= at->destinations);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  ptx_error error = {""};
  ptx_module *module = ptx_module_load(&(ptx_text){"input", (const char *)data, size}, 1, &error);
  require(module || error.text[0]);
  for (size_t i = 0; module && ptx_module_kernel_at(module, i); i++)
    require(ptx_kernel_prepare(ptx_module_kernel_at(module, i), &error) || error.text[0]);
  for (uint32_t i = 0; module && i < module->symbols.count; i++) {
    const ptx_function *function = module->symbols.at[i]->function;
    if (function && function->decoded)
      check_function(function);
  }
  ptx_module_free(module);
  return 0;
}
