/* Top-k, in both variants. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) { return wc_fuzz_input(data, size); }

int main(int argc, char **argv) { return fuzz_kernels("topk_!(rows*)", argc, argv); }
