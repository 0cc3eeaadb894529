#include "base/json.h"

#include "base/files.h"
#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void *allocate(size_t bytes) { return wc_resize(NULL, bytes, 1); }

void wc_json_start(void) { json_set_alloc_funcs(allocate, free); }

/* Jansson is the judge of what is UTF-8. */
static size_t character_length(const char *text) {
  for (size_t length = 1; length <= strnlen(text, 4); length++) {
    json_t *character = json_stringn(text, length);
    const bool valid = character != NULL;
    json_decref(character);
    if (valid)
      return length;
  }
  return 0;
}

json_t *wc_json_text(const char *text) {
  json_t *value = json_string(text);
  if (value)
    return value;
  wc_text clean = {0};
  while (*text) {
    const size_t length = character_length(text);
    wc_text_add(&clean, length ? text : "\xEF\xBF\xBD", length ? length : 3);
    text += length ? length : 1;
  }
  value = json_string(wc_text_str(&clean));
  wc_text_free(&clean);
  return value;
}

json_t *wc_json_texts(const wc_strings *texts) {
  json_t *array = json_array();
  for (size_t i = 0; i < texts->count; i++)
    json_array_append_new(array, wc_json_text(texts->items[i]));
  return array;
}

json_t *wc_json_count(uint64_t count) {
  return json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}

json_t *wc_json_real(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *wc_json_digits(uint64_t number) { return json_sprintf("%" PRIu64, number); }

bool wc_json_save(json_t *value, const char *path, wc_error *error) {
  char *body = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
  json_decref(value);
  if (!body)
    return wc_refuse(error, "cannot write %s: it has no JSON form", path);
  char *text = wc_format("%s\n", body);
  const bool saved = wc_write_file(path, text, strlen(text), error);
  free(text);
  free(body);
  return saved;
}
