/* The user's compiler flags: split into words, then sorted by who needs them. */
#include "base/memory.h"
#include "subject/build_job.h"
#include "subject/nvcc_flags.h"
#include "subject/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads one word as a POSIX shell would quote it. Returns its end, or NULL if it is unfinished. */
static const char *read_word(const char *at, wc_text *word) {
  char quote = '\0';
  for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
    if (*at == quote)
      quote = '\0';
    else if (!quote && (*at == '\'' || *at == '"'))
      quote = *at;
    else {
      if (*at == '\\' && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))) && !*++at)
        return NULL;
      wc_text_add(word, at, 1);
    }
  }
  return quote ? NULL : at;
}

bool wc_split_words(const char *text, wc_strings *words, wc_error *error) {
  for (const char *at = text; *(at += strspn(at, " \t\n\v\f\r"));) {
    wc_text word = {0};
    at = read_word(at, &word);
    if (at)
      wc_strings_add(words, wc_text_str(&word));
    wc_text_free(&word);
    if (!at)
      return wc_refuse(error, "a quote is not closed, or a backslash comes last, in: %s", text);
  }
  return true;
}

static void add_shared(wc_build_job *job, const char *option, const char *value) {
  if (strcmp(option, "-std") == 0) {
    free(job->standard);
    job->standard = wc_format("-std=%s", value);
    return;
  }
  char *folder = strcmp(option, "-I") == 0 ? wc_absolute_path(value) : NULL;
  char *flag = wc_format("%s%s", option, folder ? folder : value);
  wc_strings_add(&job->preprocessor, flag);
  free(flag);
  free(folder);
}

/* nvcc reads "-DA=1,B=2" and "-Ia,b" as lists. A folder or a macro that plainly holds a comma stays
 * whole. */
static bool is_list(const wc_nvcc_flag *flag) {
  if (strcmp(flag->name, "-I") == 0)
    return strchr(flag->value, ',') && access(flag->value, F_OK) != 0;
  return !strpbrk(flag->value, "([{<\"'\\ ") && !wc_matches_any("*,[![:alpha:]_]*|*,", flag->value);
}

static bool sort_words(wc_build_job *job, const wc_strings *words, bool has_lists) {
  WC_EACH_FLAG (flag, words) {
    if (!wc_matches_any("-I|-D|-U|-std", flag.name)) {
      wc_copy_flag(words, &flag, &job->nvcc_flags);
      continue;
    }
    if (!*flag.value)
      return wc_refuse(job->error, "the compiler flag %s needs a value", words->items[flag.first]);
    char *copy = wc_strdup(flag.value), *rest = copy;
    const char *separators = has_lists && is_list(&flag) ? "," : "";
    for (const char *item; (item = strsep(&rest, separators));)
      add_shared(job, flag.name, item);
    free(copy);
  }
  return true;
}

bool wc_build_job_sort_flags(wc_build_job *job, const wc_build_options *options) {
  return sort_words(job, &options->preprocessor, false) &&
         sort_words(job, &options->nvcc_flags, true);
}
