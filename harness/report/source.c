#include "report/source.h"

#include "base/files.h"
#include "base/json.h"
#include "subject/load.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum { LARGEST_SOURCE = 16 << 20, LINES_AROUND = 2, LONGEST_LINE = 200 };

const char *wc_path_below(const char *path, const char *folder) {
  const size_t length = folder ? strlen(folder) : 0;
  const bool below = length && strncmp(path, folder, length) == 0 && path[length] == '/';
  return below ? path + length + 1 : path;
}

char *wc_path_argument(const char *folder, const char *name) {
  const bool slash = *folder && *name && folder[strlen(folder) - 1] != '/';
  return wc_format("%s%s%s%s", *(*folder ? folder : name) == '-' ? "./" : "", folder,
                   slash ? "/" : "", name);
}

/* Leaves `text` empty if it cannot: the report is whole without it. */
static void read_source(const char *path, wc_text *text) {
  struct stat status;
  wc_error ignored;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SOURCE &&
      !wc_read_file(path, LARGEST_SOURCE, text, &ignored))
    wc_text_free(text);
}

static json_t *line_json(const char *line) {
  wc_text shown = {0};
  for (; !strchr("\r\n", *line) && shown.length < LONGEST_LINE; line++)
    wc_text_add(&shown, *line == '\t' ? "    " : line, *line == '\t' ? 4 : 1);
  json_t *value = wc_json_text(wc_text_str(&shown));
  wc_text_free(&shown);
  return value;
}

void wc_add_source(json_t *sources, const char *file, uint32_t line, const char *what) {
  const uint32_t first = line > LINES_AROUND ? line - LINES_AROUND : 1;
  json_t *lines = json_array();
  wc_text text = {0};
  read_source(file, &text);
  const char *at = wc_text_str(&text);
  for (uint32_t number = 1; *at && number <= line + LINES_AROUND; number++) {
    if (number >= first)
      json_array_append_new(lines, line_json(at));
    at += strcspn(at, "\n");
    at += *at == '\n';
  }
  wc_text_free(&text);
  json_array_append_new(sources, json_pack("{so so so so so}", "file", wc_json_text(file), "line",
                                           wc_json_count(line), "what", wc_json_text(what),
                                           "first_line", wc_json_count(first), "lines", lines));
}

void wc_add_entry_source(json_t *sources, const wc_entry *entry) {
  const char *suffix = strrchr(entry->subject, '.');
  if (!suffix || strcmp(suffix, ".cu") != 0)
    return;
  wc_text text = {0};
  read_source(entry->subject, &text);
  char *symbol = wc_entry_symbol(entry, 0);
  const size_t length = strlen(symbol);
  const char *start = wc_text_str(&text), *found = strstr(start, symbol);
  while (found && found[length + strspn(found + length, " \t\r\n")] != '(')
    found = strstr(found + length, symbol);
  uint32_t line = 1;
  for (; found && start < found; start++)
    line += *start == '\n';
  if (found)
    wc_add_source(sources, entry->subject, line, "the entry point");
  free(symbol);
  wc_text_free(&text);
}

json_t *wc_source_digest(const char *path) {
  wc_text text = {0};
  if (strcmp(path, WC_BUILTIN) != 0)
    read_source(path, &text);
  json_t *digest =
      text.length ? json_sprintf("%016" PRIx64, XXH3_64bits(text.data, text.length)) : json_null();
  wc_text_free(&text);
  return digest;
}
