#include "subject/unresolved.h"

#include "base/files.h"
#include "emu/unresolved.h"
#include "subject/nvcc_flags.h"

#include <stdlib.h>
#include <string.h>

#define SYMBOL_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$"

static void add_names_after(const char *output, const char *phrase, wc_strings *symbols) {
  for (const char *at = output; (at = strstr(at, phrase));) {
    at += strlen(phrase);
    at += strspn(at, "`'");
    char *name = wc_format("%.*s", (int)strspn(at, SYMBOL_CHARACTERS), at);
    bool known = !*name;
    for (size_t i = symbols->count; !known && i-- > 0;)
      known = strcmp(symbols->items[i], name) == 0;
    if (!known)
      wc_strings_add(symbols, name);
    free(name);
  }
}

void wc_list_unresolved(const char *output, wc_strings *symbols) {
  add_names_after(output, "warning: undefined reference to ", symbols);
  add_names_after(output, "warning: undefined symbol: ", symbols); /* lld's wording */
}

/* Adds each symbol's name as the source spells it, less the parameters, as a C string. */
static bool add_readable_names(wc_build_job *job, const wc_strings *symbols, wc_text *text) {
  wc_strings argv = {0};
  WC_ADD_WORDS(&argv, "c++filt", "--no-params", "--");
  wc_strings_add_all(&argv, symbols);
  const wc_build_status status = wc_build_job_run(job, &argv);
  wc_strings_free(&argv);
  if (status == WC_BUILD_FAILED)
    wc_error_set(job->error, "c++filt failed: %s", wc_text_str(&job->output));
  const char *at = wc_text_str(&job->output);
  for (size_t i = 0; i < symbols->count; i++, at += *at == '\n') {
    wc_text_printf(text, "\"");
    for (; *at && *at != '\n'; at++)
      wc_text_printf(text, strchr("\"\\?", *at) ? "\\%c" : "%c", *at);
    wc_text_printf(text, "\",\n");
  }
  return status == WC_BUILD_OK;
}

void wc_write_refusals(const wc_strings *functions, bool hidden, wc_text *text) {
  wc_text_printf(text, "extern \"C\" void emu_refuse_at(const char *, const void *);\n");
  for (size_t i = 0; i < functions->count; i++)
    wc_text_printf(text,
                   "extern \"C\" __attribute__((visibility(\"%s\"))) void %s() {\n"
                   "  emu_refuse_at(\"%s, which the subject uses and does not define\", "
                   "__builtin_return_address(0));\n}\n",
                   hidden ? "hidden" : "default", functions->items[i], functions->items[i]);
}

static bool add_slots(wc_build_job *job, const wc_strings *symbols, wc_text *text) {
  wc_text_printf(text,
                 "asm(R\"(.pushsection .bss.wc_unresolved, \"aw\", @nobits\n"
                 ".balign %d\nwc_unresolved_slots:\n",
                 EMU_UNRESOLVED_BYTES);
  for (size_t i = 0; i < symbols->count; i++)
    wc_text_printf(text, ".globl %s\n.hidden %s\n%s: .zero %d\n", symbols->items[i],
                   symbols->items[i], symbols->items[i], EMU_UNRESOLVED_BYTES);
  wc_text_printf(text, ".popsection)\");\nstatic const char *const wc_names[] = {\n");
  const bool named = add_readable_names(job, symbols, text);
  wc_text_printf(
      text,
      "};\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) char wc_unresolved_slots[];\n"
      "extern \"C\" void emu_declare_unresolved(void *, const char *const *, unsigned long);\n"
      "__attribute__((constructor(101))) static void wc_declare() {\n"
      "  emu_declare_unresolved(wc_unresolved_slots, wc_names, %zu);\n"
      "}\n",
      symbols->count);
  return named;
}

bool wc_write_unresolved(wc_build_job *job, const wc_strings *symbols, const char *path) {
  wc_strings closed = {0}, others = {0};
  for (char *const *name = symbols->items; *name; name++)
    wc_strings_add(wc_matches_any(WC_CLOSED_FUNCTIONS, *name) && !strpbrk(*name, ".$") ? &closed
                                                                                       : &others,
                   *name);
  wc_text text = {0};
  wc_write_refusals(&closed, true, &text);
  const bool named = !others.count || add_slots(job, &others, &text);
  wc_strings_free(&closed);
  wc_strings_free(&others);
  const bool written = named && wc_write_file(path, text.data, text.length, job->error);
  wc_text_free(&text);
  return written;
}

bool wc_write_unresolved_for_gpu(wc_build_job *job, const wc_strings *symbols, const char *path) {
  wc_text text = {0};
  wc_text_printf(&text, "#include <stdio.h>\n#include <stdlib.h>\n"
                        "static const char *const wc_names[] = {\n");
  const bool named = add_readable_names(job, symbols, &text);
  wc_text_printf(&text,
                 "};\nstatic void wc_stop(int i) {\n"
                 "  fprintf(stderr, \"warpcheck: the subject calls %%s and does not define it; \"\n"
                 "          \"name its library in --nvcc-flags\\n\", wc_names[i]);\n"
                 "  abort();\n}\n");
  for (size_t i = 0; i < symbols->count; i++)
    wc_text_printf(&text,
                   "__attribute__((visibility(\"hidden\"))) void wc_%zu() asm(\"%s\");\n"
                   "void wc_%zu() { wc_stop(%zu); }\n",
                   i, symbols->items[i], i, i);
  const bool written = named && wc_write_file(path, text.data, text.length, job->error);
  wc_text_free(&text);
  return written;
}
