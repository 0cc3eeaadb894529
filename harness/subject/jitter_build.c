#include "subject/jitter_build.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/diagnosis.h"
#include "subject/jitter_ptx.h"

#include <stdlib.h>
#include <string.h>

#define COMMAND_PREFIX "#$ "

typedef struct {
  wc_build_job *job;
  wc_strings environment; /* `env` and the NAME=VALUE that nvcc sets for its steps */
  wc_strings steps;       /* the command lines that depend on PTX */
  wc_strings ptx_paths, ptx_texts;
} recipe;

static bool has_word(const wc_strings *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0)
      return true;
  return false;
}

static bool add_ptx(recipe *r, const wc_strings *words) {
  if (has_word(words, "-olto") || has_word(words, "-lto"))
    return wc_refuse(r->job->error, "link-time optimisation does not go through PTX");
  for (size_t i = 1; i < words->count; i++) {
    if (strcmp(words->items[i - 1], "-o") != 0 || !wc_ends_with(words->items[i], ".ptx"))
      continue;
    wc_text text = {0};
    const bool read = wc_read_file(words->items[i], WC_BUILD_FILE_BYTES, &text, r->job->error);
    wc_strings_add(&r->ptx_paths, words->items[i]);
    wc_strings_add(&r->ptx_texts, wc_text_str(&text));
    wc_text_free(&text);
    return read;
  }
  return true;
}

/* nvcc itself does the steps that start with "--" or "rm". */
static bool is_done_already(const wc_strings *words) {
  const char *tool = words->items[0];
  return strcmp(tool, "--") == 0 || strcmp(tool, "rm") == 0 || wc_ends_with(tool, "cudafe++") ||
         has_word(words, "-E");
}

static bool add_line(recipe *r, const char *line) {
  if (line[strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")] == '=') {
    wc_strings_add(&r->environment, line);
    return true;
  }
  wc_strings words = {0};
  bool ok = wc_split_words(line, &words, r->job->error);
  if (ok && words.count && wc_ends_with(words.items[0], "cicc"))
    ok = add_ptx(r, &words);
  else if (ok && words.count && !is_done_already(&words))
    wc_strings_add(&r->steps, line);
  wc_strings_free(&words);
  return ok;
}

static bool read_recipe(recipe *r, const char *commands) {
  wc_strings_add(&r->environment, "env");
  char *copy = wc_strdup(commands);
  bool ok = true;
  for (char *rest = copy, *line; ok && (line = strsep(&rest, "\n"));)
    if (strncmp(line, COMMAND_PREFIX, strlen(COMMAND_PREFIX)) == 0)
      ok = add_line(r, line + strlen(COMMAND_PREFIX));
  free(copy);
  return ok && (r->ptx_paths.count || wc_refuse(r->job->error, "nvcc made no PTX"));
}

static bool rewrite(const recipe *r, const wc_jitter_options *options) {
  bool ok = true;
  for (size_t i = 0; ok && i < r->ptx_paths.count; i++) {
    wc_text text = {0};
    wc_jitter_ptx(r->ptx_texts.items[i], options, &text);
    ok = wc_write_file(r->ptx_paths.items[i], wc_text_str(&text), text.length, r->job->error);
    wc_text_free(&text);
  }
  return ok;
}

static wc_build_status run_step(const recipe *r, const char *line) {
  wc_strings argv = {0};
  wc_strings_add_all(&argv, &r->environment);
  wc_split_words(line, &argv, r->job->error); /* add_line has split it before */
  const wc_build_status status = wc_build_job_run(r->job, &argv);
  wc_strings_free(&argv);
  if (status == WC_BUILD_FAILED) {
    char *cause = wc_first_error(wc_text_str(&r->job->output));
    wc_error_set(r->job->error, "%s", cause);
    free(cause);
  }
  return status;
}

static wc_build_status build(const recipe *r, const wc_jitter_options *options) {
  wc_build_status status = rewrite(r, options) ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
  for (size_t i = 0; status == WC_BUILD_OK && i < r->steps.count; i++)
    status = run_step(r, r->steps.items[i]);
  return status;
}

bool wc_rebuild_with_jitter(wc_build_job *job, const char *commands, const char *resource_usage) {
  recipe r = {.job = job};
  wc_jitter_options options = {.resource_usage = resource_usage};
  wc_build_status status = read_recipe(&r, commands) ? build(&r, &options) : WC_BUILD_NOT_RUN;
  /* A separately compiled function knows nothing of its callers' limits on registers. If it has
   * outgrown one, the linker refuses it. */
  options.kernels_only = true;
  if (status == WC_BUILD_FAILED)
    status = build(&r, &options);
  wc_strings_free(&r.environment);
  wc_strings_free(&r.steps);
  wc_strings_free(&r.ptx_paths);
  wc_strings_free(&r.ptx_texts);
  return status == WC_BUILD_OK;
}
