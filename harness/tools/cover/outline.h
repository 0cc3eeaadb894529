/* Finds the parts of a CUDA source that may have left no code, and of which gcov then says nothing.
 * It reads the text as it is written, so it misses qualifiers that a macro spells. */
#ifndef WC_TOOLS_COVER_OUTLINE_H
#define WC_TOOLS_COVER_OUTLINE_H

#include <stddef.h>

typedef enum {
  WC_PART_FUNCTION, /* a __global__ or __device__ function that is not constexpr */
  WC_PART_GROUP     /* statements under an #if that asks what is compiling them */
} wc_part_kind;

typedef struct {
  wc_part_kind kind;
  size_t first, last; /* line numbers */
} wc_part;

typedef struct {
  wc_part *items; /* by first line; the caller frees them */
  size_t count;
} wc_outline;

wc_outline wc_outline_of(const char *source);

#endif
