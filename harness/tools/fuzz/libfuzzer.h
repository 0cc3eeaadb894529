/* libFuzzer, used as a library. */
#ifndef WC_TOOLS_FUZZ_LIBFUZZER_H
#define WC_TOOLS_FUZZ_LIBFUZZER_H

#include "tools/fuzz/mutator.h"

#include "base/text.h"

typedef int wc_test_one_input(const uint8_t *data, size_t size);

typedef struct {
  int (*run_driver)(int *argc, char ***argv, wc_test_one_input *test);
  wc_mutate_bytes *mutate;
  void (*add_counters)(uint8_t *first, uint8_t *end);
} wc_libfuzzer;

/* The error names the packages. */
bool wc_libfuzzer_is_installed(wc_error *error);

/* Has clang make a shared library of its libFuzzer, and loads that. */
bool wc_libfuzzer_load(wc_libfuzzer *libfuzzer, wc_error *error);

/* libFuzzer looks this up by name, so the library exports it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);

#endif
