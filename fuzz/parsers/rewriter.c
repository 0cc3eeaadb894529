/* The emulator's rewriter of launches and qualifiers. It must keep every line where it was. */
#include "emu/front/source/translate/translate.h"
#include "parser.h"

#include <stdlib.h>

static size_t count_lines(const char *text, size_t length) {
  size_t lines = 0;
  for (size_t i = 0; i < length; i++)
    lines += text[i] == '\n';
  return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *source = as_string(data, size);
  wc_text out = {0};
  wc_error error = {""};
  if (wc_emu_rewrite(source, size, &out, &error) == WC_REWRITE_OK)
    require(count_lines(out.data, out.length) == count_lines(source, size));
  else
    require(error.text[0]);
  wc_text_free(&out);
  free(source);
  return 0;
}
