#include "model/directives.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "base/text.h"
#include "model/values.h"
#include "subject/traits.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static const wc_suffix float_types[WC_MAX_MODEL_TYPES] = {
    {"f32", WC_F32}, {"f16", WC_F16}, {"bf16", WC_BF16}, {"f64", WC_F64}, {"tf32", WC_F32}};

static const wc_suffix *float_type(const char *name, wc_error *error) {
  for (size_t i = 0; i < WC_COUNT(float_types); i++)
    if (strcmp(name, float_types[i].name) == 0)
      return &float_types[i];
  wc_error_set(error, "\"%s\" is none of f32, f16, bf16, f64 and tf32", name);
  return NULL;
}

static bool set_types(wc_model *model, char *text, wc_error *error) {
  size_t count = 0;
  memset(model->types, 0, sizeof model->types);
  for (char *rest = NULL, *name; (name = strtok_r(text, "," BLANKS, &rest)); text = NULL) {
    const wc_suffix *type = float_type(name, error);
    if (!type)
      return false;
    for (size_t i = 0; i < count; i++)
      if (model->types[i].name == type->name)
        return wc_refuse(error, "%s is named twice", name);
    model->types[count++] = *type;
  }
  return true;
}

static bool set_precision(wc_model *model, char *text, wc_error *error) {
  static const char *const names[] = {[WC_PRECISION_OF_ENTRY] = "T",
                                      [WC_PRECISION_F32] = "f32",
                                      [WC_PRECISION_TF32] = "tf32",
                                      [WC_PRECISION_F16] = "f16",
                                      [WC_PRECISION_BF16] = "bf16"};
  for (size_t i = 0; i < WC_COUNT(names); i++)
    if (names[i] && strcmp(text, names[i]) == 0)
      return model->precision = (wc_precision)i, true;
  return wc_refuse(error, "\"%s\" is none of T, f32, tf32, f16 and bf16", text);
}

static bool set_tolerance(wc_model *model, double *field, const char *text, wc_error *error) {
  long double value = 0;
  if (!wc_evaluate(text, text + strlen(text), (wc_variables){0}, &value, error))
    return false;
  model->fixed_tolerance = true;
  *field = (double)value;
  return (value >= 0 && value <= 1e300) || wc_refuse(error, "a tolerance is 0 or more, and finite");
}

static bool set_rtol(wc_model *model, char *text, wc_error *error) {
  return set_tolerance(model, &model->rtol, text, error);
}

static bool set_atol(wc_model *model, char *text, wc_error *error) {
  return set_tolerance(model, &model->atol, text, error);
}

static const struct {
  const char *name;
  bool (*set)(wc_model *model, char *text, wc_error *error);
} settings[] = {
    {"types", set_types}, {"precision", set_precision}, {"rtol", set_rtol}, {"atol", set_atol}};

static bool check_output(const wc_parameter *p, wc_error *error) {
  return p->kind == WC_OUTPUT ||
         wc_refuse(error, "%s is no output; an output is an array that is not const", p->name);
}

static bool set_start(wc_parameter *p, const char *text, wc_error *error) {
  wc_scalar value;
  if (!check_output(p, error))
    return false;
  p->start = strcmp(text, "input") == 0    ? WC_START_INPUT
             : strcmp(text, "poison") == 0 ? WC_START_POISON
                                           : WC_START_VALUE;
  snprintf(p->start_value, sizeof p->start_value, "%s", text);
  return p->start != WC_START_VALUE ||
         (strlen(text) < sizeof p->start_value &&
          wc_scalar_parse(p->model_type, text, &value) == WC_NUMBER_OK) ||
         wc_refuse(error, "\"%s\" is neither `input` nor a number of the type %s", text,
                   wc_type_name(p->model_type));
}

static bool set_scratch(wc_parameter *p, const char *text, wc_error *error) {
  p->scratch = strcmp(text, "yes") == 0;
  return check_output(p, error) && (p->scratch || strcmp(text, "no") == 0 ||
                                    wc_refuse(error, "\"%s\" is neither yes nor no", text));
}

static bool set_type(wc_parameter *p, const char *text, wc_error *error) {
  if (!wc_type_is_float(p->model_type))
    return wc_refuse(error, "%s holds integers, whose type is the model's own", p->name);
  p->has_own_type = true;
  p->generic = strcmp(text, "T") == 0;
  const wc_suffix *type = p->generic ? &float_types[0] : float_type(text, error);
  if (type && strcmp(text, "tf32") == 0)
    return wc_refuse(error, "tf32 is stored as f32; write precision=tf32");
  p->type = type ? type->type : p->type;
  return type != NULL;
}

static const struct {
  const char *name;
  bool (*set)(wc_parameter *p, const char *text, wc_error *error);
} fields[] = {{"start", set_start}, {"scratch", set_scratch}, {"type", set_type}};

static size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.", text[length])))
    length++;
  return length;
}

static bool is(const char *text, size_t length, const char *word) {
  return strlen(word) == length && strncmp(text, word, length) == 0;
}

bool wc_model_takes(const wc_model *model, const char *assignment) {
  const size_t length = name_length(assignment), owner = strcspn(assignment, ".=");
  const bool known = wc_model_find(model, assignment, owner) < model->count;
  bool taken = known && owner == length;
  for (size_t i = 0; i < WC_COUNT(settings); i++)
    taken |= is(assignment, length, settings[i].name);
  for (size_t i = 0; known && owner < length && i < WC_COUNT(fields); i++)
    taken |= is(assignment + owner + 1, length - owner - 1, fields[i].name);
  return taken && assignment[length] == '=';
}

bool wc_model_sets_size(const wc_model *model, const char *assignment) {
  const size_t index = wc_model_find(model, assignment, strcspn(assignment, "="));
  return index < model->count && model->parameters[index].kind == WC_SIZE;
}

static bool refuse_name(const wc_model *model, const char *name, wc_error *error) {
  wc_suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < WC_COUNT(settings); i++)
    wc_suggest(&suggestion, settings[i].name);
  for (size_t i = 0; i < model->count; i++)
    wc_suggest(&suggestion, model->parameters[i].name);
  wc_error_set(error, "the model has no parameter \"%s\"%s", name,
               suggestion.text[0] ? suggestion.text : "; it has");
  for (size_t i = 0; !suggestion.text[0] && i < model->count; i++)
    wc_error_set(error, "%s %s", error->text, model->parameters[i].name);
  return false;
}

static bool set(wc_model *model, char *name, char *value, wc_error *error) {
  char *field = strchr(name, '.');
  if (field)
    *field++ = '\0';
  const size_t index = wc_model_find(model, name, strlen(name));
  if (!*value)
    return wc_refuse(error, "the value is missing");
  for (size_t i = 0; index == model->count && !field && i < WC_COUNT(settings); i++)
    if (strcmp(name, settings[i].name) == 0)
      return settings[i].set(model, value, error);
  if (index == model->count)
    return refuse_name(model, name, error);
  if (!field)
    return wc_model_set_values(model, index, value, error);
  for (size_t i = 0; i < WC_COUNT(fields); i++)
    if (strcmp(field, fields[i].name) == 0)
      return fields[i].set(&model->parameters[index], value, error);
  return wc_refuse(error, "\".%s\" is none of .start, .scratch and .type", field);
}

/* The value of the setting that starts at `text`, or NULL if none does. */
static const char *value_of(const char *text) {
  const char *after = text + name_length(text);
  after += strspn(after, BLANKS);
  const bool named = isalpha((unsigned char)*text) || *text == '_';
  return named && *after == '=' ? after + 1 + strspn(after + 1, BLANKS) : NULL;
}

/* A value may hold blanks, so it ends where the next setting starts. */
static const char *next_setting(const char *value) {
  for (const char *at = value; *at; at++)
    if (at > value && strchr(BLANKS ",;", at[-1]) && value_of(at))
      return at;
  return value + strlen(value);
}

static bool add_traits(wc_model *model, const char *words, wc_error *error) {
  const size_t used = strlen(model->traits);
  if (used + 1 + strlen(words) >= sizeof model->traits)
    return wc_refuse(error, "the traits are over %zu characters", sizeof model->traits - 1);
  stpcpy(stpcpy(model->traits + used, " "), words);
  for (char *blank = model->traits; (blank = strpbrk(blank, "\t\r\n"));)
    *blank = ' ';
  wc_traits traits = wc_default_traits();
  return wc_traits_add(&traits, model->traits, error);
}

static bool refuse_directive(const char *text, wc_error *error) {
  static const char *const words[] = {"call", "against", "traits"};
  char *word = wc_format("%.*s", (int)strcspn(text, BLANKS), text);
  wc_suggestion suggestion = {.typed = word};
  for (size_t i = 0; i < WC_COUNT(words); i++)
    wc_suggest(&suggestion, words[i]);
  wc_error_set(error, "unknown directive \"%.200s\"%s", word,
               suggestion.text[0] ? suggestion.text
                                  : "; write call EXPRESSION, against EXPRESSION, traits WORD... "
                                    "or NAME=VALUE");
  free(word);
  return false;
}

bool wc_model_apply(wc_model *model, const char *line, wc_error *error) {
  line += strspn(line, BLANKS);
  const size_t first = name_length(line);
  if (is(line, first, "traits"))
    return add_traits(model, line + first + strspn(line + first, BLANKS "=:"), error);
  if (!value_of(line))
    return refuse_directive(line, error);
  bool ok = true;
  for (const char *start, *next; ok && (start = value_of(line)); line = next) {
    const char *end = next = next_setting(start);
    while (end > start && strchr(BLANKS ",;", end[-1]))
      end--;
    char *name = wc_format("%.*s", (int)name_length(line), line);
    char *value = wc_format("%.*s", (int)(end - start), start);
    ok = set(model, name, value, error) ||
         wc_refuse(error, "%.*s: %s", (int)(end - line), line, error->text);
    free(value);
    free(name);
  }
  return ok;
}
