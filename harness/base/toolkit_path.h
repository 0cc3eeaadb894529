/* Telling the CUDA toolkit's headers from a user's, wherever the toolkit is installed. */
#ifndef WC_BASE_TOOLKIT_PATH_H
#define WC_BASE_TOOLKIT_PATH_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Whether the path lies below an include/ folder that holds the compiler's own headers. The names
 * serve for a path from another machine: nvcc finds its headers from its bin/ folder. */
static inline bool wc_lies_in_toolkit(const char *path) {
  if (strstr(path, "/bin/../") || strncmp(path, "/usr/local/cuda", strlen("/usr/local/cuda")) == 0)
    return true;
  for (const char *at = path; (at = strstr(at, "/include/")); at++) {
    char marker[4096];
    snprintf(marker, sizeof marker, "%.*s/include/crt/host_config.h", (int)(at - path), path);
    if (access(marker, F_OK) == 0)
      return true;
  }
  return false;
}

#endif
