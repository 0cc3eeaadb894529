/* Runs PTX on the emulator's core, with no harness and no CUDA runtime in between. */
#ifndef WC_TESTS_PTX_DRIVER_H
#define WC_TESTS_PTX_DRIVER_H

#include "base/finding.h"
#include "emu/front/ptx/module.h"

enum { WORDS = 4096, SCHEDULES = 24 };

/* A kernel takes a pointer to these words, which start out as zeros, and then `n`. */
typedef struct {
  const char *kernel;
  uint32_t threads, blocks; /* 0 is 64 threads, and 1 block */
  uint32_t n;
  size_t dynamic_bytes;
  uint64_t seed;
  bool strict;
} launch;

typedef struct {
  const uint32_t *words;
  unsigned findings;
  wc_finding first;
} outcome;

ptx_module *load_text(const char *text);
ptx_module *load_file(const char *path);
/* The result lasts until the next call. */
const outcome *run_kernel(ptx_module *module, launch how);
/* For a launch that ends its process with an `unsupported` finding, which this returns. */
wc_finding run_until_refused(ptx_module *module, launch how);

/* Each holds under every one of SCHEDULES schedules. */
void expect_words(ptx_module *module, launch how, uint32_t (*expected)(uint32_t index),
                  uint32_t count);
void expect_finding(ptx_module *module, launch how, wc_fault_kind kind, const char *message);

#endif
