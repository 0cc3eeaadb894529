#include "tools/new/model.h"

#include "base/suggest.h"
#include "model/c/kernels.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INTEGER_WORDS                                                                              \
  " char short int long signed unsigned size_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t "  \
  "uint16_t uint32_t uint64_t "

typedef enum { STREAM, INTEGER, OTHER_NUMBER, ARRAY } role;

typedef struct {
  char name[64], type[96];
  role role;
  bool is_const;
  const char *device_type; /* for the directive NAME.type, or NULL */
  char cast[96];           /* the kernel's own type, if the model cannot name it; or "" */
  int lanes;               /* of a vector type such as float4; else 1 */
} parameter;

typedef struct {
  const wc_kernel *kernel;
  size_t count;
  parameter items[WC_MAX_PARAMETERS];
  bool generic; /* an array has a type that is a parameter of the template */
} skeleton;

static bool is_template_type(const wc_kernel *kernel, wc_lexeme word) {
  const wc_declared_list *list = &kernel->template_parameters;
  for (const wc_declared_parameter *p = list->items; p < list->items + list->count; p++)
    if (p->name.length == word.length && memcmp(p->name.text, word.text, word.length) == 0)
      return true;
  return false;
}

static void add_type_word(parameter *p, const char *word, size_t length) {
  const size_t used = strlen(p->type);
  snprintf(p->type + used, sizeof p->type - used, "%s%.*s", used ? " " : "", (int)length, word);
}

/* A type that the model cannot name is taken for float, or for its elements if it is a vector. */
static void read_type_word(skeleton *s, parameter *p, wc_lexeme word) {
  const char last = word.text[word.length - 1];
  const wc_lexeme element = {.text = word.text, .length = word.length - 1};
  if (wc_lexeme_among(word, " const volatile struct std :: "))
    return;
  if (wc_lexeme_among(word, INTEGER_WORDS) || wc_lexeme_is(word, "uint")) {
    p->role = INTEGER;
    add_type_word(p, word.text[0] == 'u' && word.length == 4 ? "unsigned" : word.text,
                  wc_lexeme_is(word, "uint") ? strlen("unsigned") : word.length);
  } else if (wc_lexeme_among(word, " float double bool "))
    add_type_word(p, word.text, word.length);
  else if (wc_lexeme_is(word, "cudaStream_t"))
    p->role = STREAM;
  else if (last >= '2' && last <= '4' && wc_lexeme_among(element, " float double int ")) {
    add_type_word(p, element.text, element.length);
    p->lanes = last - '0';
    snprintf(p->cast, sizeof p->cast, "%.*s", (int)word.length, word.text);
  } else if (!p->type[0]) {
    add_type_word(p, "float", strlen("float"));
    if (wc_lexeme_among(word, " half __half "))
      p->device_type = "f16";
    else if (wc_lexeme_among(word, " nv_bfloat16 __nv_bfloat16 "))
      p->device_type = "bf16";
    else if (is_template_type(s->kernel, word))
      s->generic = true;
    else
      snprintf(p->cast, sizeof p->cast, "%.*s", (int)word.length, word.text);
  }
}

static void read_parameter(skeleton *s, const wc_declared_parameter *declared) {
  parameter *p = &s->items[s->count++];
  *p = (parameter){.role = OTHER_NUMBER, .is_const = declared->is_const, .lanes = 1};
  if (declared->name.text)
    snprintf(p->name, sizeof p->name, "%.*s", (int)declared->name.length, declared->name.text);
  else
    snprintf(p->name, sizeof p->name, "argument%zu", s->count);
  wc_lexer lexer = wc_lexer_of(declared->type.text, declared->type.length);
  for (wc_lexeme word; (word = wc_lex_code(&lexer)).kind != WC_LEXEME_END;)
    read_type_word(s, p, word);
  p->role = declared->is_pointer ? ARRAY : p->role;
}

#define EACH_PARAMETER(p, s)                                                                       \
  for (const parameter *(p) = (s)->items; (p) < (s)->items + (s)->count; (p)++)

/* The guess is that the first integers are the extents of every array. With none, it is `n`. */
static void add_sizes(const skeleton *s, const char *between, wc_text *text) {
  int count = 0;
  EACH_PARAMETER (p, s)
    if (p->role == INTEGER && count < WC_MAX_RANK)
      wc_text_printf(text, "%s%s", count++ ? between : "", p->name);
  wc_text_printf(text, "%s", count ? "" : "n");
}

static void add_call(const skeleton *s, wc_text *text) {
  const wc_declared_list *templated = &s->kernel->template_parameters;
  wc_text_printf(text, "// warpcheck: call %.*s", (int)s->kernel->name.length,
                 s->kernel->name.text);
  for (size_t i = 0; i < templated->count; i++) {
    const wc_lexeme kind = templated->items[i].type;
    const char *value = wc_lexeme_among(kind, " typename class ") ? (s->generic ? "T" : "float")
                        : wc_lexeme_is(kind, "bool")              ? "true"
                                                                  : "256";
    wc_text_printf(text, "%s%s%s", i ? ", " : "<", value, i + 1 == templated->count ? ">" : "");
  }
  wc_text_printf(text, "<<<(");
  add_sizes(s, " * ", text);
  wc_text_printf(text, " + 255) / 256, 256, 0, stream>>>(");
  EACH_PARAMETER (p, s) {
    wc_text_printf(text, "%s", p > s->items ? ", " : "");
    if (p->cast[0] && p->role == ARRAY)
      wc_text_printf(text, "(%s *)", p->cast);
    wc_text_printf(text, "%s", p->role == STREAM ? "stream" : p->name);
  }
  wc_text_printf(text, ")\n");
}

static void add_settings(const skeleton *s, wc_text *text) {
  wc_text words = {0};
  int lanes = 1;
  wc_text_printf(&words, "%s", s->generic ? " types=f32" : "");
  EACH_PARAMETER (p, s) {
    if (p->device_type)
      wc_text_printf(&words, " %s.type=%s", p->name, p->device_type);
    lanes = p->lanes > lanes ? p->lanes : lanes;
  }
  if (words.length)
    wc_text_printf(text, "// warpcheck:%s\n", words.data);
  if (lanes > 1)
    wc_text_printf(text, "// warpcheck: traits align=32\n");
  wc_text_free(&words);
}

/* C needs the sizes before the arrays. */
static void add_prototype(const skeleton *s, wc_text *text) {
  bool has_integer = false;
  EACH_PARAMETER (p, s)
    has_integer |= p->role == INTEGER;
  const char *before = has_integer ? "" : ", ";
  wc_text_printf(text, "void %.*s_ref(%s", (int)s->kernel->name.length, s->kernel->name.text,
                 has_integer ? "" : "int n");
  for (role wanted = INTEGER; wanted <= ARRAY; wanted++)
    EACH_PARAMETER (p, s) {
      if (p->role != wanted)
        continue;
      wc_text_printf(text, "%s%s%s %s", before, p->role == ARRAY && p->is_const ? "const " : "",
                     p->type, p->name);
      before = ", ";
      if (p->role != ARRAY)
        continue;
      wc_text_printf(text, "[");
      add_sizes(s, "][", text);
      wc_text_printf(text, p->lanes > 1 ? " * %d]" : "]", p->lanes);
    }
  wc_text_printf(text, ");\n");
}

static bool refuse_kernel(const char *subject, const char *name, const wc_text *source,
                          wc_error *error) {
  wc_strings kernels = {0};
  wc_suggestion suggestion = {.typed = name};
  wc_list_kernels(source, &kernels);
  for (size_t i = 0; i < kernels.count; i++)
    wc_suggest(&suggestion, kernels.items[i]);
  wc_error_set(error, "%s has no __global__ function %s%s", subject, name,
               suggestion.text[0] ? suggestion.text : (kernels.count ? "; it has" : ""));
  for (size_t i = 0; !suggestion.text[0] && i < kernels.count; i++)
    wc_error_set(error, "%s %s", error->text, kernels.items[i]);
  wc_strings_free(&kernels);
  return false;
}

bool wc_write_model_skeleton(const char *subject, const char *name, wc_text *text,
                             wc_error *error) {
  if (!wc_ends_with(subject, ".cu"))
    return wc_refuse(error, "new model takes a .cu file, and then the name of one of its kernels");
  if (access(subject, R_OK) != 0)
    return wc_refuse(error, "cannot read %s: %s", subject, strerror(errno));
  wc_text source = {0};
  wc_kernel kernel;
  wc_read_subject_text(subject, &source);
  const bool found =
      wc_find_kernel(&source, (wc_lexeme){.text = name, .length = strlen(name)}, &kernel) ||
      refuse_kernel(subject, name, &source, error);
  if (found) {
    skeleton s = {.kernel = &kernel};
    for (size_t i = 0; i < kernel.parameters.count; i++)
      read_parameter(&s, &kernel.parameters.items[i]);
    wc_text_printf(text,
                   "// A model of the kernel %s. Its launch and its extents are guesses:\n"
                   "//   1. Correct the grid, the block and any shared memory in the call.\n"
                   "//   2. Give each array its true extents, and make each input const.\n"
                   "//   3. Replace the last semicolon with a body that computes the outputs.\n"
                   "// Without a body, all but the values is checked.\n"
                   "#include <math.h>\n#include <stdbool.h>\n#include <stddef.h>\n"
                   "#include <stdint.h>\n\n",
                   name);
    add_call(&s, text);
    add_settings(&s, text);
    add_prototype(&s, text);
  }
  wc_text_free(&source);
  return found;
}
