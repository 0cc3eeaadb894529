/* Python as a session's host. */
#include "bridge.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "model/finish.h"
#include "model/shapes.h"

#include <errno.h>
#include <stdlib.h>

wc_python_callbacks wc_python;

static bool describe(wc_host_request *request, wc_error *error) {
  return wc_python.describe(error, request->path, request);
}

static bool compute(const wc_model *model, const wc_argument *arguments, wc_error *error) {
  return wc_python.compute(error, model, arguments);
}

static bool find_extents(const wc_model *model, size_t index, const wc_argument *arguments,
                         int64_t extents[WC_MAX_RANK], wc_error *error) {
  return model->parameters[index].extents[0][0]
             ? wc_evaluate_extents(model, index, arguments, extents, error)
             : wc_python.measure(error, model, arguments, index, extents);
}

static void explain(const wc_entry *entry, const wc_outcome *outcome, const char *case_file) {
  const wc_diff *diff = &outcome->diff;
  char *element = diff->count
                      ? wc_format("%s%s", diff->array,
                                  wc_shape_subscripts(&diff->shape, diff->items[0].index).text)
                      : wc_strdup("");
  wc_python.explain(wc_model_of(entry->pair),
                    entry->suffix ? wc_type_name(entry->suffix->type) : "", case_file, element,
                    diff->count ? wc_scalar_format(diff->type, diff->items[0].expected).text : "");
  free(element);
}

void wc_python_open(const wc_python_callbacks *callbacks, const char *library,
                    bool calls_on_emulator) {
  static char name[] = "warpcheck"; /* for the commands that a report prints */
  static wc_host host;
  program_invocation_name = name;
  wc_python = *callbacks;
  host = (wc_host){.describe = describe,
                   .callbacks = {.compute = compute, .extents = find_extents},
                   .library = wc_strdup(library),
                   .calls_on_emulator = calls_on_emulator,
                   .explain = explain};
  wc_set_host(&host);
}
