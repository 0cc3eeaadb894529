#include "model/c/load.h"

#include "base/memory.h"
#include "base/process.h"
#include "model/c/glue.h"
#include "model/directives.h"
#include "subject/build_pair.h"
#include "subject/user_pairs.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOAD_SECONDS = 20 };

typedef struct {
  const wc_c_functions *functions;
  const wc_model_overrides *overrides;
  wc_pair_file file;
} loading;

static char *stem_of(const wc_c_function *function) {
  return wc_format("%.*s", (int)(strlen(function->name) - strlen(WC_MODEL_SUFFIX)), function->name);
}

/* In a child: prints a NUL, to set off what constructors printed, and then each parameter's type.
 */
static int print_types(const void *argument) {
  const loading *l = argument;
  void *library = dlopen(l->file.library, RTLD_NOW);
  if (!library)
    return fputs(dlerror(), stderr), 1;
  putchar('\0');
  for (const wc_c_function *f = l->functions->items; f < l->functions->items + l->functions->count;
       f++) {
    char *stem = stem_of(f), *name = wc_format("wc_types_%s", stem);
    const uint8_t *types = dlsym(library, name);
    free(name);
    free(stem);
    for (size_t i = 0; types && i < f->parameters.count; i++)
      putchar(types[i] + 1);
  }
  return 0;
}

/* Appends a byte for each parameter of each model: what the glue says of its type, plus 1. */
static bool read_types(const loading *l, wc_text *types, wc_error *error) {
  static const char undefined[] = "undefined symbol: ";
  wc_text out = {0}, err = {0};
  size_t count = 0;
  for (size_t i = 0; i < l->functions->count; i++)
    count += l->functions->items[i].parameters.count;
  const bool ran = wc_process_ok(wc_run_function(print_types, l, LOAD_SECONDS, &out, &err));
  const char *mark = memrchr(wc_text_str(&out), '\0', out.length);
  const char *missing = strstr(wc_text_str(&err), undefined);
  const bool ok = ran && mark && strlen(mark + 1) >= count;
  if (ok)
    wc_text_add(types, mark + 1, count);
  else if (missing)
    wc_error_set(error, "%s: %s is used but not defined; #include the .c file that defines it",
                 l->file.source, missing + strlen(undefined));
  else
    wc_error_set(error, "%s: cannot load it: %s", l->file.source,
                 err.length ? err.data : "its start-up code crashed, exited or hung");
  wc_text_free(&out);
  wc_text_free(&err);
  return ok;
}

static bool add_parameter(wc_c_model *own, const wc_c_parameter *from, int code, wc_error *error) {
  wc_model *model = &own->model;
  const int c_type = code % WC_C_CONST % WC_C_TYPES;
  if (c_type == 0)
    return wc_refuse(error,
                     "the type `%s` of %s is no integer, float or double; write a struct or a "
                     "vector as an array of its members, and a pointer as an array with an extent",
                     from->type, from->name);
  own->c_types[model->count] = (uint8_t)c_type;
  wc_parameter array = {.kind = code & WC_C_CONST ? WC_INPUT : WC_OUTPUT,
                        .model_type = wc_c_types[c_type].type,
                        .type = wc_c_types[c_type].type,
                        .rank = from->rank};
  for (uint32_t axis = 0; axis < from->rank; axis++)
    stpcpy(array.extents[axis], from->extents[axis]);
  if (from->rank == 0 || strlen(from->name) >= sizeof array.name)
    return wc_model_add_number(model, from->name, array.type, error);
  stpcpy(array.name, from->name);
  return wc_model_add_array(model, &array, error);
}

bool wc_set_call(wc_call_text *call, const char *text, const char *file, uint32_t line,
                 wc_error *error) {
  text += strspn(text, " \t");
  if (!text[strspn(text, " \t;")] || strlen(text) >= sizeof call->text)
    return wc_refuse(error,
                     "a call needs an expression of at most %zu characters, such as "
                     "kernel<<<blocks, 256, 0, stream>>>(in, out, n)",
                     sizeof call->text - 1);
  int depth = 0;
  wc_lexer lexer = wc_lexer_of(text, strlen(text));
  for (wc_lexeme lexeme; depth >= 0 && (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;)
    depth = lexeme.unclosed ? -1 : depth + wc_bracket_step(lexeme);
  if (depth != 0)
    return wc_refuse(error, "the brackets or quotes of the call do not match: %.300s", text);
  stpcpy(call->text, text);
  snprintf(call->file, sizeof call->file, "%s", file);
  call->line = line;
  return true;
}

/* What follows the word and an optional colon or equals sign, or NULL if the text has another word.
 */
static const char *after_word(const char *text, const char *word) {
  const size_t length = strlen(word);
  if (strncmp(text, word, length) != 0 || isalnum((unsigned char)text[length]) ||
      text[length] == '_')
    return NULL;
  text += length + strspn(text + length, " \t");
  return text + (*text == '=' || (text[0] == ':' && text[1] != ':'));
}

static bool apply_directive(wc_c_model *own, const wc_directive *directive, wc_error *error) {
  const char *call = after_word(directive->text, "call");
  const char *against = after_word(directive->text, "against");
  if (!call && !against)
    return wc_model_apply(&own->model, directive->text, error);
  wc_call_text *to = call ? &own->call : &own->against;
  if (to->text[0])
    return wc_refuse(error,
                     "line %u has this directive already; put several launches in one, "
                     "with semicolons between them",
                     to->line);
  return wc_set_call(to, call ? call : against, directive->file, directive->line, error);
}

bool wc_override_model(wc_c_model *own, const wc_model_overrides *overrides, wc_strings *taken,
                       wc_error *error) {
  if (overrides->call && !wc_set_call(&own->call, overrides->call, "--call", 1, error))
    return wc_refuse(error, "--call: %s", error->text);
  if (overrides->against && !wc_set_call(&own->against, overrides->against, "--against", 1, error))
    return wc_refuse(error, "--against: %s", error->text);
  for (char **word = overrides->settings->items; word && *word; word++) {
    const size_t index = wc_model_find(&own->model, *word, strcspn(*word, "="));
    const bool is_array = index < own->model.count && wc_is_array(&own->model.parameters[index]);
    if (!wc_model_takes(&own->model, *word) || (is_array && overrides->arrays_are_given))
      continue;
    if (!wc_model_apply(&own->model, *word, error))
      return false;
    wc_strings_add(taken, *word);
  }
  return true;
}

static bool describe(loading *l, const wc_c_function *f, const char *types, wc_c_model *own,
                     wc_error *error) {
  char *place = wc_format("%s:%u", wc_shown_path(f->file), f->line), *name = stem_of(f);
  wc_model *model = wc_model_new(name, place, error);
  bool ok = model != NULL;
  if (ok)
    own->model = *model;
  for (size_t i = 0; ok && i < f->parameters.count; i++)
    ok = add_parameter(own, &f->parameters.items[i], types[i] - 1, error);
  if (!ok)
    wc_error_set(error, "%s: %s", place, error->text);
  snprintf(own->library, sizeof own->library, "%s", l->file.library);
  snprintf(own->call.file, sizeof own->call.file, "%s", f->file);
  own->call.line = f->line;
  own->has_body = f->has_body;
  for (const wc_directive *d = f->directives; ok && d < f->directives + f->directive_count; d++)
    ok = apply_directive(own, d, error) ||
         wc_refuse(error, "%s:%u: %s", wc_shown_path(d->file), d->line, error->text);
  ok = ok && wc_override_model(own, l->overrides, &l->file.settings, error);
  for (size_t i = 0; ok && i < own->model.count; i++) {
    wc_parameter *p = &own->model.parameters[i];
    if (own->c_types[i] == WC_C_BOOL && (p->kind != WC_OUTPUT || wc_is_generated(p)) &&
        (!p->values[0] || strcmp(p->values, "any") == 0))
      stpcpy(p->values, "0..1");
  }
  ok = ok && (wc_c_model_finish(own, error) || wc_refuse(error, "%s: %s", place, error->text));
  free(model);
  free(name);
  free(place);
  return ok;
}

static bool adopt(loading *l, wc_error *error) {
  const size_t count = l->functions->count;
  const wc_pair *pairs[WC_MAX_FILE_MODELS];
  wc_c_model *models = wc_zalloc(count, sizeof *models); /* they stay, as all users' pairs do */
  wc_text types = {0};
  bool ok = read_types(l, &types, error);
  for (size_t i = 0, first = 0; ok && i < count;
       first += l->functions->items[i++].parameters.count) {
    ok = describe(l, &l->functions->items[i], wc_text_str(&types) + first, &models[i], error);
    pairs[i] = &models[i].model.pair;
  }
  wc_text_free(&types);
  if (ok && (wc_user_pairs_adopt(&l->file, pairs, count, error) ||
             wc_refuse(error, "%s: %s", l->file.source, error->text)))
    return true;
  free(models);
  return false;
}

static wc_build_status build_and_adopt(loading *l, wc_build_options build, wc_error *error) {
  wc_text glue = {0};
  wc_write_glue(l->functions, &glue);
  build.epilogue = glue.data;
  wc_build_status status = wc_build_pair(l->file.source, &build, &l->file.library, error);
  if (status == WC_BUILD_OK && !adopt(l, error))
    status = WC_BUILD_FAILED;
  wc_text_free(&glue);
  free(l->file.library);
  wc_strings_free(&l->file.settings);
  return status;
}

wc_build_status wc_load_models(const char *path, const wc_build_options *build,
                               const wc_model_overrides *overrides, bool *is_pair,
                               wc_error *error) {
  wc_text text = {0};
  wc_c_functions functions = {0};
  wc_build_status status = wc_preprocess_pair(path, build, &text, error);
  *is_pair = status == WC_BUILD_OK && wc_defines_pair(wc_text_str(&text), text.length);
  if (status == WC_BUILD_OK && !*is_pair) {
    loading l = {&functions, overrides, {.source = wc_strdup(path)}};
    const bool parsed = wc_parse_models(wc_text_str(&text), text.length, &functions, error);
    *is_pair = parsed && functions.count == 0;
    if (!*is_pair)
      status = parsed ? build_and_adopt(&l, *build, error) : WC_BUILD_FAILED;
    free(l.file.source);
  }
  wc_c_functions_free(&functions);
  wc_text_free(&text);
  return status;
}
