#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
  if (!memory)
    wc_die("out of host memory");
  return memory;
}

void *wc_zalloc(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

void *wc_resize(void *memory, size_t count, size_t size) {
  return checked(reallocarray(memory, count ? count : 1, size));
}

char *wc_strdup(const char *text) { return checked(strdup(text)); }
