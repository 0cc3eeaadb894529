/* Linked into each program and library of the build that `make coverage` measures. */
#include "tools/cover/runtime/counters.h"

#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

/* Fixed, since tests change the environment, and `warpcheck cover` has a folder of its own. */
const char *wc_counts_folder(void) { return WC_OWN_COUNTS; }

static bool is_the_program(void) {
  const uintptr_t headers = getauxval(AT_PHDR);
  return headers >= (uintptr_t)wc_module_start && headers < (uintptr_t)wc_counters_start;
}

static bool has_run(void) {
  uint64_t any = 0;
  for (const uint64_t *counter = wc_counters_start; counter != wc_counters_end; counter++)
    any |= *counter;
  return any != 0;
}

/* Started with this variable set, a program only writes its .gcda files, and so does a library. */
__attribute__((constructor(102))) static void write_if_asked(void) {
  if (!getenv("WARPCHECK_WRITE_OWN_COUNTS"))
    return;
  const bool gathered = wc_gather_counts();
  if (has_run()) /* one that has not may be left from older sources */
    wc_dump_counters();
  if (!gathered || is_the_program())
    _exit(gathered ? EXIT_SUCCESS : EXIT_FAILURE);
}
