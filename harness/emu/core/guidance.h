/* Filling in the tables that guide a fuzzer. None of this is a step of a thread, so a schedule is
 * the same with and without it. */
#ifndef EMU_CORE_GUIDANCE_H
#define EMU_CORE_GUIDANCE_H

#include "emu/common/basics.h"
#include "emu/guidance.h"

EMU_EXPORT extern wc_guidance wc_emu_guidance;

/* Smaller operands are mostly lanes and indices, and plain mutation finds such values anyway. */
enum { EMU_LEAST_GUIDING_CONSTANT = 1 << 8, EMU_LEAST_GUIDING_VARIABLE = 1 << 16 };

EMU_HOT size_t emu_guidance_index(uint64_t key, uint32_t bits) {
  return key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits);
}

EMU_HOT void emu_count_site(emu_site site) {
  uint8_t *count = &wc_emu_guidance.blocks[emu_guidance_index(site, WC_BLOCK_BITS)];
  *count = (uint8_t)(*count + (*count < UINT8_MAX));
}

EMU_HOT void emu_count_basic_block(emu_site site) {
  emu_count_site(site);
  wc_emu_guidance.work++;
}

/* A match counts as a block of its own, since the compiler turns many branches into selects. */
EMU_HOT void emu_compare_with_constant(emu_site site, uint64_t constant, uint64_t seen) {
  if (constant < EMU_LEAST_GUIDING_CONSTANT)
    return;
  wc_emu_guidance.constants[emu_guidance_index(constant, WC_COMPARISON_BITS)] =
      (wc_comparison){constant, seen};
  if (constant == seen)
    emu_count_site(site);
}

EMU_HOT void emu_compare_variables(emu_site site, uint64_t a, uint64_t b) {
  if ((a | b) >= EMU_LEAST_GUIDING_VARIABLE)
    wc_emu_guidance.variables[emu_guidance_index(site, WC_COMPARISON_BITS)] = (wc_comparison){a, b};
}

#endif
