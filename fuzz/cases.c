#include "cases.h"

#include "base/files.h"
#include "base/json.h"
#include "shrink/save.h"
#include "tools/fuzz/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define INPUT "fuzz-input"

enum { MOST_LISTED = 256 };

static json_t *load(const char *path, wc_error *error) {
  json_error_t problem;
  json_t *file = json_load_file(path, 0, &problem);
  if (!file)
    wc_error_set(error, "%s: %s", path, problem.text);
  return file;
}

/* The file was saved as a failure, which it is not. */
static bool amend(const char *path, const uint8_t *data, size_t size, wc_error *error) {
  json_t *saved = load(path, error);
  if (!saved)
    return false;
  wc_text hex = {0};
  for (size_t i = 0; i < size; i++)
    wc_text_printf(&hex, "%02x", data[i]);
  json_t *file = json_object();
  static const char *const kept[] = {"format", "entry", "values", "arrays"};
  for (size_t i = 0; i < WC_COUNT(kept); i++)
    json_object_set(file, kept[i], json_object_get(saved, kept[i]));
  json_object_set_new(file, INPUT, json_string(wc_text_str(&hex)));
  json_decref(saved);
  wc_text_free(&hex);
  return wc_json_save(file, path, error);
}

/* To keep the files small, a case lists its values only if it has patches and few values. Otherwise
 * its draws give them again, without the patches. */
static bool lists_values(const wc_choices *choices, const wc_record *record) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < record->array_count; i++)
    count += record->arrays[i].recipe.n;
  return choices->patch_count > 0 && count <= MOST_LISTED;
}

bool export_case(const char *folder, const wc_plan *plan, const uint8_t *data, size_t size,
                 wc_error *error) {
  size_t entry = 0;
  const wc_shared_state *shared_state = wc_fuzz_latest(&entry);
  if (shared_state->outcome.verdict != WC_PASSED)
    return true;
  wc_choices choices;
  wc_choices_read(&choices, data, size);
  wc_failure *run = wc_failure_new(entry, shared_state, &plan->settings);
  if (lists_values(&choices, &run->record))
    wc_case_freeze(&run->c, &run->record);
  char *name = NULL;
  bool saved = wc_failure_save(folder, plan, run, &(wc_build_options){0}, NULL, &name, error);
  if (saved) {
    char *path = wc_format("%s/%s", folder, name);
    saved = amend(path, data, size, error);
    free(path);
  }
  free(name);
  wc_failure_free(run);
  return saved;
}

/* An input names its entry by number, which depends on the entries that are selected. */
static bool write_input(const char *hex, size_t entry, const char *path, wc_error *error) {
  uint8_t data[WC_MAX_CHOICES_SIZE];
  size_t size = 0;
  for (; size < sizeof data && size < strlen(hex) / 2; size++)
    data[size] = (uint8_t)strtoul((char[]){hex[2 * size], hex[2 * size + 1], '\0'}, NULL, 16);
  wc_choices choices;
  wc_choices_read(&choices, data, size);
  choices.entry = (uint16_t)entry;
  return wc_write_file(path, data, wc_choices_write(&choices, data, sizeof data), error);
}

static bool import_case(const char *from, const wc_plan *plan, const char *to, wc_error *error) {
  json_t *file = load(from, error);
  const char *hex = json_string_value(json_object_get(file, INPUT));
  const char *name = json_string_value(json_object_get(file, "entry"));
  const wc_entry *entry = hex && name ? wc_entries_find(&plan->entries, name) : NULL;
  const bool ok =
      file && (!entry || write_input(hex, (size_t)(entry - plan->entries.items), to, error));
  json_decref(file);
  return ok;
}

bool import_cases(const char *folder, const wc_plan *plan, const char *corpus, wc_error *error) {
  DIR *files = opendir(folder);
  if (!files)
    return wc_refuse(error, "cannot read %s: %s", folder, strerror(errno));
  bool ok = true;
  for (const struct dirent *file; ok && (file = readdir(files));) {
    if (fnmatch("*.case", file->d_name, 0) != 0)
      continue;
    char *from = wc_format("%s/%s", folder, file->d_name);
    char *to = wc_format("%s/%.*s", corpus, (int)strcspn(file->d_name, "."), file->d_name);
    ok = import_case(from, plan, to, error);
    free(from);
    free(to);
  }
  closedir(files);
  return ok;
}
