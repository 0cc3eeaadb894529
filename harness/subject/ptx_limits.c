#include "subject/ptx_limits.h"

#include "base/mix.h"
#include "subject/nvcc_flags.h"

#include <stdlib.h>
#include <string.h>

enum { SHARED_BYTES = 48 << 10, CONSTANT_BYTES = 64 << 10 };
/* The functions that the driver supplies. */
#define SYSTEM_CALLS "* @(vprintf|malloc|free|__assertfail)"

static uint64_t number_after(const char *line, const char *word, uint64_t otherwise) {
  const char *at = strstr(line, word);
  return at ? wc_min(strtoull(at + strlen(word), NULL, 10), UINT32_MAX) : otherwise;
}

/* At least the bytes of a variable and its padding. Only bytes have a size that is known here. */
static uint64_t declared_bytes(const char *line) {
  uint64_t bytes = strstr(line, " .b8 ") && !strstr(line, " .v") ? 1 : 32;
  const char *end = strchrnul(line, '=');
  for (const char *at = line; (at = strchr(at, '[')) && at < end; at++)
    bytes = wc_min(bytes * number_after(at, "[", 1), UINT32_MAX);
  return bytes + number_after(line, ".align", 1) - 1;
}

bool wc_ptxas_may_refuse(const char *ptx) {
  /* A kernel may use its own shared variables, and all that lie outside any kernel. */
  uint64_t constant = 0, common = 0, own = 0, most_own = 0;
  bool in_kernel = false, undefined = false;
  for (const char *at = ptx, *end; *at; at = end + (*end != '\0')) {
    end = strchrnul(at, '\n');
    in_kernel &= *at != '}' || at[1] != '\n' || at[2] != '\n';
    at += strspn(at, " \t");
    if (*at != '.' || strncmp(at, ".loc", 4) == 0 || strncmp(at, ".b", 2) == 0)
      continue;
    char *line = wc_format(" %.*s", (int)wc_min((uint64_t)(end - at), 1 << 16), at);
    if (strstr(line, " .entry ")) {
      in_kernel = true;
      own = 0;
    } else if (strstr(line, " .extern "))
      undefined |= strstr(line, " .func ") && !wc_matches_any(SYSTEM_CALLS, line);
    else if (strstr(line, " .shared "))
      *(in_kernel ? &own : &common) += declared_bytes(line);
    else if (strstr(line, " .const "))
      constant += declared_bytes(line);
    most_own = wc_max(most_own, own);
    free(line);
  }
  return undefined || constant > CONSTANT_BYTES || common + most_own > SHARED_BYTES;
}
