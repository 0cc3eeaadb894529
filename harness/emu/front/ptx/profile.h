/* What kernels executed, for coverage reports and for guiding a fuzzer. Neither changes a
 * schedule. */
#ifndef PTX_PROFILE_H
#define PTX_PROFILE_H

#include "emu/front/ptx/module.h"

typedef struct {
  bool counts; /* keep the counts that ptx_module_counts gives */
  bool guides; /* fill in the tables of emu/guidance.h */
} ptx_profiling;

/* It holds for the blocks that start from now on. */
void ptx_set_profiling(ptx_profiling wanted);

typedef struct {
  const char *file; /* NULL if the text has no line information */
  uint32_t line, column;
  bool in_toolkit; /* or in the system's headers */
} ptx_source_line;

typedef struct {
  const char *function; /* mangled */
  uint32_t index;       /* of the instruction in its function */
  /* Its own line first, and then those of the calls that it is inlined at. */
  const ptx_source_line *lines;
  size_t line_count;
  bool line_is_guessed; /* the compiler gave it none, so it has that of the instruction before */
  bool is_conditional;  /* a branch with a guard */
  uint64_t executed;    /* by this many threads, whether or not its guard held */
  uint64_t taken;       /* the threads whose guard held */
} ptx_count;

/* Visits every instruction of the module, in the same order every time, with its counts so far.
 * False if a function's text is refused. */
bool ptx_module_counts(ptx_module *module, void (*visit)(const ptx_count *, void *), void *argument,
                       ptx_error *error);

#endif
