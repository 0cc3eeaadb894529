/* Each copy lies at its original's absolute path below the folder, so relative includes hold. */
#include "tools/mutate/copy.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/build_job.h"
#include "subject/cache.h"

#include <stdlib.h>
#include <string.h>

struct wc_copy {
  wc_build_job job;
  const wc_build_options *options;
  char *root;
};

wc_copy *wc_copy_open(const char *path, const wc_build_options *options, wc_error *error) {
  wc_copy *copy = wc_zalloc(1, sizeof *copy);
  copy->options = options;
  if (wc_build_job_open(&copy->job, path, options, error) != WC_BUILD_OK)
    return wc_copy_close(copy), NULL;
  copy->root = wc_format("%s/root", copy->job.folder);
  return copy;
}

void wc_copy_close(wc_copy *copy) {
  if (!copy)
    return;
  wc_build_job_close(&copy->job);
  free(copy->root);
  free(copy);
}

/* Lines and names stay the original's, so that an edit without effect gives the same library. */
static void add_edited(wc_text *out, const wc_source *source, const char *spelling,
                       const wc_mutant *mutant) {
  const char *text = wc_text_str(&source->text);
  const size_t start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  wc_text_printf(out, "#line 1 \"");
  for (const char *c = spelling; *c; c++)
    wc_text_printf(out, strchr("\"\\\n", *c) ? "\\%03o" : "%c", *c);
  wc_text_printf(out, "\"\n");
  if (!mutant) {
    wc_text_add(out, text + start, source->text.length - start);
    return;
  }
  wc_text_add(out, text + start, mutant->offset - start);
  wc_text_printf(out, "%s", mutant->replacement);
  const size_t end = mutant->offset + mutant->length;
  for (size_t i = mutant->offset; i < end; i++)
    wc_text_add(out, "\n", text[i] == '\n');
  wc_text_add(out, text + end, source->text.length - end);
}

/* An include by absolute path would reach the original. */
static void redirect_includes(wc_text *text, const char *root, const char *spelling) {
  char *quoted = wc_format("\"%s\"", spelling);
  for (size_t from = strcspn(text->data, "\n");;) { /* past the #line */
    const char *found = strstr(text->data + from, quoted);
    if (!found)
      break;
    wc_text redirected = {0};
    from = (size_t)(found - text->data) + 1;
    wc_text_printf(&redirected, "%.*s%s%s", (int)from, text->data, root, found + 1);
    wc_text_free(text);
    *text = redirected;
  }
  free(quoted);
}

static bool write_copy(const wc_copy *copy, const wc_sources *sources, size_t index, size_t subject,
                       const wc_mutant *mutant, wc_error *error) {
  const wc_source *source = &sources->items[index];
  wc_text text = {0};
  add_edited(&text, source, source->spellings[subject], mutant->source == index ? mutant : NULL);
  for (size_t i = 0; i < sources->count; i++)
    if (sources->items[i].spellings[subject])
      redirect_includes(&text, copy->root, sources->items[i].spellings[subject]);
  char *path = wc_format("%s%s", copy->root, source->spellings[subject]);
  char *folder = wc_format("%.*s", (int)(strrchr(path, '/') - path), path);
  const bool ok =
      wc_make_folder(folder, error) && wc_write_file(path, text.data, text.length, error);
  free(folder);
  free(path);
  wc_text_free(&text);
  return ok;
}

wc_build_status wc_copy_build(wc_copy *copy, const wc_sources *sources, size_t subject,
                              const wc_mutant *mutant, char **library, wc_error *error) {
  for (size_t i = 0; i < sources->count; i++)
    if (sources->items[i].spellings[subject] &&
        !write_copy(copy, sources, i, subject, mutant, error))
      return WC_BUILD_NOT_RUN;
  wc_build_options options = *copy->options;
  options.preprocessor = options.emu.compile_flags = (wc_strings){0};
  wc_strings_add(&options.emu.compile_flags, "-g0"); /* no finding is traced to its line */
  for (size_t i = 0; i < copy->job.preprocessor.count; i++) {
    const char *flag = copy->job.preprocessor.items[i];
    char *moved = wc_format("-I%s%s", copy->root, flag + 2);
    if (strncmp(flag, "-I", 2) == 0)
      wc_strings_add(&options.preprocessor, moved);
    free(moved);
  }
  wc_strings_add_all(&options.preprocessor, &copy->options->preprocessor);
  char *path = wc_format("%s%s", copy->root, copy->job.source);
  setenv("WARPCHECK_CACHE", copy->job.folder, 1);
  const wc_build_status status = wc_build(path, &options, library, error);
  free(path);
  wc_strings_free(&options.preprocessor);
  wc_strings_free(&options.emu.compile_flags);
  return status;
}

static bool hash_code(wc_build_job *job, const char *library, wc_cache_key *key) {
  wc_strings argv = {0};
  WC_ADD_WORDS(&argv, "objcopy", "-Obinary", "-j.text", "-j.rodata", "-j.data", "-j.data.rel.ro",
               library);
  const char *image = wc_build_job_add_path(job, &argv, "image");
  const bool ok = wc_build_job_run(job, &argv) == WC_BUILD_OK;
  wc_key_add_file(key, image);
  wc_strings_free(&argv);
  return ok;
}

bool wc_copy_same_code(wc_copy *copy, const char *one, const char *other) {
  wc_cache_key a = {0}, b = {0};
  return hash_code(&copy->job, one, &a) && hash_code(&copy->job, other, &b) && a.high == b.high &&
         a.low == b.low;
}
