/* Writes the files of tools/new/skeletons/, in which @ENTRY@, @NAME@, @VARIANT@ and @T@ stand for
 * parts of the entry. A line that starts with @if WORD@ is kept only for the pair or the type of
 * that name, and one with @if !WORD@ only for the others. */
#include "tools/new/new.h"

#include "base/files.h"
#include "base/memory.h"
#include "session/steps.h"
#include "subject/pair_copy.h"
#include "tools/new/model.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SKELETON = 1 << 16, MOST_FILES = 2 };

/* The pairs that share a skeleton; any other has one of its own name. */
static const char *const families[][2] = {{"scan_exclusive", "scan"}, {"scan_inclusive", "scan"},
                                          {"select_less", "select"},  {"select_flagged", "select"},
                                          {"multiselect", "order"},   {"topk", "order"},
                                          {"sorted_array", "set"}};

static const char *const c_types[WC_TYPE_COUNT] = {
    [WC_I32] = "int32_t", [WC_U32] = "uint32_t", [WC_I64] = "int64_t", [WC_U64] = "uint64_t",
    [WC_F32] = "float",   [WC_F64] = "double",   [WC_F16] = "__half",  [WC_BF16] = "__nv_bfloat16"};

typedef struct {
  const char *entry, *name, *variant, *suffix, *c_type;
  size_t count;
  char *skeletons[MOST_FILES], *files[MOST_FILES];
  const char *text;    /* of the one file, if it has no skeleton */
  const char *subject; /* which the next command names too, or NULL */
} request;

static bool is(const char *start, size_t length, const char *word) {
  return word && strlen(word) == length && strncmp(start, word, length) == 0;
}

/* Where the line's text starts, or NULL if the line is left out. */
static const char *after_condition(const request *r, const char *line) {
  if (strncmp(line, "@if ", 4) != 0)
    return line;
  const bool negated = line[4] == '!';
  const char *word = line + 4 + negated;
  const size_t length = strcspn(word, "@");
  const bool holds = is(word, length, r->name) || is(word, length, r->suffix);
  return holds != negated && word[length] ? word + length + 1 : NULL;
}

static void add_line(const request *r, const char *line, wc_text *text) {
  const char *const fields[][2] = {
      {"ENTRY", r->entry}, {"NAME", r->name}, {"VARIANT", r->variant}, {"T", r->c_type}};
  for (bool in_field = false; *line; in_field = !in_field) {
    const size_t length = strcspn(line, "@");
    if (!in_field)
      wc_text_add(text, line, length);
    for (size_t i = 0; in_field && i < WC_COUNT(fields); i++)
      if (is(line, length, fields[i][0]) && fields[i][1])
        wc_text_printf(text, "%s", fields[i][1]);
    line += length + (line[length] != '\0');
  }
  wc_text_add(text, "\n", 1);
}

static bool fill(const request *r, const char *skeleton, wc_text *text, wc_error *error) {
  if (!skeleton)
    return wc_text_printf(text, "%s", r->text), true;
  char *path = wc_library_path(skeleton);
  wc_text source = {0};
  const bool read = wc_read_file(path, LARGEST_SKELETON, &source, error);
  for (char *rest = source.data; read && rest && *rest;) {
    const char *line = after_condition(r, strsep(&rest, "\n"));
    if (line)
      add_line(r, line, text);
  }
  wc_text_free(&source);
  free(path);
  return read;
}

/* An empty file takes the name first, which fails for anything that is there, a dangling link too.
 */
static bool write_new(const char *path, const wc_text *text, wc_error *error) {
  const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0 && errno == EEXIST)
    return wc_refuse(error, "%s exists, so nothing was written; move it, or give --out DIR", path);
  if (fd < 0)
    return wc_refuse(error, "cannot write %s: %s", path, strerror(errno));
  close(fd);
  if (wc_write_file(path, text->data, text->length, error))
    return true;
  unlink(path);
  return false;
}

static void add_operand(wc_text *command, const char *path) {
  wc_text_printf(command, " %s", path[0] == '-' ? "./" : "");
  wc_text_add_quoted(command, path);
}

static void note_next_step(const wc_session *session, const char *subject,
                           const wc_strings *paths) {
  wc_text command = {0};
  wc_text_add_quoted(&command, program_invocation_name);
  wc_text_printf(&command, " run");
  if (subject)
    add_operand(&command, subject);
  for (size_t i = 0; i < paths->count; i++) {
    wc_session_note(session, "wrote %s", paths->items[i]);
    add_operand(&command, paths->items[i]);
  }
  wc_session_note(session, "next: %s", command.data);
  wc_text_free(&command);
}

/* Writes all of the files or none, and frees the request. */
static wc_exit write_files(const wc_session *session, const request *r) {
  const char *folder = session->config->out;
  wc_strings written = {0};
  wc_error error;
  wc_exit code = !folder || wc_make_folder(folder, &error) ? WC_EXIT_PASS : WC_EXIT_USAGE;
  for (size_t i = 0; !code && i < r->count; i++) {
    wc_text text = {0};
    const bool slash = folder && folder[strlen(folder) - 1] != '/';
    char *path = wc_format("%s%s%s", folder ? folder : "", slash ? "/" : "", r->files[i]);
    if (!fill(r, r->skeletons[i], &text, &error))
      code = WC_EXIT_NOT_PROVEN;
    else if (!write_new(path, &text, &error))
      code = WC_EXIT_USAGE;
    else
      wc_strings_add(&written, path);
    free(path);
    wc_text_free(&text);
  }
  for (size_t i = 0; code && i < written.count; i++)
    unlink(written.items[i]);
  if (code)
    wc_warn("%s", error.text);
  else
    note_next_step(session, r->subject, &written);
  wc_strings_free(&written);
  for (size_t i = 0; i < r->count; i++) {
    free(r->skeletons[i]);
    free(r->files[i]);
  }
  return code;
}

static bool find_entry(const wc_pair *const *pairs, const char *name, wc_entry *entry,
                       wc_error *error) {
  /* An object's entry is named without a function, and its symbols with one. */
  for (const wc_pair *const *pair = pairs; *pair; pair++) {
    const size_t length = strlen((*pair)->name);
    if ((*pair)->functions && strncmp(name, (*pair)->name, length) == 0 &&
        (!name[length] || name[length] == '_')) {
      char *symbol = wc_format("wck_%s_%s%s", (*pair)->name, (*pair)->functions[0], name + length);
      const bool found = wc_entry_of_symbol(pairs, symbol, entry, error);
      free(symbol);
      return found;
    }
  }
  char *symbol = wc_format("wck_%s", name);
  const bool found = wc_entry_of_symbol(pairs, symbol, entry, error);
  free(symbol);
  const char *nearest = found ? NULL : strstr(error->text, "mean wck_");
  nearest = nearest ? nearest + strlen("mean wck_") : "";
  return found ||
         wc_refuse(error,
                   "\"%s\" is no entry%s%.*s\n`warpcheck list` shows the entries, and "
                   "`warpcheck new pair NAME` starts an algorithm of your own",
                   name, *nearest ? "; did you mean " : "", (int)strcspn(nearest, " "), nearest);
}

static request subject_request(const wc_entry *entry) {
  const char *family = entry->pair->name;
  for (size_t i = 0; i < WC_COUNT(families); i++)
    if (strcmp(families[i][0], entry->pair->name) == 0)
      family = families[i][1];
  return (request){.entry = entry->name,
                   .name = entry->pair->name,
                   .variant = entry->name + entry->base_length,
                   .suffix = entry->suffix ? entry->suffix->name : NULL,
                   .c_type = entry->suffix ? c_types[entry->suffix->type] : NULL,
                   .count = 1,
                   .skeletons = {wc_format("skeletons/%s.cu.in", family)},
                   .files = {wc_format("%s.cu", entry->name)}};
}

static request pair_request(const char *name) {
  return (request){
      .name = name,
      .count = 2,
      .skeletons = {wc_strdup("skeletons/pair.c.in"), wc_strdup("skeletons/pair.cu.in")},
      .files = {wc_format("%s_pair.c", name), wc_format("%s.cu", name)}};
}

wc_exit wc_new_subject(const wc_session *session, const char *name) {
  wc_entry entry;
  wc_error error;
  if (!find_entry(session->config->pairs, name, &entry, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  const request r = subject_request(&entry);
  return write_files(session, &r);
}

wc_exit wc_new_pair(const wc_session *session, const char *name) {
  wc_error error;
  if (!wc_check_pair_name(name, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  const request r = pair_request(name);
  return write_files(session, &r);
}

wc_exit wc_new_model(const wc_session *session, const char *subject, const char *kernel) {
  wc_text text = {0};
  wc_error error;
  if (!wc_write_model_skeleton(subject, kernel, &text, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  const request r = {
      .count = 1, .files = {wc_format("%s_ref.c", kernel)}, .text = text.data, .subject = subject};
  const wc_exit code = write_files(session, &r);
  wc_text_free(&text);
  return code;
}
