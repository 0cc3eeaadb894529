#include "subject/suppressions.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/suggest.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LARGEST_FILE = 1 << 20, LONGEST_NUMBER = 9 };

typedef struct {
  wc_fault_kind kind;
  uint32_t line;
  size_t glob_length; /* the glob follows */
} stored_suppression;

/* Cuts the first word off the text. */
static char *take_word(char **rest) {
  char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);
  *rest = end + strspn(end, BLANKS);
  *end = '\0';
  return word;
}

/* Cuts off the first line, which may end in LF, CR LF or CR. */
static char *take_line(char **rest) {
  const bool has_both = strncmp(*rest + strcspn(*rest, "\r\n"), "\r\n", 2) == 0;
  char *line = strsep(rest, "\r\n");
  if (has_both)
    ++*rest;
  return line;
}

static bool read_kind(const char *word, wc_fault_kind *kind, wc_error *error) {
  wc_suggestion suggestion = {.typed = word};
  for (*kind = 0; *kind < WC_FAULT_KIND_COUNT; (*kind)++) {
    if (strcmp(word, wc_fault_name(*kind)) == 0)
      return *kind != WC_FAULT_WRONG_RESULT || wc_refuse(error, "%s cannot be suppressed", word);
    wc_suggest(&suggestion, wc_fault_name(*kind));
  }
  return wc_refuse(error, "\"%s\" is no kind of finding%s", word, suggestion.text);
}

static bool read_place(const char *place, wc_suppression *item, wc_error *error) {
  item->place = wc_strdup(place);
  item->glob = wc_strdup(place + (strncmp(place, "./", 2) == 0 ? 2 : 0));
  char *number = strrchr(item->glob, ':');
  if (!number)
    return true;
  *number++ = '\0';
  if (strlen(number) <= LONGEST_NUMBER && !number[strspn(number, "0123456789")])
    item->line = (uint32_t)strtoul(number, NULL, 10);
  return (item->line && *item->glob) ||
         wc_refuse(error, "the place %s is neither FILE nor FILE:LINE", place);
}

static bool read_line(char *rest, wc_suppression *item, wc_error *error) {
  const char *kind = take_word(&rest), *place = take_word(&rest);
  size_t length = strlen(rest);
  while (length && strchr(BLANKS, rest[length - 1]))
    length--;
  item->reason = wc_format("%.*s", (int)length, rest);
  return read_kind(kind, &item->kind, error) && read_place(place, item, error) &&
         (length || wc_refuse(error, "the reason is missing: a line is KIND PLACE REASON"));
}

static bool load_file(wc_suppressions *all, const char *path, wc_error *error) {
  wc_text text = {0};
  bool ok =
      wc_read_file(path, LARGEST_FILE, &text, error) &&
      (strlen(wc_text_str(&text)) == text.length || wc_refuse(error, "%s is not UTF-8 text", path));
  char *rest = text.data;
  if (rest && strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
    rest += strlen(BYTE_ORDER_MARK);
  for (size_t number = 1; ok && rest; number++) {
    char *line = take_line(&rest);
    line += strspn(line, BLANKS);
    if (!*line || *line == '#')
      continue;
    all->items = wc_resize(all->items, all->count + 1, sizeof *all->items);
    wc_suppression *item = &all->items[all->count++];
    *item = (wc_suppression){.origin = wc_format("%s:%zu", path, number)};
    ok = read_line(line, item, error) || wc_refuse(error, "%s: %s", item->origin, error->text);
  }
  wc_text_free(&text);
  return ok;
}

bool wc_suppressions_load(wc_suppressions *all, const wc_strings *paths, wc_error *error) {
  for (size_t i = 0; i < paths->count; i++)
    if (!load_file(all, paths->items[i], error))
      return false;
  if (all->count)
    all->counts = wc_share(all->count, sizeof *all->counts);
  return true;
}

void wc_suppressions_free(wc_suppressions *all) {
  for (size_t i = 0; i < all->count; i++) {
    free(all->items[i].origin);
    free(all->items[i].place);
    free(all->items[i].reason);
    free(all->items[i].glob);
  }
  if (all->counts)
    munmap((void *)all->counts, all->count * sizeof *all->counts);
  free(all->items);
  *all = (wc_suppressions){0};
}

bool wc_suppressions_send(int file, const wc_suppressions *all) {
  const size_t count = all ? all->count : 0;
  bool sent = wc_write_all(file, &count, sizeof count);
  for (size_t i = 0; sent && i < count; i++) {
    const wc_suppression *item = &all->items[i];
    const stored_suppression stored = {item->kind, item->line, strlen(item->glob)};
    sent = wc_write_all(file, &stored, sizeof stored) &&
           wc_write_all(file, item->glob, stored.glob_length);
  }
  return sent;
}

bool wc_suppressions_receive(int file, wc_suppressions *all) {
  if (!wc_read_all(file, &all->count, sizeof all->count))
    return false;
  all->items = wc_zalloc(all->count, sizeof *all->items);
  all->counts = all->count ? wc_share(all->count, sizeof *all->counts) : NULL;
  for (wc_suppression *item = all->items; item < all->items + all->count; item++) {
    stored_suppression stored;
    if (!wc_read_all(file, &stored, sizeof stored))
      return false;
    *item = (wc_suppression){
        .kind = stored.kind, .glob = wc_zalloc(stored.glob_length + 1, 1), .line = stored.line};
    if (!wc_read_all(file, item->glob, stored.glob_length))
      return false;
  }
  return true;
}

bool wc_may_suppress(const wc_suppressions *all, wc_fault_kind kind) {
  for (size_t i = 0; all && i < all->count; i++)
    if (all->items[i].kind == kind)
      return true;
  return false;
}

/* The glob may leave out the leading folders. */
static bool matches(const char *glob, const char *path) {
  for (; fnmatch(glob, path, 0) != 0; path++)
    if (!(path = strchr(path, '/')))
      return false;
  return true;
}

wc_counter *wc_suppression_of(const wc_suppressions *all, wc_fault_kind kind, const char *file,
                              uint32_t line) {
  for (size_t i = 0; all && i < all->count; i++) {
    const wc_suppression *item = &all->items[i];
    if (item->kind != kind || (item->line && item->line != line))
      continue;
    char *whole = realpath(file, NULL);
    const bool found = matches(item->glob, file) || (whole && matches(item->glob, whole));
    free(whole);
    if (found)
      return &all->counts[i];
  }
  return NULL;
}
