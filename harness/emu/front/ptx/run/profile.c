#include "emu/core/guidance.h"
#include "emu/front/ptx/run/sites.h"

struct ptx_counts {
  uint64_t executed, taken;
};

static ptx_profiling profiling;

void ptx_set_profiling(ptx_profiling wanted) { profiling = wanted; }
bool ptx_is_profiling(void) { return profiling.counts || profiling.guides; }

/* Unlike a site, it does not depend on which kernels ran first. */
static emu_site place_of(const ptx_group *group) {
  return (emu_site)group->frame->function->symbol->number * 4 * PTX_MAX_INSTRUCTIONS +
         2 * (emu_site)(group->at - group->frame->code);
}

static void note_comparisons(const ptx_group *group, uint32_t active) {
  const ptx_row *rows = group->at->rows + group->at->destinations;
  const uint64_t *a = ptx_source(group, 0), *b = ptx_source(group, 1);
  EMU_EACH_LANE (lane, active) {
    if (!ptx_is_register(rows[1]))
      emu_compare_with_constant(place_of(group), b[lane], a[lane]);
    else if (!ptx_is_register(rows[0]))
      emu_compare_with_constant(place_of(group), a[lane], b[lane]);
    else
      emu_compare_variables(place_of(group), a[lane], b[lane]);
  }
}

static void guide(const ptx_group *group, uint32_t lanes, uint32_t active) {
  if (group->at->compares)
    note_comparisons(group, active);
  else if (ptx_ends_block(group->at->op))
    EMU_EACH_LANE (lane, lanes) {
      emu_count_basic_block(place_of(group) + (active >> lane & 1));
    }
}

void ptx_profile(const ptx_group *group, uint32_t active) {
  ptx_function *function = group->frame->function;
  const uint32_t lanes = group->lanes & ~group->frame->warp->resumed;
  if (profiling.guides)
    guide(group, lanes, active);
  if (!profiling.counts)
    return;
  if (!function->counts)
    function->counts = emu_zalloc(function->instruction_count, sizeof *function->counts);
  struct ptx_counts *counts = &function->counts[group->at - group->frame->code];
  counts->executed += emu_lane_count(lanes);
  counts->taken += emu_lane_count(lanes & active);
}

static void visit_function(const ptx_function *function, void (*visit)(const ptx_count *, void *),
                           void *argument) {
  ptx_source_line lines[64];
  for (uint32_t i = 0; i < function->instruction_count; i++) {
    const ptx_instruction *at = &function->code[i];
    const bool is_conditional = at->op == PTX_OP_BRANCH && at->guard != PTX_NO_ROW;
    if (at->synthetic && !is_conditional)
      continue;
    const struct ptx_counts counts =
        function->counts ? function->counts[i] : (struct ptx_counts){0};
    visit(&(ptx_count){function->symbol->variable.name, i, lines,
                       ptx_source_lines(function, i, lines, PTX_COUNT(lines)),
                       function->locations.at[at->location].guessed, is_conditional,
                       counts.executed, counts.taken},
          argument);
  }
}

bool ptx_module_counts(ptx_module *module, void (*visit)(const ptx_count *, void *), void *argument,
                       ptx_error *error) {
  /* Decoding adds a function's shared variables to the symbols, which may move the list. */
  for (uint32_t i = 0; i < module->symbols.count; i++) {
    ptx_function *function = module->symbols.at[i]->function;
    if (function && !ptx_decode_function(function, error))
      return false;
    if (function)
      visit_function(function, visit, argument);
  }
  return true;
}
