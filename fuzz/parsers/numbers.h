#ifndef WC_FUZZ_NUMBERS_H
#define WC_FUZZ_NUMBERS_H

#include "parser.h"

#include "tools/eval/input.h"

/* Reads the bytes as a file of numbers. Those that it accepts must come back with the same bits
 * after they were printed as `eval` prints them. The selector's low four bits pick the type.
 */
void check_numbers(const uint8_t *data, size_t size, uint8_t selector,
                   const wc_input_options *options);

#endif
