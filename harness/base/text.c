#include "base/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void wc_text_add(wc_text *text, const void *bytes, size_t length) {
  if (!text->data || text->length + length >= text->room) {
    text->room = 2 * (text->length + length) + 64;
    text->data = wc_resize(text->data, text->room, 1);
  }
  if (length)
    memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

static char *format_list(const char *format, va_list args) {
  char *result = NULL;
  if (vasprintf(&result, format, args) < 0)
    wc_die("out of host memory");
  return result;
}

void wc_text_printf(wc_text *text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *piece = format_list(format, args);
  va_end(args);
  wc_text_add(text, piece, strlen(piece));
  free(piece);
}

void wc_text_add_quoted(wc_text *text, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                              "0123456789_-+=.,/:@%";
  if (*word && !word[strspn(word, plain)]) {
    wc_text_add(text, word, strlen(word));
    return;
  }
  wc_text_add(text, "'", 1);
  for (; *word; word++) {
    if (*word == '\'')
      wc_text_add(text, "'\\''", 4);
    else
      wc_text_add(text, word, 1);
  }
  wc_text_add(text, "'", 1);
}

const char *wc_text_str(const wc_text *text) { return text->data ? text->data : ""; }

void wc_text_free(wc_text *text) {
  free(text->data);
  *text = (wc_text){0};
}

bool wc_ends_with(const char *text, const char *end) {
  const size_t length = strlen(text), tail = strlen(end);
  return length >= tail && strcmp(text + length - tail, end) == 0;
}

char *wc_format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *result = format_list(format, args);
  va_end(args);
  return result;
}

void wc_strings_add(wc_strings *list, const char *item) {
  list->items = wc_resize(list->items, list->count + 2, sizeof(char *));
  list->items[list->count++] = wc_strdup(item);
  list->items[list->count] = NULL;
}

void wc_strings_add_all(wc_strings *list, const wc_strings *more) {
  for (size_t i = 0; i < more->count; i++)
    wc_strings_add(list, more->items[i]);
}

void wc_strings_free(wc_strings *list) {
  for (size_t i = 0; i < list->count; i++)
    free(list->items[i]);
  free(list->items);
  *list = (wc_strings){0};
}
