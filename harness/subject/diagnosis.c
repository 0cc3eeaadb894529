#include "subject/diagnosis.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/cache.h"
#include "subject/ptx_line.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

char *wc_regex_group(const char *text, const char *pattern, size_t group) {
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
char *wc_first_error(const char *output) {
  char *line =
      wc_regex_group(output,
                     "^[^ \n].*(undefined reference to|undefined symbol|multiple definition of|"
                     "cannot find -l|[ :][Ee]rror( #[-0-9D]+)? *:| fatal *:).*$",
                     0);
  return line ? line : wc_format("%.*s", (int)strcspn(output, "\n"), output);
}

/* What the source is if it is no text that a compiler reads, or NULL. */
static const char *wrong_encoding(const char *path) {
  wc_text text = {0};
  wc_error ignored; /* the compiler's words serve for an unreadable file */
  const char *what = NULL;
  if (wc_read_file(path, WC_BUILD_FILE_BYTES, &text, &ignored) &&
      strlen(wc_text_str(&text)) < text.length)
    what = strncmp(text.data, "\xff\xfe", 2) == 0 || strncmp(text.data, "\xfe\xff", 2) == 0
               ? "it is UTF-16; save it as UTF-8"
               : "it has NUL bytes, so it is binary or not saved as UTF-8";
  wc_text_free(&text);
  return what;
}

wc_build_status wc_blame_source(const wc_build_job *job, const char *line, const char *output) {
  const char *encoding = wrong_encoding(job->source);
  if (encoding)
    wc_error_set(job->error, "%s does not compile: %s", job->name, encoding);
  else
    wc_error_set(job->error, "%s does not compile: %s\n%s", job->name, line, output);
  return WC_BUILD_FAILED;
}

/* ptxas names a line of a temporary file. This puts the line of the source in its place. */
static char *with_source_line(char *line) {
  static const char pattern[] = "^ptxas (.*[.]ptx), line ([0-9]+); (.*)$";
  char *path = wc_regex_group(line, pattern, 1);
  if (!path)
    return line;
  char *number = wc_regex_group(line, pattern, 2), *words = wc_regex_group(line, pattern, 3);
  wc_text ptx = {0};
  wc_error ignored; /* ptxas's own line then stays */
  char *place = wc_read_file(path, WC_BUILD_FILE_BYTES, &ptx, &ignored)
                    ? wc_source_of_ptx_line(wc_text_str(&ptx), strtoul(number, NULL, 10))
                    : NULL;
  if (place) {
    free(line);
    line = wc_format("%s: ptxas %s", place, words);
  }
  free(place);
  wc_text_free(&ptx);
  free(words);
  free(number);
  free(path);
  return line;
}

wc_build_status wc_diagnose_nvcc(wc_build_job *job) {
  const char *output = wc_text_str(&job->output);
  char *line = with_source_line(wc_first_error(output));
  char *device =
      wc_format("Unsupported gpu architecture '(compute|sm)_%d'", (int)job->architecture);
  char *too_new = wc_regex_group(line, device, 0);
  char *host = wc_regex_group(line, "unsupported (GNU|clang) version|host compiler properties", 0);
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (too_new || host)
    wc_error_set(job->error, "this nvcc cannot work with this machine's %s: %s",
                 host ? "C++ compiler" : "GPU", line);
  else
    status = wc_blame_source(job, line, output);
  free(host);
  free(too_new);
  free(device);
  free(line);
  return status;
}
