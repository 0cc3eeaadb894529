#include "case/case_file.h"

#include "base/files.h"
#include "base/json.h"
#include "base/scalar.h"
#include "base/version.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { LINE_LENGTH = 72 };

/* Lines of blank-separated values, where "255*0" is 255 zeros. */
static json_t *values_json(const wc_data *data) {
  json_t *lines = json_array();
  wc_text line = {0};
  for (uint64_t i = 0, run; i < data->n; i += run) {
    const wc_scalar value = wc_element(data->type, data->values, i);
    for (run = 1;
         i + run < data->n && wc_element(data->type, data->values, i + run).bits == value.bits;)
      run++;
    const wc_number_text text = wc_scalar_format(data->type, value);
    if (run > 1)
      wc_text_printf(&line, "%" PRIu64 "*", run);
    wc_text_printf(&line, "%s ", text.text);
    if (line.length > LINE_LENGTH || i + run == data->n) {
      json_array_append_new(lines, json_stringn(line.data, line.length - 1));
      wc_text_free(&line);
    }
  }
  return lines;
}

static json_t *call_json(const wc_saved_call *call) {
  const wc_case *c = &call->c;
  json_t *values = json_object(), *arrays = json_object();
  for (size_t i = 0; i < c->setting_count; i++)
    json_object_set_new(values, c->settings[i].name, wc_json_text(c->settings[i].text));
  for (const wc_data *data = c->data; data && data < c->data + c->data_count; data++)
    json_object_set_new(arrays, data->name,
                        json_pack("{ss so so}", "type", wc_type_name(data->type), "n",
                                  wc_json_count(data->n), "values", values_json(data)));
  return json_pack("{ss so so}", "entry", call->entry, "values", values, "arrays", arrays);
}

bool wc_case_file_save(const char *folder, const wc_saved_case *saved, char **name,
                       wc_error *error) {
  const wc_saved_call *last = &saved->calls[saved->call_count - 1];
  json_t *file =
      json_pack("{si ss so ss ss so so sb sb ss sI}", "format", WC_CASE_FORMAT, "version",
                WC_VERSION, "subject", wc_json_text(saved->subject), "backend", saved->backend,
                "kind", saved->kind, "traits", wc_json_text(saved->traits), "preprocessor",
                wc_json_texts(&saved->preprocessor), "shrunk", saved->shrunk, "strict",
                saved->strict, "sanitizer", saved->tool, "runs", (json_int_t)saved->runs);
  if (saved->frontend && saved->frontend[0])
    json_object_set_new(file, "frontend", json_string(saved->frontend));
  if (saved->pairs.count)
    json_object_set_new(file, "pairs", wc_json_texts(&saved->pairs));
  if (saved->directives.count)
    json_object_set_new(file, "directives", wc_json_texts(&saved->directives));
  json_object_update_new(file, call_json(last));
  json_t *before = json_array();
  for (const wc_saved_call *call = saved->calls; call < last; call++)
    json_array_append_new(before, call_json(call));
  json_object_set_new(file, "before", before);

  char *content = json_dumps(file, JSON_COMPACT);
  *name = wc_format("%s-%08" PRIx32 ".case", last->entry,
                    content ? (uint32_t)XXH3_64bits(content, strlen(content)) : 0);
  free(content);
  char *path = wc_format("%s/%s", folder, *name);
  const bool made = wc_make_folder(folder, error);
  const bool written = made && wc_json_save(file, path, error);
  if (!made)
    json_decref(file);
  if (!written) {
    free(*name);
    *name = NULL;
  }
  free(path);
  return written;
}
