/* Changes a fuzzer's input, field by field. */
#ifndef WC_TOOLS_FUZZ_MUTATOR_H
#define WC_TOOLS_FUZZ_MUTATOR_H

#include "emu/guidance.h"
#include "trial/draw/choices.h"

/* libFuzzer's own mutations of plain bytes. It returns their new count. */
typedef size_t wc_mutate_bytes(uint8_t *bytes, size_t count, size_t room);

enum { WC_SMALL_SIZE_BITS = 6 };

/* If `small_sizes`, a size has at most WC_SMALL_SIZE_BITS bits. */
void wc_mutate_choices(wc_choices *choices, const wc_guidance *guidance,
                       wc_mutate_bytes *mutate_bytes, uint64_t seed, bool small_sizes);

#endif
