#include "tools/mutate/mutants.h"

#include "base/memory.h"
#include "tools/mutate/edits.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { CONTEXT_LINES = 2 };

typedef struct {
  wc_mutants *mutants;
  size_t source;
  const char *file; /* without its folder */
  wc_tokens tokens;
  uint32_t function; /* the token of its name */
} finder;

static bool is_taken(const wc_mutants *mutants, const char *key) {
  for (size_t i = mutants->count; i-- > 0;)
    if (strcmp(mutants->items[i].key, key) == 0)
      return true;
  return false;
}

/* Equal edits of equal lines in one function are told apart by their order. */
static char *make_key(const finder *f, const wc_edit *edit) {
  const wc_token *at = f->tokens.at, *name = &at[f->function];
  uint32_t i = edit->first;
  while (i > 1 && at[i - 1].line == at[edit->first].line)
    i--;
  wc_text line = {0};
  for (; i + 1 < f->tokens.count && at[i].line <= at[edit->end - 1].line; i++) {
    if (i == edit->first)
      wc_text_printf(&line, "\n%s\n", edit->replacement);
    wc_text_printf(&line, "%.*s ", (int)at[i].length, at[i].text);
  }
  char *key = NULL;
  for (uint32_t repeat = 0; !key || is_taken(f->mutants, key); repeat++) {
    free(key);
    key = wc_format("%s:%.*s:%08" PRIx32, f->file, (int)name->length, name->text,
                    (uint32_t)XXH32(line.data, line.length, repeat));
    for (char *blank = key; (blank = strpbrk(blank, " \t\n#"));) /* a key is one word in a list */
      *blank = '_';
  }
  wc_text_free(&line);
  return key;
}

static void add_mutant(void *context, const wc_edit *edit) {
  const finder *f = context;
  const wc_token *first = &f->tokens.at[edit->first], *last = &f->tokens.at[edit->end - 1];
  const wc_mutant mutant = {.source = f->source,
                            .offset = (size_t)(first->text - f->tokens.source),
                            .length = (size_t)(last->text + last->length - first->text),
                            .replacement = wc_strdup(edit->replacement),
                            .change = edit->change,
                            .line = first->line,
                            .key = make_key(f, edit)};
  wc_mutants *mutants = f->mutants;
  mutants->items = wc_resize(mutants->items, mutants->count + 1, sizeof mutant);
  mutants->items[mutants->count++] = mutant;
}

/* Words whose parentheses hold no parameters. */
static const char wrappers[] = " __launch_bounds__ __attribute__ __align__ __maxnreg__ alignas "
                               "decltype noexcept requires sizeof ";

/* Walks through namespaces and classes. A brace opens a body if parameters came before it. */
static void search_functions(finder *f) {
  const wc_tokens *tokens = &f->tokens;
  uint32_t name = 0, initialisers = 0;
  bool arrow = false;
  for (uint32_t i = 1; i + 1 < tokens->count; i++) {
    const uint32_t partner = tokens->at[i].partner;
    if (wc_token_is(tokens, i, "(")) {
      const bool named = !initialisers && !wc_token_is(tokens, name, "operator") &&
                         tokens->at[i - 1].kind == WC_TOKEN_NAME &&
                         !wc_token_among(tokens, i - 1, wrappers);
      if (named || (!name && wc_token_among(tokens, i - 1, " ] > "))) /* a lambda, or f<T> */
        name = i - 1;
      i = partner;
    } else if (wc_token_is(tokens, i, "operator"))
      name = i;
    else if (wc_token_is(tokens, i, "->"))
      arrow = true;
    else if (name && wc_token_is(tokens, i, ":") && wc_token_among(tokens, i - 1, " ) noexcept "))
      initialisers = i;
    else if (wc_token_among(tokens, i, " { } ; ")) {
      const bool opens = name && wc_token_is(tokens, i, "{");
      if (opens &&
          (arrow || wc_token_among(tokens, i - 1, " ) } const noexcept override final mutable "))) {
        f->function = name;
        wc_find_edits(tokens, initialisers ? initialisers : i, partner, add_mutant, f);
        i = partner;
      } else if (opens && initialisers) { /* a member's value in braces */
        i = partner;
        continue;
      }
      name = initialisers = 0;
      arrow = false;
    }
  }
}

bool wc_mutants_find(const wc_sources *sources, wc_mutants *mutants, wc_error *error) {
  bool ok = true;
  for (size_t i = 0; ok && i < sources->count; i++) {
    const wc_source *source = &sources->items[i];
    finder f = {.mutants = mutants, .source = i, .file = strrchr(source->path, '/') + 1};
    char *code = wc_source_code(source);
    ok = wc_tokens_read(&f.tokens, code, strlen(code), error);
    if (ok)
      search_functions(&f);
    else /* the tokens' own message starts with a stand-in for the file's name */
      wc_error_set(error, "cannot mutate %s%s, once directives are left out", source->shown,
                   strchrnul(error->text, ':'));
    wc_tokens_free(&f.tokens);
    free(code);
  }
  return ok;
}

void wc_mutants_free(wc_mutants *mutants) {
  for (size_t i = 0; i < mutants->count; i++) {
    free(mutants->items[i].replacement);
    free(mutants->items[i].key);
  }
  free(mutants->items);
}

bool wc_mutant_matches(const wc_mutant *mutant, const char *glob) {
  return !glob || fnmatch(glob, mutant->key, FNM_EXTMATCH) == 0;
}

static const char *line_start(const char *text, const char *at) {
  while (at > text && at[-1] != '\n')
    at--;
  return at;
}

static const char *next_line(const char *at) {
  at = strchrnul(at, '\n');
  return *at ? at + 1 : at;
}

static uint32_t add_lines(wc_text *out, char sign, const char *from, const char *to) {
  uint32_t count = 0;
  for (const char *next; from < to; from = next, count++) {
    next = next_line(from);
    wc_text_printf(out, "%c%.*s%s", sign, (int)(next - from), from,
                   next[-1] == '\n' ? "" : "\n\\ No newline at end of file\n");
  }
  return count;
}

void wc_mutant_diff(const wc_mutant *mutant, const wc_sources *sources, wc_text *out) {
  const wc_source *source = &sources->items[mutant->source];
  const char *text = source->text.data, *edit = text + mutant->offset;
  const char *rest = edit + mutant->length, *start = line_start(text, edit), *end = next_line(rest);
  const char *above = start, *below = end;
  for (uint32_t i = 0; i < CONTEXT_LINES; i++) {
    above = above > text ? line_start(text, above - 1) : above;
    below = next_line(below);
  }
  char *changed = wc_format("%.*s%s%.*s", (int)(edit - start), start, mutant->replacement,
                            (int)(end - rest), rest);
  wc_text hunk = {0};
  const uint32_t before = add_lines(&hunk, ' ', above, start);
  const uint32_t removed = add_lines(&hunk, '-', start, end);
  const uint32_t added = add_lines(&hunk, '+', changed, strchr(changed, '\0'));
  const uint32_t kept = before + add_lines(&hunk, ' ', end, below), first = mutant->line - before;
  wc_text_printf(out, "--- %s\n+++ %s\n@@ -%u,%u +%u,%u @@\n%s", source->shown, source->shown,
                 first, kept + removed, first, kept + added, wc_text_str(&hunk));
  wc_text_free(&hunk);
  free(changed);
}
