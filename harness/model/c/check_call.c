#include "model/c/check_call.h"

#include "model/c/kernels.h"
#include "model/c/parse.h"

#include <string.h>

static wc_lexeme lexeme_of(const char *name) {
  return (wc_lexeme){.kind = WC_LEXEME_NAME, .text = name, .length = strlen(name)};
}

/* The first name that "(" or "<" follows. The lexer is left before that mark. */
static wc_lexeme callee_of(wc_lexer *lexer) {
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(lexer)).kind != WC_LEXEME_END;) {
    wc_lexer ahead = *lexer;
    if (lexeme.kind == WC_LEXEME_NAME && !wc_lexeme_among(lexeme, " if for while dim3 ") &&
        strncmp(lexeme.text, "cuda", 4) != 0 && wc_lexeme_among(wc_lex_code(&ahead), " ( < "))
      return lexeme;
  }
  return lexeme_of("");
}

bool wc_subject_has_callee(const wc_c_model *own, const wc_text *subject) {
  wc_lexer lexer = wc_lexer_of(own->call.text, strlen(own->call.text));
  const wc_lexeme callee = own->call.text[0] ? callee_of(&lexer) : lexeme_of(own->model.name);
  lexer = wc_lexer_of(wc_text_str(subject), subject->length);
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(&lexer)).kind != WC_LEXEME_END;)
    if (lexeme.length == callee.length && memcmp(lexeme.text, callee.text, callee.length) == 0)
      return true;
  return false;
}

/* For each argument of a launch, the parameter that it is, or else the number of parameters.
 * Returns the number of arguments, or 0 if the callee is not launched. */
static size_t read_arguments(const wc_model *model, wc_lexer lexer,
                             size_t passed[WC_MAX_PARAMETERS]) {
  const char *close = strstr(lexer.next, ">>>");
  if (!close)
    return 0;
  lexer.next = close + strspn(close, ">");
  if (!wc_lexeme_is(wc_lex_code(&lexer), "("))
    return 0;
  size_t count = 0, length = 0;
  for (int depth = 0; depth >= 0 && count < WC_MAX_PARAMETERS;) {
    const wc_lexeme lexeme = wc_lex_code(&lexer);
    depth = lexeme.kind == WC_LEXEME_END ? -1 : depth + wc_bracket_step(lexeme);
    if (depth < 0 || (depth == 0 && wc_lexeme_is(lexeme, ","))) {
      passed[count] = length == 1 ? passed[count] : model->count;
      count++, length = 0;
    } else if (length++ == 0)
      passed[count] = wc_model_find(model, lexeme.text, lexeme.length);
  }
  return count;
}

static size_t times_passed(const size_t *passed, size_t count, size_t parameter) {
  size_t times = 0;
  for (size_t i = 0; i < count; i++)
    times += passed[i] == parameter;
  return times;
}

static bool check_launch(const wc_model *model, const wc_call_text *call, const wc_text *subject,
                         wc_error *error) {
  wc_lexer lexer = wc_lexer_of(call->text, strlen(call->text));
  const wc_lexeme callee = callee_of(&lexer);
  wc_kernel kernel;
  size_t passed[WC_MAX_PARAMETERS] = {0};
  if (!callee.length || wc_find_kernel(subject, callee, &kernel) != 1)
    return true;
  const size_t count = read_arguments(model, lexer, passed);
  const wc_declared_parameter *declared = kernel.parameters.items;
  const char *file = wc_shown_path(call->file);
  const int length = (int)callee.length;
  wc_lexer ahead = lexer;
  if (wc_lexeme_is(wc_lex_code(&ahead), "("))
    return wc_refuse(error,
                     "%s:%u: %.*s is a kernel, so its call needs <<<blocks, threads, 0, stream>>>",
                     file, call->line, length, callee.text);
  for (size_t i = 0; count == kernel.parameters.count && i < count; i++) {
    if (passed[i] == model->count)
      continue;
    const wc_parameter *p = &model->parameters[passed[i]];
    if (p->kind == WC_OUTPUT && p->start == WC_START_POISON && !p->scratch &&
        declared[i].is_const && declared[i].is_pointer &&
        !strstr(strstr(call->text, ">>>") + 3, "<<<") &&
        times_passed(passed, count, passed[i]) == 1)
      return wc_refuse(error,
                       "%s:%u: argument %zu of %.*s points to const, but the call gives it the "
                       "output %s; reorder the arguments, or make %s const in the model",
                       file, call->line, i + 1, length, callee.text, p->name, p->name);
    for (size_t k = 0; k < i; k++)
      if (passed[k] < model->count && passed[k] != passed[i] &&
          wc_lexeme_is(declared[k].name, p->name) &&
          wc_lexeme_is(declared[i].name, model->parameters[passed[k]].name))
        wc_warn("%s:%u: the call gives %.*s its arguments %s and %s in each other's place", file,
                call->line, length, callee.text, p->name, model->parameters[passed[k]].name);
  }
  return true;
}

bool wc_check_call(const wc_c_model *own, const wc_text *subject, wc_error *error) {
  const wc_model *model = &own->model;
  wc_kernel kernel;
  if (!own->call.text[0] && wc_find_kernel(subject, lexeme_of(model->name), &kernel)) {
    wc_error_set(error,
                 "%s: %s is a kernel, so the model needs its launch on a line above it, such as\n"
                 "// warpcheck: call %s<<<blocks, threads, 0, stream>>>(",
                 model->place, model->name, model->name);
    for (size_t i = 0; i < kernel.parameters.count; i++)
      wc_error_set(error, "%s%s%.*s", error->text, i ? ", " : "",
                   (int)kernel.parameters.items[i].name.length,
                   kernel.parameters.items[i].name.text ? kernel.parameters.items[i].name.text
                                                        : "");
    return wc_refuse(error, "%s)", error->text);
  }
  return check_launch(model, &own->call, subject, error) &&
         check_launch(model, &own->against, subject, error);
}
