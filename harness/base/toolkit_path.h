/* Telling the CUDA toolkit's headers from a user's, wherever the toolkit is installed. */
#ifndef WC_BASE_TOOLKIT_PATH_H
#define WC_BASE_TOOLKIT_PATH_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Whether the path lies below a folder of that name, such as "/cub/", which holds `marker`. */
static inline bool wc_lies_below_marker(const char *path, const char *folder, const char *marker) {
  for (const char *at = path; (at = strstr(at, folder)); at++) {
    char file[4096];
    snprintf(file, sizeof file, "%.*s%s%s", (int)(at - path), path, folder, marker);
    if (access(file, F_OK) == 0)
      return true;
  }
  return false;
}

/* Whether the path is one of the compiler's own headers, or of CUB, Thrust or libcu++, of which
 * many projects bring their own copy. The names serve for a path from another machine: nvcc finds
 * its headers from its bin/ folder. */
static inline bool wc_lies_in_toolkit(const char *path) {
  return strstr(path, "/bin/../") ||
         strncmp(path, "/usr/local/cuda", strlen("/usr/local/cuda")) == 0 ||
         wc_lies_below_marker(path, "/include/", "crt/host_config.h") ||
         wc_lies_below_marker(path, "/cub/", "version.cuh") ||
         wc_lies_below_marker(path, "/thrust/", "version.h") ||
         wc_lies_below_marker(path, "/cuda/", "std/version");
}

#endif
