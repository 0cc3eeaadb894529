#include "device/targets.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

enum { RECORD_BYTES = 4096 };

/* Machine code runs on later GPUs of the same major version, and PTX on all later ones. Code for a
 * target with the suffix `a` runs on that GPU alone, and with `f` on its major version alone. */
static bool some_target_runs(const char *targets, long gpu) {
  for (char *end; *targets; targets = end + strspn(end, " \n")) {
    const long target = strtol(targets, &end, 10);
    const char suffix = *end;
    end += strcspn(end, " \n");
    const bool has_portable_ptx = !end[strspn(end, " \n")] && suffix != 'f';
    if (suffix == 'a' ? target == gpu
                      : target <= gpu && (target / 10 == gpu / 10 || has_portable_ptx))
      return true;
  }
  return false;
}

bool wc_has_code_for(const wc_device_info *gpu, wc_error *reason) {
  const int architecture = 10 * gpu->major + gpu->minor;
  char *path = wc_library_path(WC_GPU_TARGETS);
  wc_text record = {0};
  wc_error unread;
  const bool recorded = wc_read_file(path, RECORD_BYTES, &record, &unread);
  const char *targets = wc_text_str(&record);
  const bool runs = !recorded || some_target_runs(targets, architecture) ||
                    wc_refuse(reason,
                              "warpcheck was built with GPU_ARCHS='%.*s' and has no code for the "
                              "%s; build it again with GPU_ARCHS=%d",
                              (int)strcspn(targets, "\n"), targets, gpu->name, architecture);
  wc_text_free(&record);
  free(path);
  return runs;
}
