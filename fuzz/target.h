/* What the kernels' targets share. Each is a libFuzzer program for some of the built-in entries. */
#ifndef WC_FUZZ_TARGET_H
#define WC_FUZZ_TARGET_H

#include "tools/fuzz/inputs.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Fuzzes the entries that match `only`, and returns warpcheck's exit code. --NAME=VALUE is an
 * option of `warpcheck fuzz` or one of the two below; any other argument is libFuzzer's.
 *
 *   --import=DIR   first adds the inputs of the case files in DIR to the folder of --corpus
 *   --export=DIR   saves each input that passes as a case file in DIR */
int fuzz_kernels(const char *only, int argc, char **argv);

#endif
