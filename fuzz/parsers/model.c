/* A preprocessed file of models, which is also read as a subject. The parameters that it finds must
 * read back the same from their own text, and a range that it accepts must hold its ends. */
#include "model/c/kernels.h"
#include "model/c/parse.h"
#include "model/directives.h"
#include "model/values.h"
#include "parser.h"

#include <stdlib.h>
#include <string.h>

static void check_read_back(const wc_c_parameters *list) {
  wc_text text = {0};
  for (const wc_c_parameter *p = list->items; p < list->items + list->count; p++) {
    require(p->name[0] && p->type[0] && p->rank <= WC_MAX_RANK);
    wc_text_printf(&text, "%sint %s", p > list->items ? ", " : "", p->name);
    for (uint32_t axis = 0; axis < p->rank; axis++) {
      require(strlen(p->extents[axis]) < WC_MODEL_TEXT_SIZE);
      wc_text_printf(&text, "[1]");
    }
  }
  wc_text_printf(&text, ")");
  wc_c_parameters again = {0};
  wc_error error;
  require(wc_parse_parameters(wc_lexer_of(text.data, text.length), &again, &error));
  require(again.count == list->count);
  for (size_t i = 0; i < again.count; i++)
    require(strcmp(again.items[i].name, list->items[i].name) == 0 &&
            again.items[i].rank == list->items[i].rank);
  wc_c_parameters_free(&again);
  wc_text_free(&text);
}

/* Without a compiler, a parameter is a float if its type has that word, and else an int. */
static bool add_parameter(wc_model *model, const wc_c_parameter *from, wc_error *error) {
  const wc_type type = strstr(from->type, "float") ? WC_F32 : WC_I32;
  wc_parameter array = {.kind = strstr(from->type, "const") ? WC_INPUT : WC_OUTPUT,
                        .model_type = type,
                        .type = type,
                        .rank = from->rank};
  if (from->rank == 0 || strlen(from->name) >= sizeof array.name)
    return wc_model_add_number(model, from->name, type, error);
  stpcpy(array.name, from->name);
  for (uint32_t axis = 0; axis < from->rank; axis++)
    stpcpy(array.extents[axis], from->extents[axis]);
  return wc_model_add_array(model, &array, error);
}

static void check_ranges(const wc_model *model) {
  for (size_t i = 0; i < model->count; i++) {
    const wc_parameter *p = &model->parameters[i];
    wc_range range;
    wc_error error;
    if (p->value_uses)
      continue;
    require(wc_parameter_range(model, i, p->type, NULL, &range, &error) && range.count);
    require(wc_range_contains(&range, wc_range_least(&range)) &&
            wc_range_contains(&range, wc_range_most(&range)));
    for (uint64_t wanted = 0; p->kind == WC_SIZE && wanted < 5000; wanted = 3 * wanted + 1)
      require(wc_range_contains(&range, wc_range_pick(&range, wanted, wanted, wanted)));
  }
}

static void check_model(const wc_c_function *function) {
  wc_error error = {""};
  check_read_back(&function->parameters);
  wc_model *model = wc_model_new(function->name, "", &error);
  bool ok = model != NULL;
  for (size_t i = 0; ok && i < function->parameters.count; i++)
    ok = add_parameter(model, &function->parameters.items[i], &error);
  for (size_t i = 0; ok && i < function->directive_count; i++)
    if (strncmp(function->directives[i].text, "call", strlen("call")) != 0)
      ok = wc_model_apply(model, function->directives[i].text, &error);
  if (ok)
    check_ranges(model);
  else
    require(error.text[0]);
  free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wc_text text = {0};
  wc_text_add(&text, data, size);
  wc_c_functions models;
  wc_error error = {""};
  if (wc_parse_models(wc_text_str(&text), size, &models, &error))
    for (size_t i = 0; i < models.count; i++)
      check_model(&models.items[i]);
  else
    require(error.text[0]);
  wc_c_functions_free(&models);
  wc_strings kernels = {0};
  wc_list_kernels(&text, &kernels);
  wc_strings_free(&kernels);
  wc_text_free(&text);
  return 0;
}
