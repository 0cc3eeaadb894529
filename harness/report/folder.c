#include "report/folder.h"

#include "base/files.h"
#include "base/json.h"
#include "report/forms.h"

#include <stdlib.h>
#include <unistd.h>

static void add_json(wc_text *text, const json_t *report) {
  char *body = json_dumps(report, JSON_ENCODE_ANY | JSON_INDENT(2) | JSON_REAL_PRECISION(9));
  if (!body)
    wc_die("the report has no JSON form");
  wc_text_printf(text, "%s\n", body);
  free(body);
}

bool wc_folder_begin(const char *folder, const json_t *report, wc_error *error) {
  char *path = wc_format("%s/%s", folder, report ? WC_UNFINISHED_FILE : ".writable");
  wc_text text = {0};
  add_json(&text, report ? report : json_null());
  const bool written = wc_write_file(path, text.data, text.length, error);
  if (!report)
    unlink(path);
  wc_text_free(&text);
  free(path);
  return written;
}

static const struct {
  const char *name;
  void (*add)(wc_text *, const json_t *);
} forms[] = {{"report.html", wc_add_html}, {"junit.xml", wc_add_junit}, {WC_REPORT_FILE, add_json}};

bool wc_folder_save(const char *folder, const json_t *report, wc_error *error) {
  wc_file files[WC_COUNT(forms)];
  wc_text texts[WC_COUNT(forms)] = {{0}};
  char *paths[WC_COUNT(forms)];
  for (size_t i = 0; i < WC_COUNT(forms); i++) {
    forms[i].add(&texts[i], report);
    paths[i] = wc_format("%s/%s", folder, forms[i].name);
    files[i] = (wc_file){paths[i], texts[i].data, texts[i].length};
  }
  const bool saved = wc_write_files(files, WC_COUNT(files), error);
  for (size_t i = 0; i < WC_COUNT(forms); i++) {
    wc_text_free(&texts[i]);
    free(paths[i]);
  }
  char *mark = wc_format("%s/" WC_UNFINISHED_FILE, folder);
  if (saved)
    unlink(mark);
  free(mark);
  return saved;
}
