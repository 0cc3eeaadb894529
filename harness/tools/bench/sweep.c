#include "tools/bench/sweep.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool add_values(wc_strings *values, char *item, wc_error *error) {
  char *dots = strstr(item, "..");
  if (!dots) {
    wc_strings_add(values, item);
    return strlen(item) < WC_NAME_SIZE || wc_refuse(error, "the value \"%s\" is too long", item);
  }
  *dots = '\0';
  uint64_t first = 0, last = 0;
  if (wc_count_parse(item, &first) || wc_count_parse(dots + 2, &last) || first == 0 || first > last)
    return wc_refuse(error, "\"%s..%s\" is not a range such as 2^10..2^28", item, dots + 2);
  for (uint64_t value = first; value <= last; value *= 2) {
    const wc_number_text text = wc_scalar_format(WC_U64, (wc_scalar){value});
    wc_strings_add(values, text.text);
    if (value >> 63)
      break;
  }
  return true;
}

bool wc_sweep_add(wc_sweep *sweep, const char *assignment, wc_error *error) {
  char *copy = wc_strdup(assignment), *rest = copy;
  const char *name = strsep(&rest, "=");
  size_t axis = 0;
  while (axis < sweep->count && strcmp(sweep->names[axis], name) != 0)
    axis++;
  bool ok = (rest && axis < WC_MAX_AXES && strlen(name) < WC_NAME_SIZE) ||
            wc_refuse(error, "%s: at most %d settings, with names under %d characters", assignment,
                      WC_MAX_AXES, WC_NAME_SIZE);
  if (ok) {
    sweep->count += axis == sweep->count;
    stpcpy(sweep->names[axis], name);
    wc_strings_free(&sweep->values[axis]);
  }
  for (char *item; ok && (item = strsep(&rest, ","));)
    ok = add_values(&sweep->values[axis], item, error);
  free(copy);
  return ok && (wc_sweep_size(sweep) <= WC_MAX_POINTS ||
                wc_refuse(error, "the settings make more than %d combinations", WC_MAX_POINTS));
}

size_t wc_sweep_size(const wc_sweep *sweep) {
  size_t size = 1;
  for (size_t axis = 0; axis < sweep->count; axis++)
    size *= sweep->values[axis].count;
  return size;
}

wc_case wc_sweep_point(const wc_sweep *sweep, size_t index) {
  wc_case point = {0};
  size_t stride = wc_sweep_size(sweep);
  for (size_t axis = 0; axis < sweep->count; axis++) {
    const wc_strings *values = &sweep->values[axis];
    stride /= values->count;
    wc_case_set(&point, sweep->names[axis], values->items[index / stride % values->count]);
  }
  return point;
}

void wc_sweep_free(wc_sweep *sweep) {
  while (sweep->count)
    wc_strings_free(&sweep->values[--sweep->count]);
}
