/* Stands in for the driver, libcuda.so.1, in a whole program.
 *
 * A closed library or a static runtime opens the driver, and asks it for one of these functions
 * first. The emulator cannot run what would follow, so it gives up, and names the caller. */
#include "emu/unresolved.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FRAMES = 64 };

static _Noreturn void refuse(const char *name) {
  void *frames[MOST_FRAMES];
  const int count = backtrace(frames, MOST_FRAMES);
  Dl_info own = {0}, at = {0}, entry = {0};
  dladdr((const void *)refuse, &own);
  int outer = count;
  /* The last frame of the module that called is the function that its own caller used. Frames of
   * the C library, such as pthread_once, may lie in between. */
  for (int i = 0; i < count && dladdr(frames[i], &at); i++)
    if (entry.dli_fbase ? at.dli_fbase == entry.dli_fbase : at.dli_fbase != own.dli_fbase) {
      entry = at;
      outer = i + 1;
    }
  const char *slash = entry.dli_fname ? strrchr(entry.dli_fname, '/') : NULL;
  char what[230];
  snprintf(
      what, sizeof what,
      "the driver, whose %s is called by %.50s%s%.50s. If that has a static CUDA runtime, link it "
      "with -cudart shared",
      name, entry.dli_sname ? entry.dli_sname : "", entry.dli_sname ? " of " : "",
      slash ? slash + 1 : "the program");
  emu_refuse_at(what, outer < count ? frames[outer] : NULL);
}

#define REFUSED(name)                                                                              \
  EMU_EXPORT _Noreturn void name(void);                                                            \
  void name(void) { refuse(#name); }

REFUSED(cuInit)
REFUSED(cuDriverGetVersion)
REFUSED(cuGetProcAddress)
REFUSED(cuGetProcAddress_v2)
REFUSED(cuGetExportTable)
