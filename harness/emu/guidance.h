/* What a subject that was built for fuzzing tells the emulator's runtime about its own run. */
#ifndef WC_EMU_GUIDANCE_H
#define WC_EMU_GUIDANCE_H

#include <stdbool.h>
#include <stdint.h>

#define WC_GUIDANCE_SYMBOL "wc_emu_guidance"

/* The hooks of -fsanitize-coverage=trace-pc,trace-cmp, less their prefix. A subject is linked with
 * --wrap for each, since libFuzzer has hooks of the same names. */
#define WC_GUIDANCE_HOOKS                                                                          \
  "pc", "cmp1", "cmp2", "cmp4", "cmp8", "const_cmp1", "const_cmp2", "const_cmp4", "const_cmp8",    \
      "cmpf", "cmpd", "switch"

enum { WC_BLOCK_BITS = 16, WC_COMPARISON_BITS = 9 };

typedef struct {
  uint64_t wanted, seen; /* the bits of the two sides; both 0 if there was none */
} wc_comparison;

/* The tables are indexed by a hash: of the constant, or else of the place in the subject's code. */
typedef struct {
  uint8_t blocks[1 << WC_BLOCK_BITS]; /* how often each basic block ran, up to 255 */
  uint64_t work;                      /* how often any did */
  /* The latest comparisons: with a constant, which is `wanted`, and between two variables. */
  wc_comparison constants[1 << WC_COMPARISON_BITS], variables[1 << WC_COMPARISON_BITS];
  bool enabled; /* A fuzzer sets this for the ptx front end, whose subjects have no hooks. */
} wc_guidance;

#endif
