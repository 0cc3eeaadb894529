/* The user's compiler flags: split into words, then sorted by who needs them. */
#include "subject/build_job.h"
#include "subject/paths.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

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

typedef struct {
  const char *brief, *full;
} option_names;

static const option_names shared_options[] = {{"-I", "--include-path"},
                                              {"-D", "--define-macro"},
                                              {"-U", "--undefine-macro"},
                                              {"-std", "--std"}};

/* What follows the option's name in `word`: its value, "" if that is the next word, or NULL if
 * `word` is another option. */
static const char *attached_value(const char *word, const char *name) {
  const size_t length = strlen(name);
  if (strncmp(word, name, length) != 0)
    return NULL;
  if (word[length] == '=')
    return word + length + 1;
  return length == 2 || !word[length] ? word + length : NULL;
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

bool wc_flag_forwards_next(const char *flag) {
  return (strncmp(flag, "-X", 2) == 0 && !strchr(flag, '=')) ||
         fnmatch("--*-options", flag, 0) == 0;
}

static bool sort_words(wc_build_job *job, const wc_strings *words) {
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i], *value = NULL, *option = NULL;
    for (size_t k = 0; !value && k < WC_COUNT(shared_options); k++) {
      option = shared_options[k].brief;
      value = attached_value(word, option);
      value = value ? value : attached_value(word, shared_options[k].full);
    }
    if (!value) {
      wc_strings_add(&job->nvcc_flags, word);
      if (wc_flag_forwards_next(word) && i + 1 < words->count)
        wc_strings_add(&job->nvcc_flags, words->items[++i]);
      continue;
    }
    if (!*value && i + 1 < words->count)
      value = words->items[++i];
    if (!*value)
      return wc_refuse(job->error, "the compiler flag %s needs a value", word);
    add_shared(job, option, value);
  }
  return true;
}

bool wc_build_job_sort_flags(wc_build_job *job, const wc_build_options *options) {
  return sort_words(job, &options->preprocessor) && sort_words(job, &options->nvcc_flags);
}
