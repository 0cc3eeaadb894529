#include "cli/version.h"

#include "base/files.h"
#include "device/targets.h"
#include "trial/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void print_backend(wc_backend_kind kind, const char *library, const char *remedy) {
  char *path = wc_library_path(library);
  printf("backend %s: ", wc_backend_name(kind));
  if (access(path, R_OK) == 0)
    puts("installed");
  else
    printf("not installed (%s)\n", remedy);
  free(path);
}

static void print_gpus(void) {
  for (int32_t device = 0, count = 1; device < count; device++) {
    wc_device_info info;
    wc_error reason;
    if (wc_probe_gpu(device, &info, &reason)) {
      count = info.device_count;
      printf("GPU %d: %s (sm_%d)\n", device, info.name, 10 * info.major + info.minor);
      if (!wc_has_code_for(&info, &reason))
        printf("  %s\n", reason.text);
    } else if (device == 0)
      printf("GPU: none (%s)\n", reason.text);
    else
      printf("GPU %d: %s\n", device, reason.text);
  }
}

void wc_print_version(void) {
  puts("warpcheck " WC_VERSION);
  print_backend(WC_BACKEND_EMU, WC_EMU_LIBRARY, "lib/warpcheck belongs beside the program's bin");
  print_backend(WC_BACKEND_GPU, WC_GPU_LIBRARY, "it is built by nvcc");
  fflush(stdout); /* a driver may take its time */
  print_gpus();
}
