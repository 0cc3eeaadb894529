#include "report/escape.h"

#include "base/json.h"

#include <stdarg.h>
#include <string.h>

static bool is_control(char c) { return (unsigned char)c < ' ' || c == '\x7f'; }

bool wc_has_controls(const char *text) {
  while (*text && !is_control(*text))
    text++;
  return *text != '\0';
}

static void add_visible(wc_text *text, char c) {
  if (c == '\n')
    wc_text_add(text, "\\n", 2);
  else if (is_control(c))
    wc_text_printf(text, "\\x%02x", (unsigned)c);
  else
    wc_text_add(text, &c, 1);
}

void wc_add_visible(wc_text *text, const char *raw) {
  for (; *raw; raw++)
    add_visible(text, *raw);
}

static bool is_printable(const char *word) {
  json_t *valid = json_string(word);
  const bool printable = valid && !wc_has_controls(word);
  json_decref(valid);
  return printable;
}

void wc_add_word(wc_text *command, const char *word) {
  wc_text_add(command, " ", command->length > 0);
  if (is_printable(word)) {
    wc_text_add_quoted(command, word);
    return;
  }
  /* Not every shell has $'...'. This drops a final line break, which no file of ours ends in. */
  wc_text_printf(command, "\"$(printf '");
  for (const char *at = word; *at; at++)
    if (is_control(*at) || (unsigned char)*at > '~' || strchr("%\\'!", *at) ||
        (*at == '-' && at == word))
      wc_text_printf(command, "\\%03o", (unsigned char)*at);
    else
      wc_text_add(command, at, 1);
  wc_text_printf(command, "')\"");
}

static void add_escaped(wc_text *text, const char *raw) {
  for (; *raw; raw++)
    if (strchr("<>&\"'", *raw))
      wc_text_printf(text, "&#%d;", *raw);
    else if (!strncmp(raw, "\xEF\xBF\xBE", 3) || !strncmp(raw, "\xEF\xBF\xBF", 3)) {
      wc_text_add(text, "\xEF\xBF\xBD", 3); /* XML has no U+FFFE and no U+FFFF */
      raw += 2;
    } else
      add_visible(text, *raw);
}

void wc_markup(wc_text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  while (*format) {
    const size_t plain = strcspn(format, "%");
    wc_text_add(text, format, plain);
    if (!*(format += plain))
      break;
    char conversion[16] = "";
    const size_t length = 2 + strspn(format + 1, ".0123456789z");
    memcpy(conversion, format, length < sizeof conversion ? length : 0);
    format += length;
    if (format[-1] == 's')
      add_escaped(text, va_arg(args, const char *));
    else if (format[-1] == '%')
      wc_text_add(text, "%", 1);
    else if (format[-1] == 'd')
      wc_text_printf(text, "%d", va_arg(args, int));
    else if (format[-1] == 'u')
      wc_text_printf(text, "%zu", va_arg(args, size_t));
    else
      wc_text_printf(text, conversion, va_arg(args, double));
  }
  va_end(args);
}

void wc_html_block(wc_text *html, wc_strings *lines) {
  for (size_t i = 0; i < lines->count; i++) {
    wc_text_printf(html, i ? "\n" : "<pre>");
    wc_markup(html, "%s", lines->items[i]);
  }
  if (lines->count)
    wc_markup(html, "</pre>\n\n");
  wc_strings_free(lines);
}
