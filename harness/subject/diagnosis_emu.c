#include "subject/diagnosis_emu.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/diagnosis.h"
#include "subject/lines.h"
#include "subject/nvcc.h"
#include "subject/toolkit.h"

#include <stdlib.h>
#include <string.h>

enum { SOURCE_BYTES = 64 << 20 };

typedef struct {
  const char *pattern;
  size_t name, scope; /* the groups that hold them; 0 for no scope */
} wording;

#define QUOTED "'([^']+)'"

/* How gcc and clang say that a name is unknown. */
static const wording unknown_name[] = {
    {QUOTED " is not a member of " QUOTED, 1, 2},
    {QUOTED " in (namespace )?" QUOTED " does not name a", 1, 3},
    {"error: " QUOTED ".* has no member named " QUOTED, 2, 1},
    {"no [a-z]+ named " QUOTED " in (namespace )?" QUOTED, 1, 3},
    {QUOTED " (was not declared|has not been declared|does not name a|is not a namespace)", 1, 0},
    {"(there are no arguments to|undeclared identifier|unknown type name|no template "
     "named) " QUOTED,
     2, 0},
    {"(undefined reference to [`']|undefined symbol: )([^']+)", 2, 0}};

static const char *without_keywords(const char *type) {
  static const char *const keywords[] = {"const ", "class ", "struct ", "enum "};
  for (size_t i = 0; i < WC_COUNT(keywords); i++)
    if (strncmp(type, keywords[i], strlen(keywords[i])) == 0)
      type += strlen(keywords[i]);
  return type;
}

/* The toolkit's name that `line` calls unknown, with its scope, or NULL. */
static char *missing_name(const char *line) {
  for (size_t i = 0; i < WC_COUNT(unknown_name); i++) {
    const wording *way = &unknown_name[i];
    char *name = wc_regex_group(line, way->pattern, way->name);
    if (!name)
      continue;
    char *scope = way->scope ? wc_regex_group(line, way->pattern, way->scope) : NULL;
    char *whole = scope ? wc_format("%s::%s", without_keywords(scope), name) : wc_strdup(name);
    free(scope);
    free(name);
    if (wc_is_toolkit_name(whole))
      return whole;
    free(whole);
    break;
  }
  return NULL;
}

/* The toolkit's function that `line` cannot call, or NULL. The emulator has every overload for the
 * plain types, so only a complaint that mentions one of the others counts. */
static char *missing_overload(const char *line, const char *output) {
  char *name = wc_regex_group(line, "call (to|of overloaded) '([A-Za-z0-9_]+)", 2);
  char *type = wc_regex_group(output, "[ ('_](half|bfloat16|float[24])", 0);
  if (name && (!type || !wc_is_toolkit_name(name))) {
    free(name);
    name = NULL;
  }
  free(type);
  return name;
}

/* The toolkit's header that `line` misses or lies in, or NULL. One that is installed among the
 * system's headers is found, but does not compile without nvcc. */
static char *missing_header(const char *line) {
  static const char *const patterns[] = {"error: (.+): No such file or directory$",
                                         "error: '(.+)' file not found",
                                         "^/.*/include/cccl/([^:]+):", "^/.*/include/([^:]+):"};
  for (size_t i = 0; i < WC_COUNT(patterns); i++) {
    char *header = wc_regex_group(line, patterns[i], 1);
    if (header && wc_is_toolkit_header(header))
      return header;
    free(header);
  }
  return NULL;
}

typedef struct {
  char *place;  /* "file:line", or NULL */
  char *header; /* the toolkit's header that is included there, or NULL */
} users_line;

static char *header_included_at(const char *path, unsigned long number) {
  wc_text text = {0};
  wc_error ignored; /* then the header that the error lies in gets the blame */
  wc_read_file(path, SOURCE_BYTES, &text, &ignored);
  char *rest = text.data, *line = NULL;
  while (number-- && (line = strsep(&rest, "\n")))
    continue;
  char *header = line ? wc_regex_group(line, "^[ \t]*#[ \t]*include[ \t]*[<\"]([^>\"]+)", 1) : NULL;
  wc_text_free(&text);
  if (header && wc_is_toolkit_header(header))
    return header;
  free(header);
  return NULL;
}

/* Of the user's lines that the compiler names up to its first error, the #include of a toolkit's
 * header, or else the one that it names last. */
static users_line find_users_line(const wc_build_job *job, const char *output, const char *error) {
  static const char mention[] = "^(In file included from | +from )?([^ :][^:]*:[0-9]+)[:,]";
  const char *end = strstr(output, error);
  char *text = wc_format("%.*s", end ? (int)((size_t)(end - output) + strlen(error)) : 0, output);
  users_line found = {0};
  for (char *rest = text, *line; !found.header && (line = strsep(&rest, "\n"));) {
    char *path = wc_regex_group(line, mention, 2), *number = path ? strrchr(path, ':') : NULL;
    if (number)
      *number++ = '\0';
    if (number && wc_is_users_file(path)) {
      free(found.place);
      found.place = wc_format("%s:%s", strcmp(path, job->source) == 0 ? job->name : path, number);
      found.header = header_included_at(path, strtoul(number, NULL, 10));
    }
    free(path);
  }
  free(text);
  return found;
}

static wc_build_status blame_emulator(const wc_build_job *job, const char *place, const char *kind,
                                      const char *missing, const char *line) {
  wc_error_set(job->error,
               "%s: the source front end lacks %s%s, which it needs; " WC_TRY_PTX "\n%s",
               place ? place : job->name, kind, missing, line);
  return WC_BUILD_NOT_RUN;
}

/* A name that looks like the toolkit's may be a slip of the user's, which only nvcc can know. */
static bool nvcc_lacks_too(wc_build_job *job, const char *name) {
  if (wc_ask_nvcc(job, false) != WC_BUILD_FAILED)
    return false;
  const char *colon = strrchr(name, ':');
  char *quoted = wc_format("\"%s\"", colon ? colon + 1 : name);
  const bool named = strstr(wc_text_str(&job->output), quoted);
  free(quoted);
  return named;
}

wc_build_status wc_diagnose_emu(wc_build_job *job, wc_emu_step step) {
  char *output = wc_strdup(wc_text_str(&job->output)); /* asking nvcc replaces the job's */
  char *line = wc_first_error(output), *header = missing_header(line), *name = missing_name(line);
  const char *kind = name ? "" : "an overload of ";
  name = name ? name : missing_overload(line, output);
  wc_build_status status = WC_BUILD_NOT_RUN;
  const users_line at = find_users_line(job, output, line);
  if (header || at.header)
    status = blame_emulator(job, at.place, "the header ", at.header ? at.header : header, line);
  else if (name && (step == WC_STEP_LINK || !nvcc_lacks_too(job, name)))
    status = blame_emulator(job, at.place, kind, name, line);
  else if (strstr(line, "<command-line>: fatal") || strstr(line, "<built-in>:") ||
           strstr(line, "cannot execute") || strstr(line, "cannot find -l"))
    wc_error_set(job->error, "the emulator's files or the C++ compiler are incomplete: %s", line);
  else if (!name && step != WC_STEP_LINK &&
           wc_ask_nvcc(job, step == WC_STEP_PREPROCESS) == WC_BUILD_OK)
    wc_error_set(job->error,
                 "nvcc accepts %s, but the source front end does not: %s; try --frontend ptx\n%s",
                 job->name, line, output);
  else
    status = wc_blame_source(job, line, output);
  free(at.place);
  free(at.header);
  free(name);
  free(header);
  free(line);
  free(output);
  return status;
}
