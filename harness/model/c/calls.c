#include "model/c/calls.h"

#include "model/c/glue.h"
#include "subject/lines.h"

#include <stdlib.h>
#include <string.h>

/* `EXPRESSION, status` keeps the expression's value if it is a cudaError_t, and is an ordinary
 * comma for void and all else. wc_only_stream converts to nothing but a stream, unlike a stream
 * itself, which would also fill a last parameter such as `bool verbose = false`. */
static const char shared_code[] =
    "#include <cuda_runtime.h>\n"
    "#include <type_traits>\n"
    "struct wc_status {\n"
    "  cudaError_t wc_error;\n"
    "  operator cudaError_t() const { return wc_error ? wc_error : cudaGetLastError(); }\n"
    "};\n"
    "template <class wc_E, class = typename std::enable_if<std::is_same<wc_E, "
    "cudaError_t>::value>::type>\n"
    "static wc_status &operator,(wc_E wc_error, wc_status &wc_to) {\n"
    "  wc_to.wc_error = wc_error;\n"
    "  return wc_to;\n"
    "}\n"
    "struct wc_only_stream {\n"
    "  template <class wc_S, class = typename std::enable_if<std::is_same<wc_S, "
    "cudaStream_t>::value>::type>\n"
    "  operator wc_S() const;\n"
    "};\n"
    "struct wc_traits_text { char wc_text[600]; };\n";

static const char *float_name(wc_type type) {
  if (type == WC_F16 || type == WC_BF16)
    return type == WC_F16 ? "__half" : "__nv_bfloat16";
  return type == WC_F32 ? "float" : "double";
}

static const char *type_name(const wc_c_model *own, size_t index, wc_type entry_type) {
  const wc_type type = wc_device_type(&own->model.parameters[index], entry_type);
  return wc_type_is_float(type) ? float_name(type) : wc_c_types[own->c_types[index]].cuda;
}

static void add_headers(const wc_c_model *own, wc_type entry_type, wc_text *text) {
  for (size_t i = 0; i < own->model.count; i++) {
    const wc_type type = wc_device_type(&own->model.parameters[i], entry_type);
    if (type == WC_F16 || type == WC_BF16)
      wc_text_printf(text, "#include <cuda_%s.h>\n", type == WC_F16 ? "fp16" : "bf16");
  }
}

static bool names_stream(const char *call) {
  wc_lexer lexer = wc_lexer_of(call, strlen(call));
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(&lexer)).kind != WC_LEXEME_END;)
    if (wc_lexeme_is(lexeme, "stream"))
      return true;
  return false;
}

/* The length without trailing comments and semicolons. `*is_block` says whether it ends in "}". */
static int code_length(const char *call, bool *is_block) {
  wc_lexer lexer = wc_lexer_of(call, strlen(call));
  wc_lexeme last = {.text = call};
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(&lexer)).kind != WC_LEXEME_END;)
    last = wc_lexeme_is(lexeme, ";") ? last : lexeme;
  *is_block = wc_lexeme_is(last, "}");
  return (int)(last.text + last.length - call);
}

/* Templates choose between the subject's function with a stream and without one. */
static void add_default_call(const wc_c_model *own, wc_text *text) {
  const char *name = own->model.name;
  wc_add_line_directive(text, own->call.file, own->call.line);
  wc_text_printf(text,
                 "template <class... wc_A> static auto wc_takes_stream_%s(int, wc_A... wc_a) -> "
                 "decltype((void)%s(wc_a..., wc_only_stream()), std::true_type()); ",
                 name, name);
  wc_text_printf(
      text, "template <class... wc_A> static std::false_type wc_takes_stream_%s(long, wc_A...); ",
      name);
  for (int with = 0; with < 2; with++)
    wc_text_printf(text,
                   "template <class... wc_A> static void wc_default_%s(std::%s_type, wc_status "
                   "&wc_result, cudaStream_t wc_s, wc_A... wc_a) { %s(wc_a...%s), wc_result; } ",
                   name, with ? "true" : "false", name, with ? ", wc_s" : "");
}

/* The type that says whether the subject's function takes a stream. */
static void add_stream_test(const wc_c_model *own, wc_type entry_type, wc_text *text) {
  wc_text_printf(text, "decltype(wc_takes_stream_%s(0", own->model.name);
  for (size_t i = 0; i < own->model.count; i++)
    wc_text_printf(text, ", *(%s %s*)0", type_name(own, i, entry_type),
                   wc_is_array(&own->model.parameters[i]) ? "*" : "");
  wc_text_printf(text, "))");
}

/* An input is not const here, since many kernels leave that word out. The parameters hide any of
 * the subject's macros of their names. */
static void add_function(const wc_c_model *own, const wc_suffix *type, const char *role,
                         const wc_call_text *call, wc_text *text) {
  const wc_model *model = &own->model;
  wc_add_line_directive(text, WC_CALLS_FILE, 1);
  for (const wc_parameter *p = model->parameters; p < model->parameters + model->count; p++)
    wc_text_printf(text, "#pragma push_macro(\"%s\")\n#undef %s\n", p->name, p->name);
  wc_text_printf(
      text,
      "extern \"C\" cudaError_t wck_%s_%s%s%s(void *const *wc_values, cudaStream_t stream) {\n",
      model->name, role, type->name ? "_" : "", type->name ? type->name : "");
  if (type->name)
    wc_text_printf(text, "#pragma push_macro(\"T\")\n#undef T\nusing T [[maybe_unused]] = %s;\n",
                   float_name(type->type));
  wc_text_printf(text, "wc_status wc_result = {cudaSuccess};\n{\n");
  for (size_t i = 0; i < model->count; i++) {
    const char *name = type_name(own, i, type->type);
    const bool array = wc_is_array(&model->parameters[i]);
    wc_text_printf(text, "[[maybe_unused]] %s %s%s = %s(%s *)wc_values[%zu];\n", name,
                   array ? "*" : "", model->parameters[i].name, array ? "" : "*", name, i);
  }
  wc_add_line_directive(text, call->file, call->line);
  bool is_block = false;
  const int length = code_length(call->text, &is_block);
  if (length)
    wc_text_printf(text, "%.*s%s;", length, call->text, is_block ? "" : ", wc_result");
  else {
    wc_text_printf(text, "wc_default_%s(", model->name);
    add_stream_test(own, type->type, text);
    wc_text_printf(text, "(), wc_result, stream");
    for (size_t i = 0; i < model->count; i++)
      wc_text_printf(text, ", %s", model->parameters[i].name);
    wc_text_printf(text, ");");
  }
  wc_add_line_directive(text, WC_CALLS_FILE, 1);
  wc_text_printf(text, "}\nreturn wc_result;\n}\n%s",
                 type->name ? "#pragma pop_macro(\"T\")\n" : "");
  for (const wc_parameter *p = model->parameters; p < model->parameters + model->count; p++)
    wc_text_printf(text, "#pragma pop_macro(\"%s\")\n", p->name);
}

static void add_traits(const wc_c_model *own, const wc_suffix *type, wc_text *text) {
  const wc_model *model = &own->model;
  wc_text_printf(text, "extern \"C\" const wc_traits_text wck_traits_%s%s%s = ", model->name,
                 type->name ? "_" : "", type->name ? type->name : "");
  if (model->against && !names_stream(own->against.text))
    wc_text_printf(text, "false");
  else if (own->call.text[0])
    wc_text_printf(text, names_stream(own->call.text) ? "true" : "false");
  else {
    add_stream_test(own, type->type, text);
    wc_text_printf(text, "::value");
  }
  wc_text_printf(text, " ? wc_traits_text{\"%s\"} : wc_traits_text{\"%s default-stream\"};\n",
                 model->traits, model->traits);
}

void wc_write_calls(const wc_c_model *own, wc_text *text) {
  const bool is_first = text->length == 0;
  wc_add_line_directive(text, WC_CALLS_FILE, 1);
  wc_text_printf(text, "%s", is_first ? shared_code : "");
  const wc_suffix *type = own->model.types;
  do
    add_headers(own, type->type, text);
  while (type->name && (++type)->name);
  if (!own->call.text[0])
    add_default_call(own, text);
  type = own->model.types;
  do {
    add_function(own, type, "call", &own->call, text);
    if (own->model.against)
      add_function(own, type, "against", &own->against, text);
    add_traits(own, type, text);
  } while (type->name && (++type)->name);
}
