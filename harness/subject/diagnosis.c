/* Only the first error is read: the later ones often follow from it. */
#include "subject/diagnosis.h"

#include "base/memory.h"
#include "subject/toolkit.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* A copy of the first match's numbered group, or NULL. ^ and $ match at every line. */
static char *capture(const char *text, const char *pattern, size_t group) {
  regex_t compiled;
  regmatch_t groups[4];
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE) != 0)
    wc_die("cannot compile the pattern %s", pattern);
  const bool found = regexec(&compiled, text, WC_COUNT(groups), groups, 0) == 0;
  regfree(&compiled);
  if (!found || groups[group].rm_so < 0)
    return NULL;
  return wc_format("%.*s", (int)(groups[group].rm_eo - groups[group].rm_so),
                   text + groups[group].rm_so);
}

/* Quoted source lines are indented; they are no error, whatever they say. */
static char *first_error(const char *output) {
  char *line = capture(output,
                       "^[^ \n].*(undefined reference to|undefined symbol|multiple definition of|"
                       "cannot find -l|[ :][Ee]rror( #[-0-9D]+)? *:| fatal *:).*$",
                       0);
  return line ? line : wc_format("%.*s", (int)strcspn(output, "\n"), output);
}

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
    char *name = capture(line, way->pattern, way->name);
    if (!name)
      continue;
    char *scope = way->scope ? capture(line, way->pattern, way->scope) : NULL;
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
  char *name = capture(line, "call (to|of overloaded) '([A-Za-z0-9_]+)", 2);
  char *type = capture(output, "[ ('_](half|bfloat16|float[24])", 0);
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
    char *header = capture(line, patterns[i], 1);
    if (header && wc_is_toolkit_header(header))
      return header;
    free(header);
  }
  return NULL;
}

static wc_build_status blame_source(const wc_build_job *job, const char *line, const char *output) {
  wc_error_set(job->error, "%s does not compile: %s\n%s", job->name, line, output);
  return WC_BUILD_FAILED;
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
  char *line = first_error(output), *header = missing_header(line), *name = missing_name(line);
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
    status = blame_source(job, line, output);
  free(name);
  free(header);
  free(line);
  free(output);
  return status;
}

wc_build_status wc_diagnose_nvcc(wc_build_job *job) {
  const char *output = wc_text_str(&job->output);
  char *line = first_error(output);
  char *device =
      wc_format("Unsupported gpu architecture '(compute|sm)_%d'", (int)job->architecture);
  char *too_new = capture(line, device, 0);
  char *host = capture(line, "unsupported (GNU|clang) version|host compiler properties", 0);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (too_new || host)
    wc_error_set(job->error, "this nvcc cannot work with this machine's %s: %s",
                 host ? "C++ compiler" : "GPU", line);
  else
    status = blame_source(job, line, output);
  free(host);
  free(too_new);
  free(device);
  free(line);
  return status;
}
