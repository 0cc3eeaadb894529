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

/* Adds the lines of a library's texts, less those of the PTX that only say where code came from. */
static void add_texts(char *data, size_t length, wc_cache_key *key) {
  /* nvcc puts hashes of a file's changing path into the names that are private to the file. */
  static const char mark[] = "_wc_subject_cu_";
  enum { BEFORE = sizeof "01234567_13" - 1, AFTER = sizeof "01234567" - 1 };
  char *const end = data + length;
  for (char *at = data; (at = memmem(at, (size_t)(end - at), mark, sizeof mark - 1)); at++)
    if (at - data >= BEFORE && (size_t)(end - at) >= sizeof mark + AFTER)
      memset(at - BEFORE, '?', BEFORE + sizeof mark - 1 + AFTER);
  for (char *line = data, *next; line < end; line = next) {
    next = memchr(line, '\n', (size_t)(end - line));
    next = next ? next + 1 : end;
    const char *word = line + strspn(line, " \t");
    if (strncmp(word, ".loc\t", 5) != 0 && strncmp(word, ".file\t", 6) != 0)
      wc_key_add(key, line, (size_t)(next - line));
  }
}

/* Each fat binary's PTX starts with this word, after a header that holds sizes and paths. */
static void add_ptx(wc_text *image, wc_cache_key *key) {
  static const char start[] = "\n.version ";
  char *const end = image->data + image->length;
  for (char *at = image->data; (at = memmem(at, (size_t)(end - at), start, sizeof start - 1));) {
    const size_t length = strlen(at);
    const char *debug = strstr(at, ".section\t.debug_"); /* these come last */
    add_texts(at, debug ? (size_t)(debug - at) : length, key);
    at += length;
  }
}

static bool read_sections(wc_build_job *job, const char *library, const char *const sections[],
                          wc_text *image) {
  wc_strings argv = {0};
  WC_ADD_WORDS(&argv, "objcopy", "-Obinary");
  wc_add_words(&argv, sections);
  wc_strings_add(&argv, library);
  const char *path = wc_build_job_add_path(job, &argv, "image");
  wc_text_add(image, "", 0);
  const bool ok = wc_build_job_run(job, &argv) == WC_BUILD_OK &&
                  wc_read_file(path, WC_BUILD_FILE_BYTES, image, job->error);
  wc_strings_free(&argv);
  return ok;
}

static bool hash_code(wc_copy *copy, const char *library, wc_cache_key *key) {
  static const char *const groups[][3] = {{"-j.text", "-j.rodata"},
                                          {"-j.data", "-j.data.rel.ro"},
                                          {"-j.nv_fatbin", "-j__nv_relfatbin"}};
  const bool on_ptx = copy->options->frontend == WC_FRONTEND_PTX;
  bool ok = true;
  for (size_t i = 0; ok && i < WC_COUNT(groups); i++) {
    wc_text image = {0};
    ok = read_sections(&copy->job, library, groups[i], &image);
    if (!on_ptx)
      wc_key_add(key, image.data, image.length);
    else if (i + 1 < WC_COUNT(groups))
      add_texts(image.data, image.length, key);
    else
      add_ptx(&image, key);
    wc_text_free(&image);
  }
  return ok;
}

bool wc_copy_same_code(wc_copy *copy, const char *one, const char *other) {
  wc_cache_key a = {0}, b = {0};
  return hash_code(copy, one, &a) && hash_code(copy, other, &b) && a.high == b.high &&
         a.low == b.low;
}
