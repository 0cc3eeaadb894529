#include "model/c/glue.h"

#include "model/c/c_model.h"

#include <string.h>

void wc_add_line_directive(wc_text *text, const char *file, uint32_t line) {
  wc_text_printf(text, "\n#line %u \"", line ? line : 1);
  for (const char *c = file; *c; c++)
    wc_text_printf(text, strchr("\"\\\n\r?", *c) ? "\\%03o" : "%c", *c);
  wc_text_printf(text, "\"\n");
}

static void add_type_test(wc_text *text) {
  wc_text_printf(text, "#ifndef __FLT16_MAX__\n#define _Float16 struct wc_none *\n#endif\n"
                       "#define WC_TYPE_OF(T) (_Generic(*(T *)0");
  for (int i = 1; i < WC_C_TYPES; i++)
    wc_text_printf(text, ", %s: %d", wc_c_types[i].c, i);
  wc_text_printf(text, ", default: 0) + %d * __builtin_types_compatible_p(T *, const T *))\n",
                 WC_C_CONST);
}

/* An extent is evaluated in 64 bits, so that one which overflows an int is seen to be too large. */
static void add_extents(const wc_c_function *f, const char *name, size_t index, wc_text *text) {
  const wc_c_parameter *all = f->parameters.items;
  wc_text_printf(text, "static void wc_extents_%zu_%s(long long *wc_out", index, name);
  for (size_t i = 0; i < index; i++) {
    wc_text_printf(text, all[i].rank ? ", wc_%zu_%s %s" : ", __typeof__(*(wc_%zu_%s *)0 + 0LL) %s",
                   i, name, all[i].name);
    for (uint32_t axis = 0; axis < all[i].rank; axis++)
      wc_text_printf(text, "[%s]", all[i].extents[axis]);
  }
  wc_text_printf(text, ") {");
  for (uint32_t axis = 0; axis < all[index].rank; axis++)
    wc_text_printf(text, " wc_out[%u] = (%s);", axis, all[index].extents[axis]);
  wc_text_printf(text, " } ");
}

static void add_values(const wc_c_function *f, const char *name, size_t count, bool comma_first,
                       wc_text *text) {
  for (size_t i = 0; i < count; i++) {
    wc_text_printf(text, "%s", i || comma_first ? ", " : "");
    if (!f->parameters.items[i].rank)
      wc_text_printf(text, "*(wc_%zu_%s *)", i, name);
    wc_text_printf(text, "wc_values[%zu]", i);
  }
}

/* All of it stands on one line, which is the model's own. */
static void add_model(const wc_c_function *f, wc_text *text) {
  const wc_c_parameters *list = &f->parameters;
  const int stem = (int)(strlen(f->name) - strlen(WC_MODEL_SUFFIX));
  wc_add_line_directive(text, f->file, f->line);
  for (size_t i = 0; i < list->count; i++)
    wc_text_printf(text, "typedef %s wc_%zu_%s; ", list->items[i].type, i, f->name);
  wc_text_printf(text, "const unsigned char wc_types_%.*s[] = {", stem, f->name);
  for (size_t i = 0; i < list->count; i++)
    wc_text_printf(text, "WC_TYPE_OF(wc_%zu_%s), ", i, f->name);
  wc_text_printf(text, "0}; ");
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].rank)
      add_extents(f, f->name, i, text);
  wc_text_printf(text,
                 "void wc_extents_%.*s(void *const *wc_values, int wc_index, long long *wc_out) {",
                 stem, f->name);
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i].rank) {
      wc_text_printf(text, " if (wc_index == %zu) wc_extents_%zu_%s(wc_out", i, i, f->name);
      add_values(f, f->name, i, true, text);
      wc_text_printf(text, ");");
    }
  wc_text_printf(text, " } ");
  if (!f->has_body)
    return;
  /* Without this declaration, a model that is only `inline` would have no code of its own. */
  wc_text_printf(text, "extern __typeof__(%s) %s; ", f->name, f->name);
  wc_text_printf(text, "void wc_run_%.*s(void *const *wc_values) { %s(", stem, f->name, f->name);
  add_values(f, f->name, list->count, false, text);
  wc_text_printf(text, "); }");
}

void wc_write_glue(const wc_c_functions *models, wc_text *text) {
  add_type_test(text);
  for (size_t i = 0; i < models->count; i++)
    add_model(&models->items[i], text);
  wc_text_printf(text, "\n");
}
