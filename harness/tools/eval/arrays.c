#include "tools/eval/arrays.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "session/settings.h"
#include "tools/eval/input.h"

#include <stdlib.h>
#include <string.h>

bool wc_assigns_to(const char *assignment, const char *name) {
  return strncmp(assignment, name, strlen(name)) == 0 && assignment[strlen(name)] == '=';
}

bool wc_is_file_setting(const char *assignment) {
  static const char *const names[] = {"column", "format", "decimal", "delimiter", "header"};
  for (size_t i = 0; i < WC_COUNT(names); i++)
    if (wc_assigns_to(assignment, names[i]))
      return true;
  return false;
}

static bool read_list(const char *name, const char *text, wc_type type, wc_numbers *numbers,
                      wc_error *error) {
  char *copy = wc_strdup(text);
  bool ok = true;
  numbers->data = wc_zalloc(strlen(text) / 2 + 1, wc_type_size(type));
  for (char *rest = *copy ? copy : NULL, *item; ok && (item = strsep(&rest, ","));) {
    wc_scalar value;
    const wc_number_status status = wc_scalar_parse(type, item, &value);
    ok = status == WC_NUMBER_OK ||
         wc_refuse(error, "%s: \"%s\" %s", name, item, wc_number_problem(status));
    if (ok)
      wc_set_element(type, numbers->data, numbers->count++, value);
  }
  free(copy);
  return ok;
}

bool wc_read_eval_input(const wc_entry *entry, const wc_eval_input *input, const char *path,
                        const wc_strings *assignments, wc_case *c, wc_error *error) {
  static const char *const forms[] = {
      [WC_FROM_COLUMN] = "COLUMN", [WC_FROM_LIST] = "A,B,...", [WC_FROM_SETTING] = "VALUE"};
  const char *text =
      wc_assigned(assignments, input->source == WC_FROM_FILE ? "column" : input->name);
  if (!text && input->source != WC_FROM_FILE)
    return wc_refuse(error, "%s needs %s=%s", entry->name, input->name, forms[input->source]);
  if (input->source == WC_FROM_SETTING)
    return true;
  if (input->source == WC_FROM_COLUMN && strcmp(path, "-") == 0)
    return wc_refuse(error, "%s reads two columns, so it needs a file, not standard input",
                     entry->name);
  wc_type type = entry->suffix ? entry->suffix->type : WC_U64;
  if (input->type && !wc_type_from_name(input->type, &type))
    return wc_refuse(error, "the pair gives \"%s\" the unknown type %s", input->name, input->type);
  const wc_input_options format = {
      text, wc_assigned(assignments, "format"), wc_assigned(assignments, "decimal"),
      wc_assigned(assignments, "delimiter"), wc_assigned(assignments, "header")};
  wc_numbers numbers = {0};
  const bool ok = input->source == WC_FROM_LIST
                      ? read_list(input->name, text, type, &numbers, error)
                      : wc_input_read(path, type, &format, &numbers, error);
  if (!ok && input->source != WC_FROM_LIST)
    return false;
  wc_case_take_data(c, input->name, type, numbers.count, numbers.data);
  wc_case_set_number(c, input->size, numbers.count);
  return ok;
}

bool wc_read_file_input(const wc_entry *entry, const char *path, const wc_strings *assignments,
                        wc_case *c, wc_error *error) {
  const wc_eval_input *input = entry->pair->eval;
  while (input && input->name && input->source != WC_FROM_FILE)
    input++;
  if (!input || !input->name)
    return wc_refuse(error, "%s takes no numbers from a file", entry->name);
  return wc_read_eval_input(entry, input, path, assignments, c, error);
}
