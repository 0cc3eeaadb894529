/* Case files. What a replay relies on must hold for any file that loads. */
#include "case/case_file.h"
#include "parser.h"

#include <string.h>

static void check_case(const wc_case *c) {
  require(c->setting_count <= WC_MAX_DRAWS && c->data_count <= WC_MAX_DRAWN_ARRAYS);
  for (const wc_setting *s = c->settings; s && s < c->settings + c->setting_count; s++)
    require(memchr(s->text, '\0', sizeof s->text) && wc_case_setting(c, s->name) == s->text);
  wc_case copy = wc_case_copy(c);
  for (const wc_data *data = c->data; data && data < c->data + c->data_count; data++) {
    const wc_data *twin = wc_case_data(&copy, data->name);
    require(twin && twin->n == data->n && data->type < WC_TYPE_COUNT);
    require(memcmp(twin->values, data->values, data->n * wc_type_size(data->type)) == 0);
  }
  wc_case_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wc_saved_case saved;
  wc_error error = {""};
  if (wc_case_file_load(as_file(data, size), &saved, &error)) {
    require(saved.call_count > 0 && saved.runs > 0 && saved.subject && saved.traits && saved.tool);
    /* These reach a compiler's command line. */
    for (size_t i = 0; i < saved.preprocessor.count; i++) {
      const char *flag = saved.preprocessor.items[i];
      require(strlen(flag) > 2 && (!strncmp(flag, "-I", 2) || !strncmp(flag, "-D", 2)));
    }
    for (size_t i = 0; i < saved.call_count; i++)
      check_case(&saved.calls[i].c);
  } else
    require(error.text[0]);
  wc_saved_case_free(&saved);
  return 0;
}
