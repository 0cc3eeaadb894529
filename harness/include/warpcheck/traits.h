/* What a subject promises beyond, or short of, the defaults. docs/interface.md defines each. */
#ifndef WARPCHECK_TRAITS_H
#define WARPCHECK_TRAITS_H

#include "types.h"

enum { WC_MAX_RESERVED_KEYS = 16 };

typedef struct {
  bool inplace, graph, deterministic, reentrant, any_scratch, validates, survives_oom;
  bool no_nan, no_inf, no_subnormal, unordered, default_stream, clobbers_input;
  bool lossy_overflow, no_reuse, values_only;
  uint64_t min_n, max_n, max_k, align, max_load;
  size_t reserved_key_count;
  uint64_t reserved_keys[WC_MAX_RESERVED_KEYS];
} wc_traits;

#endif
