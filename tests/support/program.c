#include "tests/support/program.h"

#include "base/process.h"
#include "tests/support/support.h"

#include <limits.h>
#include <stdio.h>

ran run_warpcheck(const char *const *arguments) {
  static wc_text out, err;
  wc_strings argv = {0};
  wc_text_free(&out);
  wc_text_free(&err);
  wc_strings_add(&argv, build_path("bin/warpcheck"));
  while (*arguments)
    wc_strings_add(&argv, *arguments++);
  const wc_process_result result = wc_run_program(argv.items, 0, &out, &err);
  wc_strings_free(&argv);
  return (ran){result.code, wc_text_str(&out), wc_text_str(&err)};
}

json_t *read_report(const char *folder) {
  static json_t *report;
  char path[PATH_MAX];
  json_error_t problem;
  snprintf(path, sizeof path, "%s/report.json", folder);
  json_decref(report);
  report = json_load_file(path, 0, &problem);
  ck_assert_msg(report, "%s: %s", path, problem.text);
  return report;
}

static json_t *member(json_t *object, const char *path) {
  for (size_t length; *path; path += length + (path[length] == '.')) {
    char key[64];
    length = strcspn(path, ".");
    snprintf(key, sizeof key, "%.*s", (int)length, path);
    object = json_object_get(object, key);
  }
  return object;
}

const char *text_at(json_t *object, const char *path) {
  const char *text = json_string_value(member(object, path));
  return text ? text : "(absent)";
}

json_int_t number_at(json_t *object, const char *path) {
  ck_assert_msg(json_is_integer(member(object, path)), "%s is no integer", path);
  return json_integer_value(member(object, path));
}

json_t *result_of(json_t *report, const char *entry) {
  json_t *results = json_object_get(report, "results"), *found = NULL;
  for (size_t i = 0; i < json_array_size(results); i++)
    if (strcmp(text_at(json_array_get(results, i), "entry"), entry) == 0)
      found = json_array_get(results, i);
  ck_assert_msg(found, "the report lacks %s", entry);
  return found;
}

const char *case_file_of(const char *folder, const char *entry) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder,
           text_at(result_of(read_report(folder), entry), "failure.case_file"));
  return path;
}
