#include "base/fault.h"

#include <string.h>

#define NAME(id, name) name,
static const char *const names[] = {WC_FAULT_KINDS(NAME)};

const char *wc_fault_name(wc_fault_kind kind) { return names[kind]; }

bool wc_fault_from_name(const char *name, wc_fault_kind *kind) {
  for (size_t i = 0; i < WC_FAULT_KIND_COUNT; i++)
    if (strcmp(name, names[i]) == 0) {
      *kind = (wc_fault_kind)i;
      return true;
    }
  return false;
}
