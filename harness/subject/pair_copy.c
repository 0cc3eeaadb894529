#include "subject/pair_copy.h"

#include "base/scalar.h"
#include "case/case.h"
#include "subject/entry.h"

#include <string.h>

enum { MOST_TYPES = 32, MOST_INPUTS = 16, LONGEST_TEXT = 1024 };

static bool is_word(const char *text) {
  return *text >= 'a' && *text <= 'z' && strlen(text) < WC_NAME_SIZE &&
         !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_")];
}

static bool check_word(const char *what, const char *text, wc_error *error) {
  return is_word(text) ||
         wc_refuse(error, "%s \"%.60s\" does not match [a-z][a-z0-9_]*, or is over %d characters",
                   what, text, WC_NAME_SIZE - 1);
}

bool wc_check_pair_name(const char *name, wc_error *error) {
  if (strcmp(name, "traits") == 0 || strncmp(name, "traits_", strlen("traits_")) == 0)
    return wc_refuse(error, "no pair can be called %s, since wck_traits names a subject's", name);
  return check_word("the name", name, error);
}

static bool check_length(const char *list, size_t count, size_t most, wc_error *error) {
  return (count > 0 && count <= most) ||
         wc_refuse(error, ".%s must list 1 to %zu items, and end in {0} or NULL", list, most);
}

static bool check_types(const wc_suffix *types, size_t *count, wc_error *error) {
  for (; *count <= MOST_TYPES && types[*count].name; ++*count) {
    if (!check_word("the type", types[*count].name, error))
      return false;
    if (types[*count].type >= WC_TYPE_COUNT)
      return wc_refuse(error, "the type \"%s\" has no wc_type", types[*count].name);
  }
  return check_length("types", *count, MOST_TYPES, error);
}

static bool check_functions(const char *const *names, size_t *count, wc_error *error) {
  for (; *count <= WC_MAX_FUNCTIONS && names[*count]; ++*count)
    if (!check_word("the function", names[*count] + (names[*count][0] == '?'), error))
      return false;
  return check_length("functions", *count, WC_MAX_FUNCTIONS, error) &&
         (names[0][0] != '?' || wc_refuse(error, "the first function cannot be optional"));
}

static bool check_inputs(const wc_eval_input *inputs, size_t *count, wc_error *error) {
  for (; *count <= MOST_INPUTS && inputs[*count].name; ++*count) {
    const wc_eval_input *input = &inputs[*count];
    wc_type type;
    if (input->source > WC_FROM_SETTING || (input->source != WC_FROM_SETTING && !input->size))
      return wc_refuse(error, ".eval gives \"%.60s\" no source, or no size", input->name);
    if (input->type && !wc_type_from_name(input->type, &type))
      return wc_refuse(error, ".eval names the unknown type \"%.60s\"", input->type);
  }
  return check_length("eval", *count, MOST_INPUTS, error);
}

static bool check_settings(const char *field, const char *text, wc_error *error) {
  if (strlen(text) > LONGEST_TEXT)
    return wc_refuse(error, ".%s is over %d characters", field, LONGEST_TEXT);
  for (const char *word = text; *(word += strspn(word, " ")); word += strcspn(word, " "))
    if (word[strcspn(word, "= ")] != '=')
      return wc_refuse(error, ".%s holds \"%.*s\", which is not NAME=VALUE", field,
                       (int)strcspn(word, " "), word);
  return true;
}

/* NULL, with `used` past the pool's end, if there is no room. */
static void *keep(wc_pair_copies *copies, const void *bytes, size_t length) {
  const size_t at = copies->used, unit = _Alignof(max_align_t);
  if (!bytes)
    return NULL;
  copies->used += (length + unit - 1) / unit * unit;
  return copies->used > sizeof copies->pool ? NULL : memcpy(copies->pool + at, bytes, length);
}

static const char *keep_text(wc_pair_copies *copies, const char *text) {
  return text ? keep(copies, text, strlen(text) + 1) : NULL;
}

bool wc_pair_copy(wc_pair_copies *copies, const wc_pair *pair, wc_error *error) {
  size_t type_count = 0, function_count = 0, input_count = 0;
  if (!wc_check_pair_name(pair->name ? pair->name : "", error))
    return false;
  if (!(pair->test || wc_refuse(error, "it has no .test")) ||
      (pair->types && !check_types(pair->types, &type_count, error)) ||
      (pair->functions && !check_functions(pair->functions, &function_count, error)) ||
      (pair->eval && !check_inputs(pair->eval, &input_count, error)) ||
      (pair->option_probe && !check_settings("option_probe", pair->option_probe, error)) ||
      (pair->bench && !check_settings("bench", pair->bench, error)) ||
      (pair->eval_settings && !check_settings("eval_settings", pair->eval_settings, error)))
    return wc_refuse(error, "WC_PAIR(%s): %s", pair->name, error->text);

  wc_suffix *types = keep(copies, pair->types, (type_count + 1) * sizeof *types);
  for (size_t i = 0; types && i < type_count; i++)
    types[i].name = keep_text(copies, types[i].name);
  const char **functions = keep(copies, pair->functions, (function_count + 1) * sizeof(char *));
  for (size_t i = 0; functions && i < function_count; i++)
    functions[i] = keep_text(copies, functions[i]);
  wc_eval_input *inputs = keep(copies, pair->eval, (input_count + 1) * sizeof *inputs);
  for (size_t i = 0; inputs && i < input_count; i++)
    inputs[i] =
        (wc_eval_input){keep_text(copies, inputs[i].name), inputs[i].source,
                        keep_text(copies, inputs[i].size), keep_text(copies, inputs[i].type)};
  const wc_pair copy = {.name = keep_text(copies, pair->name),
                        .types = types,
                        .functions = functions,
                        .eval = inputs,
                        .bench = keep_text(copies, pair->bench),
                        .eval_settings = keep_text(copies, pair->eval_settings),
                        .peer = keep_text(copies, pair->peer),
                        .options = keep_text(copies, pair->options),
                        .option_probe = keep_text(copies, pair->option_probe)};
  if (copies->count == WC_MAX_FILE_PAIRS || copies->used > sizeof copies->pool)
    return wc_refuse(error, "a file holds at most %d pairs, described in %zu KiB",
                     WC_MAX_FILE_PAIRS, sizeof copies->pool >> 10);
  copies->pairs[copies->count++] = copy;
  return true;
}
