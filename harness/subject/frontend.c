#include "subject/frontend.h"

#include "base/error.h"

#include <string.h>

static const char *const names[] = {
    [WC_FRONTEND_AUTO] = "auto", [WC_FRONTEND_SOURCE] = "source", [WC_FRONTEND_PTX] = "ptx"};

const char *wc_frontend_name(wc_frontend frontend) { return names[frontend]; }

bool wc_frontend_from_name(const char *name, wc_frontend *frontend) {
  for (size_t i = 0; i < WC_COUNT(names); i++)
    if (strcmp(name, names[i]) == 0)
      return *frontend = (wc_frontend)i, true;
  return false;
}
