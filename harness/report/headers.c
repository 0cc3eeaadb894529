/* The directives are read without a preprocessor, so the result is the same for every compiler and
 * backend. A header under a false #if counts too; one that a macro names is not seen. */
#include "report/headers.h"

#include "base/files.h"
#include "subject/cache.h"
#include "subject/user_pairs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 16 << 20, MOST_FILES = 8192 };

typedef struct {
  wc_strings folders;
  wc_strings files; /* their real paths, each once, in the order in which they were met */
} search;

/* Returns whether the file exists. */
static bool add_file(search *s, const char *folder, const char *name) {
  char *path = *name == '/' ? wc_format("%s", name) : wc_format("%s/%s", folder, name);
  char *real = realpath(path, NULL);
  struct stat status;
  const bool exists = real && stat(real, &status) == 0 && S_ISREG(status.st_mode);
  bool is_new = exists && s->files.count < MOST_FILES;
  for (size_t i = 0; is_new && i < s->files.count; i++)
    is_new = strcmp(s->files.items[i], real) != 0;
  if (is_new)
    wc_strings_add(&s->files, real);
  free(real);
  free(path);
  return exists;
}

/* `beside` is the folder to look in first, or NULL. */
static void add_header(search *s, const char *beside, const char *name) {
  bool found = beside && add_file(s, beside, name);
  for (size_t i = 0; !found && i < s->folders.count; i++)
    found = add_file(s, s->folders.items[i], name);
}

static const char *past_blanks(const char *at) { return at + strspn(at, " \t"); }

static void add_includes(search *s, const char *path, const char *text) {
  char *beside = wc_format("%.*s", (int)(strrchr(path, '/') - path), path);
  for (const char *at = text; (at = strchr(at, '#'));) {
    at = past_blanks(at + 1);
    if (strncmp(at, "include", strlen("include")) != 0)
      continue;
    at = past_blanks(at + strlen("include"));
    if (*at != '"' && *at != '<')
      continue;
    char *name = wc_format("%.*s", (int)strcspn(at + 1, "\">\n"), at + 1);
    add_header(s, *at == '"' ? beside : NULL, name);
    free(name);
  }
  free(beside);
}

/* Appends the values of a flag, given as "-Ia", "-I a", "-I=a" or "-I a,b". */
static void add_values(const wc_strings *flags, const char *flag, wc_strings *values) {
  for (size_t i = 0; i < flags->count; i++) {
    if (strncmp(flags->items[i], flag, strlen(flag)) != 0)
      continue;
    const char *rest = flags->items[i] + strlen(flag);
    if (!*rest && i + 1 < flags->count)
      rest = flags->items[++i];
    for (rest += *rest == '='; *rest; rest += *rest == ',') {
      char *value = wc_format("%.*s", (int)strcspn(rest, ","), rest);
      wc_strings_add(values, value);
      rest += strlen(value);
      free(value);
    }
  }
}

static void add_flags(search *s, const wc_build_options *build) {
  static const char *const folder_flags[] = {"-I", "--include-path", "-isystem",
                                             "--system-include"};
  add_values(&build->preprocessor, "-I", &s->folders);
  for (size_t i = 0; i < WC_COUNT(folder_flags); i++)
    add_values(&build->nvcc_flags, folder_flags[i], &s->folders);
  wc_strings forced = {0};
  add_values(&build->nvcc_flags, "-include", &forced);
  add_values(&build->nvcc_flags, "--pre-include", &forced);
  for (size_t i = 0; i < forced.count; i++)
    add_header(s, ".", forced.items[i]);
  wc_strings_free(&forced);
}

uint64_t wc_headers_digest(const wc_entries *entries, const wc_build_options *build) {
  search s = {0};
  for (size_t i = 0; i < entries->count; i++)
    if (wc_ends_with(entries->items[i].subject, ".cu"))
      add_file(&s, ".", entries->items[i].subject);
  for (size_t i = 0; wc_pair_file_at(i); i++)
    add_file(&s, ".", wc_pair_file_at(i)->source);
  const size_t sources = s.files.count;
  add_flags(&s, build);
  wc_cache_key key = {0};
  for (size_t i = 0; i < s.files.count; i++) {
    wc_text text = {0};
    wc_error ignored; /* the compiler has reported it, if it matters */
    wc_read_file(s.files.items[i], LARGEST_FILE, &text, &ignored);
    if (i >= sources)
      wc_key_add(&key, text.data, text.length);
    add_includes(&s, s.files.items[i], wc_text_str(&text));
    wc_text_free(&text);
  }
  wc_strings_free(&s.folders);
  wc_strings_free(&s.files);
  return key.low;
}
