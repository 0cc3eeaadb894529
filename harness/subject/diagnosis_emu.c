#include "subject/diagnosis_emu.h"

#include "base/memory.h"
#include "subject/diagnosis.h"
#include "subject/nvcc.h"
#include "subject/toolkit.h"

#include <stdlib.h>
#include <string.h>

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

static wc_build_status blame_emulator(const wc_build_job *job, const char *kind,
                                      const char *missing, const char *line) {
  wc_error_set(job->error, "the emulator lacks %s%s, which %s needs; check it on a GPU\n%s", kind,
               missing, job->name, line);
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
  if (header)
    status = blame_emulator(job, "the header ", header, line);
  else if (name && (step == WC_STEP_LINK || !nvcc_lacks_too(job, name)))
    status = blame_emulator(job, kind, name, line);
  else if (strstr(line, "<command-line>: fatal") || strstr(line, "<built-in>:") ||
           strstr(line, "cannot execute") || strstr(line, "cannot find -l"))
    wc_error_set(job->error, "the emulator's files or the C++ compiler are incomplete: %s", line);
  else if (!name && step != WC_STEP_LINK &&
           wc_ask_nvcc(job, step == WC_STEP_PREPROCESS) == WC_BUILD_OK)
    wc_error_set(job->error, "nvcc accepts %s, but the emulator does not: %s\n%s", job->name, line,
                 output);
  else
    status = wc_blame_source(job, line, output);
  free(name);
  free(header);
  free(line);
  free(output);
  return status;
}
