#include "cli/commands.h"

#include "base/memory.h"
#include "base/process.h"
#include "base/scalar.h"
#include "tools/eval/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const wc_strings *assignments;
  const char *path;
  const wc_entry *entry;
  wc_case settings; /* the assignments that are draws of the pair */
  wc_case c;        /* those, the arrays and their sizes */
} question;

static bool is_named(const char *assignment, const char *name) {
  return strncmp(assignment, name, strlen(name)) == 0 && assignment[strlen(name)] == '=';
}

bool wc_is_file_setting(const char *assignment) {
  static const char *const names[] = {"column", "format", "decimal", "delimiter", "header"};
  for (size_t i = 0; i < WC_COUNT(names); i++)
    if (is_named(assignment, names[i]))
      return true;
  return false;
}

static bool is_draw(const question *q, const char *assignment) {
  if (is_named(assignment, "subject") || is_named(assignment, "pair") ||
      wc_is_file_setting(assignment))
    return false;
  for (const wc_eval_input *input = q->entry->pair->eval; input->name; input++)
    if (is_named(assignment, input->name))
      return input->source != WC_FROM_COLUMN && input->source != WC_FROM_LIST;
  return true;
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

static bool read_input(question *q, const wc_eval_input *input, wc_error *error) {
  static const char *const forms[] = {
      [WC_FROM_COLUMN] = "COLUMN", [WC_FROM_LIST] = "A,B,...", [WC_FROM_SETTING] = "VALUE"};
  const wc_strings *all = q->assignments;
  const char *text = wc_assigned(all, input->source == WC_FROM_FILE ? "column" : input->name);
  if (!text && input->source != WC_FROM_FILE)
    return wc_refuse(error, "%s needs %s=%s", q->entry->name, input->name, forms[input->source]);
  if (input->source == WC_FROM_SETTING)
    return true;
  if (input->source == WC_FROM_COLUMN && strcmp(q->path, "-") == 0)
    return wc_refuse(error, "%s reads two columns, so it needs a file, not standard input",
                     q->entry->name);
  wc_type type = q->entry->suffix ? q->entry->suffix->type : WC_U64;
  if (input->type && !wc_type_from_name(input->type, &type))
    return wc_refuse(error, "the pair gives \"%s\" the unknown type %s", input->name, input->type);
  const wc_input_options format = {text, wc_assigned(all, "format"), wc_assigned(all, "decimal"),
                                   wc_assigned(all, "delimiter"), wc_assigned(all, "header")};
  wc_numbers numbers = {0};
  const bool ok = input->source == WC_FROM_LIST
                      ? read_list(input->name, text, type, &numbers, error)
                      : wc_input_read(q->path, type, &format, &numbers, error);
  if (!ok && input->source != WC_FROM_LIST)
    return false;
  wc_case_take_data(&q->c, input->name, type, numbers.count, numbers.data);
  wc_case_set_number(&q->c, input->size, numbers.count);
  return ok;
}

bool wc_read_file_input(const wc_entry *entry, const char *path, const wc_strings *assignments,
                        wc_case *c, wc_error *error) {
  const wc_eval_input *input = entry->pair->eval;
  while (input && input->name && input->source != WC_FROM_FILE)
    input++;
  if (!input || !input->name)
    return wc_refuse(error, "%s takes no numbers from a file", entry->name);
  question q = {.assignments = assignments, .path = path, .entry = entry, .c = *c};
  const bool ok = read_input(&q, input, error);
  *c = q.c;
  return ok;
}

static bool add_pairs_settings(question *q, wc_error *error) {
  const char *settings = q->entry->pair->eval_settings;
  wc_strings words = {0};
  bool ok = wc_split_words(settings ? settings : "", &words, error);
  for (size_t i = 0; ok && i < words.count; i++)
    ok = wc_assign(&q->c, words.items[i], error);
  wc_strings_free(&words);
  return ok;
}

static bool read_question(question *q, wc_error *error) {
  if (!q->entry->pair->eval)
    return wc_refuse(error, "%s takes no numbers from a file", q->entry->name);
  for (size_t i = 0; i < q->assignments->count; i++)
    if (is_draw(q, q->assignments->items[i]) &&
        !wc_assign(&q->settings, q->assignments->items[i], error))
      return false;
  if (!add_pairs_settings(q, error))
    return false;
  for (size_t i = 0; i < q->settings.setting_count; i++)
    wc_case_set(&q->c, q->settings.settings[i].name, q->settings.settings[i].text);
  if (!wc_case_setting(&q->c, "poison"))
    wc_case_set(&q->c, "poison", "0xa5");
  for (const wc_eval_input *input = q->entry->pair->eval; input->name; input++) {
    if (input->size && wc_case_setting(&q->settings, input->size))
      return wc_refuse(error, "%s is the length of %s, and cannot be set", input->size,
                       input->name);
    if (!read_input(q, input, error))
      return false;
  }
  return true;
}

/* Nothing is printed until a first run has shown that all settings were understood. */
static wc_exit answer(const wc_options *options, const wc_machine *machine, const question *q,
                      wc_result *result) {
  const wc_plan *plan = &options->plan;
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, false);
  const wc_shared_state *shared_state = NULL;
  wc_exit code = WC_EXIT_PASS;
  if (q->settings.setting_count) {
    shared_state = wc_worker_run(&worker, 0, WC_MODE_EXACT, 0, &q->c);
    if (shared_state->outcome.verdict == WC_PASSED)
      code = wc_check_settings(&q->settings, &shared_state->record);
  }
  if (!code && (!shared_state || shared_state->outcome.verdict == WC_PASSED))
    shared_state = wc_worker_run(&worker, 0, WC_MODE_SHOW, 0, &q->c);
  wc_worker_stop(&worker);
  if (!code && shared_state->outcome.verdict == WC_PASSED)
    wc_tally_single(&result->tally, &shared_state->record);
  else if (!code)
    code = wc_announce_case(options, machine, 0, shared_state, &q->c, result);
  wc_worker_free(&worker);
  return code;
}

static wc_exit load_entries(wc_options *options) {
  wc_strings paths = {0};
  const char *subject = wc_assigned(&options->assignments, "subject");
  for (char **word = options->assignments.items; word && *word; word++)
    if (is_named(*word, "pair"))
      wc_strings_add(&paths, *word + strlen("pair="));
  if (subject)
    wc_strings_add(&paths, subject);
  const wc_exit code = wc_load_entries(options, paths.items, paths.count);
  wc_strings_free(&paths);
  return code;
}

wc_exit wc_eval_command(wc_options *options) {
  if (options->operands.count != 2)
    return wc_warn("eval takes an entry and a file, then NAME=VALUE"), WC_EXIT_USAGE;
  wc_entries *entries = &options->plan.entries;
  wc_machine machine;
  size_t index = 0;
  wc_exit code = wc_prepare_out(options);
  if (code)
    return code;
  if ((code = wc_choose_backend(options, &machine)))
    return wc_finish(options, &(wc_machine){.name = "none"}, (wc_report){.code = code});
  if ((code = load_entries(options)) ||
      (code = wc_find_entry(options, options->operands.items[0], &index)))
    return wc_finish(options, &machine, (wc_report){.code = code});
  wc_entries_keep(entries, &index, 1);

  const double start = wc_now();
  question q = {&options->assignments, options->operands.items[1], entries->items, {0}, {0}};
  wc_error error;
  if (read_question(&q, &error)) {
    wc_result *result = wc_zalloc(1, sizeof *result);
    wc_print_machine(stderr, options, &machine);
    code = answer(options, &machine, &q, result);
    code = wc_finish(options, &machine,
                     (wc_report){.results = result, .seconds = wc_now() - start, .code = code});
  } else {
    wc_warn("%s", error.text);
    code = wc_finish(options, &machine, (wc_report){.code = WC_EXIT_USAGE});
  }
  wc_case_free(&q.settings);
  wc_case_free(&q.c);
  return code;
}
