#include "subject/symbols.h"

#include "base/files.h"
#include "base/lexer.h"
#include "base/process.h"
#include "subject/paths.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NM_SECONDS = 60, SOURCE_BYTES = 64 << 20 };

static bool has_prefix(const char *name) { return strncmp(name, "wck_", 4) == 0; }

static void add_distinct(wc_strings *list, const char *name) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], name) == 0)
      return;
  wc_strings_add(list, name);
}

static bool check_library(const char *library, wc_error *error) {
  const int fd = open(library, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (fd < 0)
    return wc_refuse(error, "cannot read %s: %s", library, strerror(errno));
  Elf64_Ehdr header;
  const bool shared = wc_read_all(fd, &header, sizeof header) &&
                      memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_DYN;
  close(fd);
  return shared ||
         wc_refuse(error, "%s is not a shared library: link it with -shared, or pass the .cu file",
                   library);
}

static bool list_symbols(const char *library, bool demangle, wc_text *out, wc_error *error) {
  char *path = wc_absolute_path(library);
  char *argv[] = {"nm",
                  "--dynamic",
                  "--defined-only",
                  "--no-sort",
                  "--format=bsd",
                  demangle ? "--demangle" : "--no-demangle",
                  path,
                  NULL};
  wc_text complaint = {0};
  const wc_process_result result = wc_run_program(argv, NM_SECONDS, out, &complaint);
  if (result.end == WC_PROCESS_MISSING)
    wc_error_set(error, "nm is missing: install the package binutils");
  else if (!wc_process_ok(result))
    wc_error_set(error, "cannot read the symbols of %s: %.*s", library,
                 (int)strcspn(wc_text_str(&complaint), "\n"), wc_text_str(&complaint));
  wc_text_free(&complaint);
  free(path);
  return wc_process_ok(result);
}

/* Cuts the next "ADDRESS KIND NAME[@VERSION]" off nm's output. Returns the name, or NULL. */
static const char *next_symbol(char **rest) {
  char *line = strsep(rest, "\n");
  if (!line || !strsep(&line, " ") || !strsep(&line, " "))
    return NULL;
  return strsep(&line, "@");
}

/* Whether the function or variable itself has the prefix, not its scope, type or arguments. */
static bool own_name_has_prefix(const char *demangled) {
  const char *own = demangled, *scope = "";
  int depth = 0;
  bool after_arguments = false;
  for (const char *at = demangled; *at; at++) {
    depth += (strchr("<([", *at) != NULL) - (strchr(">)]", *at) != NULL);
    after_arguments |= depth == 0 && *at == ')';
    if (depth == 0 && at[0] == ':' && at[1] == ':') {
      scope = own;
      own = at + 2;
    } else if (depth == 0 && *at == ' ' && !after_arguments) { /* past a template's return type */
      scope = "";
      own = at + 1;
    }
  }
  const size_t length = strcspn(own, "<([");
  const bool constructor = strcspn(scope, "<:") == length && strncmp(scope, own, length) == 0;
  return has_prefix(own) && !constructor;
}

bool wc_exported_names(const char *library, wc_strings *names, wc_strings *mangled,
                       wc_error *error) {
  wc_text raw = {0}, readable = {0};
  const bool listed = check_library(library, error) && list_symbols(library, false, &raw, error) &&
                      list_symbols(library, true, &readable, error);
  char *raw_rest = raw.data, *readable_rest = readable.data;
  for (const char *name, *text;
       listed && (name = next_symbol(&raw_rest)) && (text = next_symbol(&readable_rest));) {
    /* _ZT and _ZG are the compiler's own tables and guards. */
    const bool users = strncmp(name, "_Z", 2) == 0 && name[2] != 'T' && name[2] != 'G';
    if (has_prefix(name))
      add_distinct(names, name);
    else if (users && own_name_has_prefix(text))
      add_distinct(mangled, text);
  }
  wc_text_free(&raw);
  wc_text_free(&readable);
  return listed;
}

/* A name that a macro pastes more onto is not a whole name. */
static void add_spelled_names(wc_lexer lexer, wc_strings *names) {
  for (wc_lexeme lexeme; (lexeme = wc_lex(&lexer)).kind != WC_LEXEME_END;)
    if (lexeme.kind == WC_LEXEME_DIRECTIVE)
      add_spelled_names(wc_lexer_of_directive(lexeme), names);
    else if (has_prefix(lexeme.text) &&
             strncmp(lexer.next + strspn(lexer.next, " \t"), "##", 2) != 0) {
      char *name = wc_format("%.*s", (int)lexeme.length, lexeme.text);
      add_distinct(names, name);
      free(name);
    }
}

void wc_names_in_text(const char *code, wc_strings *names) {
  add_spelled_names(wc_lexer_of(code, strlen(code)), names);
}

void wc_guess_names(const char *source, wc_strings *names) {
  wc_text text = {0};
  wc_error ignored; /* an unreadable file has no names */
  wc_read_file(source, SOURCE_BYTES, &text, &ignored);
  wc_names_in_text(wc_text_str(&text), names);
  wc_text_free(&text);
}
