#include "case/case_file.h"

#include "base/files.h"
#include "base/json.h"
#include "base/mix.h"
#include "base/scalar.h"
#include "subject/user_pairs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { LINE_LENGTH = 72, MOST_RUNS = 1000 };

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

static json_t *call_json(const wc_entry *entry, const wc_case *c) {
  json_t *values = json_object(), *arrays = json_object();
  for (size_t i = 0; i < c->setting_count; i++)
    json_object_set_new(values, c->settings[i].name, wc_json_text(c->settings[i].text));
  for (const wc_data *data = c->data; data && data < c->data + c->data_count; data++)
    json_object_set_new(arrays, data->name,
                        json_pack("{ss so so}", "type", wc_type_name(data->type), "n",
                                  wc_json_count(data->n), "values", values_json(data)));
  return json_pack("{ss so so}", "entry", entry->name, "values", values, "arrays", arrays);
}

/* All of them, since the subject loads only if each of its entry points has a pair. */
static void add_pair_files(json_t *file) {
  wc_strings sources = {0};
  for (const wc_pair_file *pairs; (pairs = wc_pair_file_at(sources.count));)
    wc_strings_add(&sources, pairs->source);
  if (sources.count)
    json_object_set_new(file, "pairs", wc_json_texts(&sources));
  wc_strings_free(&sources);
}

bool wc_case_file_save(const char *folder, const wc_plan *plan, const wc_failure *failure,
                       const wc_build_options *build, const char *traits, char **name,
                       wc_error *error) {
  const wc_entry *entry = &plan->entries.items[failure->entry];
  uint64_t runs = failure->seen ? 20 * (uint64_t)failure->tries / failure->seen : MOST_RUNS;
  if (failure->seen == failure->tries)
    runs = 1;
  json_t *file = json_pack(
      "{si ss so ss ss so so sb sb ss sI}", "format", WC_CASE_FORMAT, "version", WC_VERSION,
      "subject", wc_json_text(entry->subject), "backend", wc_backend_name(plan->backend), "kind",
      wc_fault_name(failure->kind), "traits", wc_json_text(traits ? traits : ""), "preprocessor",
      wc_json_texts(&build->preprocessor), "shrunk", failure->context_is_least, "strict",
      plan->strict, "sanitizer", failure->tool, "runs", (json_int_t)wc_min(runs, MOST_RUNS));
  add_pair_files(file);
  json_object_update_new(file, call_json(entry, &failure->c));
  json_t *before = json_array();
  for (size_t i = 0; i < failure->before_count; i++)
    json_array_append_new(
        before, call_json(&plan->entries.items[failure->before[i].entry], &failure->before[i].c));
  json_object_set_new(file, "before", before);

  char *content = json_dumps(file, JSON_COMPACT);
  *name = wc_format("%s-%08" PRIx32 ".case", entry->name,
                    content ? (uint32_t)XXH3_64bits(content, strlen(content)) : 0);
  free(content);
  char *path = wc_format("%s/%s", folder, *name);
  const bool made = wc_make_folder(folder, error);
  const bool saved = made && wc_json_save(file, path, error);
  if (!made)
    json_decref(file);
  if (!saved) {
    free(*name);
    *name = NULL;
  }
  free(path);
  return saved;
}
