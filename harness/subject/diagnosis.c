#include "subject/diagnosis.h"

#include "base/memory.h"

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

wc_build_status wc_blame_source(const wc_build_job *job, const char *line, const char *output) {
  wc_error_set(job->error, "%s does not compile: %s\n%s", job->name, line, output);
  return WC_BUILD_FAILED;
}

wc_build_status wc_diagnose_nvcc(wc_build_job *job) {
  const char *output = wc_text_str(&job->output);
  char *line = wc_first_error(output);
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
