#include "tools/mutate/sources.h"

#include "base/files.h"
#include "base/lexer.h"
#include "base/line_marker.h"
#include "base/memory.h"
#include "subject/lines.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 16 << 20 };

static char *shown_path(const char *path) {
  char *here = getcwd(NULL, 0);
  const size_t length = here ? strlen(here) : 0;
  const bool below = here && strncmp(path, here, length) == 0 && path[length] == '/';
  free(here);
  return wc_strdup(below ? path + length + 1 : path);
}

/* Takes over `path`. */
static wc_source *find_or_read(wc_sources *sources, char *path, wc_error *error) {
  for (size_t i = 0; i < sources->count; i++)
    if (strcmp(sources->items[i].path, path) == 0)
      return free(path), &sources->items[i];
  sources->items = wc_resize(sources->items, sources->count + 1, sizeof(wc_source));
  wc_source *source = &sources->items[sources->count++];
  *source = (wc_source){.path = path, .shown = shown_path(path), .line_count = 1};
  if (!wc_read_file(path, LARGEST_SOURCE, &source->text, error))
    return NULL;
  for (size_t i = 0; i < source->text.length; i++)
    source->line_count += source->text.data[i] == '\n';
  source->compiled = wc_zalloc(source->line_count + 1, sizeof(bool));
  return source;
}

static bool mark_lines(wc_sources *sources, size_t subject, const char *text, wc_error *error) {
  wc_source *source = NULL;
  wc_strings foreign = {0};
  char *headers = wc_library_path("emu-include/");
  uint32_t line = 0;
  bool ok = true;
  for (const char *end; ok && *text; text = *end ? end + 1 : end) {
    end = strchrnul(text, '\n');
    wc_line_marker mark;
    if (!wc_read_line_marker(text, end, &mark)) {
      if (source && line <= source->line_count && text + strspn(text, " \t") < end)
        source->compiled[line] = true;
      line++;
      continue;
    }
    /* The flag 3 also comes in the user's own lines, around a macro of the system's. */
    const char *file = wc_text_str(&mark.file);
    bool own = file[0] == '/' && file[mark.file.length - 1] != '/' &&
               strncmp(file, headers, strlen(headers)) != 0 && !wc_is_toolkits_file(file);
    for (size_t i = foreign.count; own && i-- > 0;)
      own = strcmp(foreign.items[i], file) != 0;
    if (own && mark.enters && mark.system) {
      wc_strings_add(&foreign, file);
      own = false;
    }
    char *path = own ? realpath(file, NULL) : NULL;
    source = path ? find_or_read(sources, path, error) : NULL;
    ok = source || !path;
    if (source && !source->spellings[subject])
      source->spellings[subject] = wc_strdup(file);
    line = mark.line;
    wc_text_free(&mark.file);
  }
  wc_strings_free(&foreign);
  free(headers);
  return ok;
}

wc_build_status wc_sources_add(wc_sources *sources, size_t subject, const char *path,
                               const wc_build_options *options, wc_error *error) {
  wc_text text = {0};
  wc_build_status status = wc_preprocess(path, options, &text, error);
  if (status == WC_BUILD_OK && !mark_lines(sources, subject, wc_text_str(&text), error))
    status = WC_BUILD_FAILED;
  wc_text_free(&text);
  return status;
}

void wc_sources_free(wc_sources *sources) {
  for (size_t i = 0; i < sources->count; i++) {
    wc_source *source = &sources->items[i];
    for (size_t s = 0; s < WC_MAX_MUTATED_SUBJECTS; s++)
      free(source->spellings[s]);
    free(source->path);
    free(source->shown);
    free(source->compiled);
    wc_text_free(&source->text);
  }
  free(sources->items);
}

static void blank(char *from, const char *to) {
  for (; from < to; from++)
    *from = *from == '\n' ? '\n' : ' ';
}

static bool any_compiled(const wc_source *source, uint32_t first, uint32_t end) {
  while (first < end && !source->compiled[first])
    first++;
  return first < end;
}

/* The lines between two directives are compiled all or none, so one that left output speaks for
 * all. Single lines would mislead: a macro's call comes out on its first line, with all its
 * arguments. */
char *wc_source_code(const wc_source *source) {
  char *code = wc_strdup(wc_text_str(&source->text));
  wc_lexer lexer = wc_lexer_of(code, strlen(code));
  size_t stretch = 0;
  for (uint32_t first_line = 1;;) {
    const wc_lexeme lexeme = wc_lex(&lexer);
    const bool at_end = lexeme.kind == WC_LEXEME_END;
    if (!at_end && lexeme.kind != WC_LEXEME_DIRECTIVE)
      continue;
    const bool compiled = any_compiled(source, first_line, lexeme.line + at_end);
    blank(code + (compiled ? (size_t)(lexeme.text - code) : stretch), lexer.next);
    if (at_end)
      return code;
    stretch = (size_t)(lexer.next - code);
    first_line = lexer.line + 1;
  }
}
