#include "case/case_file.h"

#include "base/fault.h"
#include "base/files.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 30, LONGEST_ARRAY = 1 << 28, MOST_RUNS = 100000 };

static bool read_word(char *word, wc_data *data, uint64_t *at, wc_error *error) {
  char *star = strchr(word, '*');
  uint64_t run = 1;
  wc_scalar value;
  if (star)
    *star = '\0';
  if (star && wc_count_parse(word, &run) != WC_NUMBER_OK)
    return wc_refuse(error, "\"%s\" is no count", word);
  const char *text = star ? star + 1 : word;
  const wc_number_status status = wc_scalar_parse(data->type, text, &value);
  if (status != WC_NUMBER_OK)
    return wc_refuse(error, "\"%s\" %s", text, wc_number_problem(status));
  if (run > data->n - *at)
    return wc_refuse(error, "it has more than its %" PRIu64 " values", data->n);
  while (run--)
    wc_set_element(data->type, data->values, (*at)++, value);
  return true;
}

static bool read_values(json_t *lines, wc_data *data, wc_error *error) {
  uint64_t at = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < json_array_size(lines); i++) {
    if (!json_is_string(json_array_get(lines, i)))
      return wc_refuse(error, "its values are not strings");
    char *line = wc_strdup(json_string_value(json_array_get(lines, i))), *rest = NULL;
    for (char *word = strtok_r(line, " ", &rest); ok && word; word = strtok_r(NULL, " ", &rest))
      ok = read_word(word, data, &at, error);
    free(line);
  }
  return ok && (at == data->n ||
                wc_refuse(error, "it has %" PRIu64 " of its %" PRIu64 " values", at, data->n));
}

static bool read_array(const char *name, json_t *array, wc_case *c, wc_error *error) {
  const char *type_name = NULL;
  json_int_t n = 0;
  json_t *lines = NULL;
  json_error_t problem;
  wc_type type;
  if (json_unpack_ex(array, &problem, 0, "{ss sI so}", "type", &type_name, "n", &n, "values",
                     &lines))
    return wc_refuse(error, "%s", problem.text);
  if (!wc_type_from_name(type_name, &type) || !json_is_array(lines) || strlen(name) >= WC_NAME_SIZE)
    return wc_refuse(error, "its name, type or list of values is not valid");
  void *values = n >= 0 && n <= LONGEST_ARRAY ? calloc((size_t)n + 1, wc_type_size(type)) : NULL;
  if (!values)
    return wc_refuse(error, "n=%lld is negative, over 2^28 or more than memory holds", n);
  wc_case_take_data(c, name, type, (uint64_t)n, values);
  return read_values(lines, wc_case_data(c, name), error);
}

static bool read_call(json_t *object, wc_saved_case *saved, wc_error *error) {
  const char *entry = NULL, *name = NULL;
  json_t *values = NULL, *arrays = NULL, *item = NULL;
  json_error_t problem;
  if (json_unpack_ex(object, &problem, 0, "{ss so s?o}", "entry", &entry, "values", &values,
                     "arrays", &arrays))
    return wc_refuse(error, "%s", problem.text);
  if (!json_is_object(values) || json_object_size(values) > WC_MAX_DRAWS ||
      (arrays && (!json_is_object(arrays) || json_object_size(arrays) > WC_MAX_DRAWN_ARRAYS)))
    return wc_refuse(error,
                     "\"values\" and \"arrays\" must be objects of at most %d and %d members",
                     WC_MAX_DRAWS, WC_MAX_DRAWN_ARRAYS);
  wc_saved_call *call = &saved->calls[saved->call_count++];
  call->entry = wc_strdup(entry);
  json_object_foreach(values, name, item) {
    if (!json_is_string(item) || json_string_length(item) >= WC_NAME_SIZE ||
        strlen(name) >= WC_NAME_SIZE)
      return wc_refuse(error, "the value \"%s\" is not a string of under %d bytes", name,
                       WC_NAME_SIZE);
    wc_case_set(&call->c, name, json_string_value(item));
  }
  json_object_foreach(arrays, name, item) {
    if (!read_array(name, item, &call->c, error))
      return wc_refuse(error, "the array \"%s\": %s", name, error->text);
  }
  return true;
}

static bool read_flags(json_t *array, wc_strings *strings) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *flag = json_string_value(json_array_get(array, i));
    if (!flag || flag[0] != '-' || (flag[1] != 'I' && flag[1] != 'D') || !flag[2])
      return false;
    wc_strings_add(strings, flag);
  }
  return !array || json_is_array(array);
}

static bool read_pair_files(json_t *array, wc_strings *paths) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *path = json_string_value(json_array_get(array, i));
    if (!path || !(wc_ends_with(path, ".c") || wc_ends_with(path, ".py")))
      return false;
    wc_strings_add(paths, path);
  }
  return !array || json_is_array(array);
}

static bool read_directives(json_t *array, wc_strings *words) {
  for (size_t i = 0; i < json_array_size(array); i++) {
    const char *word = json_string_value(json_array_get(array, i));
    if (!word || !strchr(word, '='))
      return false;
    wc_strings_add(words, word);
  }
  return !array || json_is_array(array);
}

static bool read_file(json_t *file, wc_saved_case *saved, wc_error *error) {
  const json_int_t format = json_integer_value(json_object_get(file, "format"));
  if (format > WC_CASE_FORMAT)
    return wc_refuse(error, "it has format %lld, and this warpcheck reads up to %d: upgrade it",
                     format, WC_CASE_FORMAT);
  if (format < 1)
    return wc_refuse(error, "it has no \"format\"");
  const char *subject = "", *backend = "", *traits = "", *tool = "";
  json_t *preprocessor = NULL, *before = NULL;
  json_int_t runs = 1;
  int strict = 0, shrunk = 0;
  json_error_t problem;
  if (json_unpack_ex(file, &problem, 0, "{s?s s?s s?s s?s s?o s?b s?o s?b s?I}", "subject",
                     &subject, "backend", &backend, "traits", &traits, "sanitizer", &tool,
                     "preprocessor", &preprocessor, "shrunk", &shrunk, "before", &before, "strict",
                     &strict, "runs", &runs))
    return wc_refuse(error, "%s", problem.text);
  const char *frontend = "";
  if (json_unpack(file, "{s?s}", "frontend", &frontend) ||
      (*frontend && strcmp(frontend, "source") != 0 && strcmp(frontend, "ptx") != 0))
    return wc_refuse(error, "\"frontend\" is neither \"source\" nor \"ptx\"");
  const char *kind = json_string_value(json_object_get(file, "kind"));
  for (wc_fault_kind known = 0; kind && known < WC_FAULT_KIND_COUNT; known++)
    if (strcmp(kind, wc_fault_name(known)) == 0)
      saved->kind = wc_fault_name(known);
  saved->frontend = wc_strdup(frontend);
  saved->subject = wc_strdup(subject);
  saved->backend = wc_strdup(backend);
  saved->traits = wc_strdup(traits);
  saved->shrunk = shrunk != 0;
  saved->tool = wc_strdup(tool);
  saved->strict = strict != 0;
  saved->runs = (uint32_t)runs;
  if (runs < 1 || runs > MOST_RUNS || !read_flags(preprocessor, &saved->preprocessor))
    return wc_refuse(
        error, "\"runs\" is not 1 to 100,000, or \"preprocessor\" holds other than -I and -D");
  if (!read_pair_files(json_object_get(file, "pairs"), &saved->pairs))
    return wc_refuse(error, "\"pairs\" must list the paths of .c files or .py files");
  if (!read_directives(json_object_get(file, "directives"), &saved->directives))
    return wc_refuse(error, "\"directives\" must list words of the form NAME=VALUE");
  if (before && (!json_is_array(before) || json_array_size(before) > WC_MAX_BEFORE))
    return wc_refuse(error, "\"before\" must list at most %d cases", WC_MAX_BEFORE);
  for (size_t i = 0; i < json_array_size(before); i++)
    if (!read_call(json_array_get(before, i), saved, error))
      return false;
  return read_call(file, saved, error);
}

bool wc_case_file_load(const char *path, wc_saved_case *saved, wc_error *error) {
  *saved = (wc_saved_case){0};
  wc_text text = {0};
  bool ok = wc_read_file(path, LARGEST_FILE, &text, error);
  if (ok) {
    const size_t mark = strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_error_t problem;
    json_t *file =
        json_loadb(text.data + mark, text.length - mark, JSON_REJECT_DUPLICATES, &problem);
    ok = file ? read_file(file, saved, error)
              : wc_refuse(error, "line %d: %s", problem.line, problem.text);
    if (!ok)
      wc_error_set(error, "%s is not a usable case file: %s", path, error->text);
    json_decref(file);
  }
  wc_text_free(&text);
  return ok;
}

bool wc_case_is_from_source(const wc_saved_case *saved) {
  return strcmp(saved->backend, "emu") == 0 && strcmp(saved->frontend, "ptx") != 0;
}

void wc_saved_case_free(wc_saved_case *saved) {
  free(saved->subject);
  free(saved->backend);
  free(saved->frontend);
  free(saved->traits);
  free(saved->tool);
  wc_strings_free(&saved->pairs);
  wc_strings_free(&saved->directives);
  wc_strings_free(&saved->preprocessor);
  for (size_t i = 0; i < saved->call_count; i++) {
    free(saved->calls[i].entry);
    wc_case_free(&saved->calls[i].c);
  }
}
