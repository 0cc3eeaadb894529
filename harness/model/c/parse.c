#include "model/c/parse.h"

#include "base/line_marker.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define BLANKS " \t\r"

enum { MOST_DIRECTIVES = 256, LONGEST_DIRECTIVE = 4000 };

/* What is known of a function beyond what the caller gets. */
typedef struct {
  wc_lexer list; /* just inside its parameter list */
  bool is_static, called;
} candidate;

typedef struct {
  wc_lexer lexer;
  wc_text file;
  bool in_system_header;
  int depth;             /* of all brackets */
  bool in_head;          /* between a model's name and its body or semicolon */
  bool is_static;        /* the declaration so far has that word */
  uint32_t ended_line;   /* where the last declaration ended, while no other has begun */
  wc_c_function pending; /* holds the directives that wait for their model, and then its head */
  candidate pending_candidate;
  wc_c_functions *models;
  candidate candidates[WC_MAX_FILE_MODELS];
  wc_error *error;
} scanner;

const char *wc_shown_path(const char *path) {
  char *here = getcwd(NULL, 0);
  const size_t length = here ? strlen(here) : 0;
  const bool below = here && strncmp(path, here, length) == 0 && path[length] == '/';
  free(here);
  return below ? path + length + 1 : path;
}

static bool refuse_at(scanner *s, const char *file, uint32_t line, const char *why) {
  return wc_refuse(s->error, "%s:%u: %s", wc_shown_path(file), line, why);
}

static void follow_marker(scanner *s, wc_lexeme directive) {
  wc_line_marker marker;
  if (!wc_read_line_marker(directive.text, directive.text + directive.length, &marker))
    return;
  wc_text_free(&s->file);
  s->file = marker.file;
  s->in_system_header = marker.system;
  s->lexer.line = marker.line - 1; /* the marker's own line break is still to come */
  s->ended_line = 0;
}

static bool is_open(const char *text) {
  int depth = 0;
  wc_lexer lexer = wc_lexer_of(text, strlen(text));
  wc_lexeme last = {0};
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(&lexer)).kind != WC_LEXEME_END; last = lexeme)
    depth += wc_bracket_step(lexeme);
  const bool is_call = strncmp(text, "call", 4) == 0 || strncmp(text, "against", 7) == 0;
  return is_call && (depth > 0 || wc_lexeme_among(last, " , > call against "));
}

/* "warpcheck call ..." is a directive that lacks its colon, unlike "warpcheck reads this file". */
static bool looks_like_directive(const char *text) {
  return strncmp(text, "call ", 5) == 0 || strncmp(text, "against ", 8) == 0 ||
         strncmp(text, "traits ", 7) == 0 || text[strcspn(text, "= ")] == '=';
}

/* A call whose brackets are still open goes on in the next line of comment. */
static bool read_comment_line(scanner *s, const char *text, uint32_t line) {
  wc_c_function *pending = &s->pending;
  const char *file = wc_text_str(&s->file);
  const bool marked = strncasecmp(text, "warpcheck", strlen("warpcheck")) == 0;
  const char *rest = marked ? text + strlen("warpcheck") : text;
  rest += strspn(rest, BLANKS);
  if (marked && *rest != ':')
    return !looks_like_directive(rest) ||
           refuse_at(s, file, line, "a directive starts with \"warpcheck:\"; add the colon");
  rest += marked ? 1 + strspn(rest + 1, BLANKS) : 0;
  wc_directive *last =
      pending->directive_count ? &pending->directives[pending->directive_count - 1] : NULL;
  if (last && is_open(last->text) && strlen(last->text) < LONGEST_DIRECTIVE) {
    char *joined = wc_format("%s %s", last->text, rest);
    free(last->text);
    last->text = joined;
    return true;
  }
  if (!marked)
    return true;
  if ((s->depth > 0 && !s->in_head) || line == s->ended_line)
    return refuse_at(s, file, line, "a directive belongs on a line of its own above its model");
  if (pending->directive_count == MOST_DIRECTIVES)
    return refuse_at(s, file, line, "a model has at most 256 directives");
  pending->directives =
      wc_resize(pending->directives, pending->directive_count + 1, sizeof(wc_directive));
  pending->directives[pending->directive_count++] =
      (wc_directive){wc_strdup(rest), wc_strdup(file), line};
  return true;
}

static bool read_comment(scanner *s, wc_lexeme comment) {
  const bool is_block = comment.text[1] == '*' && !comment.unclosed;
  char *copy = wc_format("%.*s", (int)comment.length - (is_block ? 2 : 0), comment.text);
  bool ok = true;
  uint32_t line = comment.line;
  for (char *rest = copy, *text; ok && (text = strsep(&rest, "\n")); line++) {
    text += strspn(text, BLANKS "/*!");
    for (char *end = strchr(text, '\0'); end > text && strchr(BLANKS, end[-1]);)
      *--end = '\0';
    ok = read_comment_line(s, text, line);
  }
  free(copy);
  return ok;
}

static void free_function(wc_c_function *function) {
  for (size_t i = 0; i < function->directive_count; i++) {
    free(function->directives[i].text);
    free(function->directives[i].file);
  }
  free(function->directives);
  free(function->name);
  free(function->file);
  wc_c_parameters_free(&function->parameters);
  *function = (wc_c_function){0};
}

static size_t find(const wc_c_functions *models, const char *name, size_t length) {
  size_t i = 0;
  while (i < models->count && (strlen(models->items[i].name) != length ||
                               memcmp(models->items[i].name, name, length) != 0))
    i++;
  return i;
}

/* A prototype and a definition make one model, with the directives of both. */
static bool end_head(scanner *s, bool has_body) {
  wc_c_function *head = &s->pending;
  wc_c_functions *models = s->models;
  const size_t index = find(models, head->name, strlen(head->name));
  s->in_head = false;
  head->has_body = has_body;
  if (index == WC_MAX_FILE_MODELS)
    return refuse_at(s, head->file, head->line, "a file has at most 64 models");
  if (index == models->count) {
    models->items = wc_resize(models->items, ++models->count, sizeof *head);
    models->items[index] = (wc_c_function){0};
  }
  wc_c_function *known = &models->items[index];
  known->directives = wc_resize(
      known->directives, known->directive_count + head->directive_count + 1, sizeof(wc_directive));
  for (size_t i = 0; i < head->directive_count; i++)
    known->directives[known->directive_count++] = head->directives[i];
  head->directive_count = 0;
  s->candidates[index].is_static |= s->pending_candidate.is_static;
  if (!known->has_body) {
    free(known->name);
    free(known->file);
    known->name = wc_strdup(head->name);
    known->file = wc_strdup(head->file);
    known->line = head->line;
    known->has_body = has_body;
    s->candidates[index].list = s->pending_candidate.list;
  }
  free_function(head);
  return true;
}

static bool check_none_pending(scanner *s) {
  const wc_directive *first = s->pending.directives;
  return s->pending.directive_count == 0 ||
         refuse_at(s, first->file, first->line,
                   "this directive has no model; the function just below it must be called "
                   "NAME" WC_MODEL_SUFFIX);
}

static void read_name(scanner *s, wc_lexeme name) {
  const size_t suffix = strlen(WC_MODEL_SUFFIX);
  s->is_static |= s->depth == 0 && wc_lexeme_is(name, "static");
  if (name.length <= suffix ||
      memcmp(name.text + name.length - suffix, WC_MODEL_SUFFIX, suffix) != 0)
    return;
  const size_t known = find(s->models, name.text, name.length);
  if (s->depth > 0 && known < s->models->count)
    s->candidates[known].called = true;
  wc_lexer ahead = s->lexer;
  if (s->depth > 0 || s->in_head || s->in_system_header || !wc_lexeme_is(wc_lex_code(&ahead), "("))
    return;
  s->in_head = true;
  s->pending.name = wc_format("%.*s", (int)name.length, name.text);
  s->pending.file = wc_strdup(wc_text_str(&s->file));
  s->pending.line = name.line;
  s->pending_candidate = (candidate){.list = ahead, .is_static = s->is_static};
}

static bool read_mark(scanner *s, wc_lexeme mark) {
  const bool ends_head = s->depth == 0 && wc_lexeme_among(mark, " ; { ");
  s->depth += wc_bracket_step(mark);
  s->depth = s->depth < 0 ? 0 : s->depth;
  if (s->depth == 0 && wc_lexeme_among(mark, " ; } ")) {
    s->is_static = false;
    s->ended_line = mark.line;
  }
  if (!ends_head)
    return true;
  return s->in_head ? end_head(s, wc_lexeme_is(mark, "{")) : check_none_pending(s);
}

static bool scan(scanner *s) {
  bool ok = true;
  for (wc_lexeme lexeme; ok && (lexeme = wc_lex(&s->lexer)).kind != WC_LEXEME_END;)
    if (lexeme.kind == WC_LEXEME_DIRECTIVE)
      follow_marker(s, lexeme);
    else if (lexeme.kind == WC_LEXEME_COMMENT)
      ok = s->in_system_header || read_comment(s, lexeme);
    else if (lexeme.kind == WC_LEXEME_NAME)
      read_name(s, lexeme);
    else if (lexeme.kind == WC_LEXEME_MARK)
      ok = read_mark(s, lexeme);
  if (ok && s->in_head)
    return refuse_at(s, s->pending.file, s->pending.line,
                     "the model needs a closing bracket, and then a body or a semicolon");
  return ok && check_none_pending(s);
}

/* A static function with no directive is a helper if another one calls it. */
static bool read_lists(scanner *s) {
  wc_c_functions *models = s->models;
  size_t kept = 0;
  bool ok = true;
  for (size_t i = 0; i < models->count; i++) {
    wc_c_function *function = &models->items[i];
    if (s->candidates[i].is_static && s->candidates[i].called && !function->directive_count) {
      free_function(function);
      continue;
    }
    ok = ok && (wc_parse_parameters(s->candidates[i].list, &function->parameters, s->error) ||
                refuse_at(s, function->file, function->line, s->error->text));
    memmove(&models->items[kept++], function, sizeof *function);
  }
  models->count = kept;
  return ok;
}

bool wc_parse_models(const char *text, size_t length, wc_c_functions *models, wc_error *error) {
  scanner s = {.lexer = wc_lexer_of(text, length), .models = models, .error = error};
  *models = (wc_c_functions){0};
  const bool ok = scan(&s) && read_lists(&s);
  free_function(&s.pending);
  wc_text_free(&s.file);
  return ok;
}

void wc_c_functions_free(wc_c_functions *models) {
  for (size_t i = 0; i < models->count; i++)
    free_function(&models->items[i]);
  free(models->items);
  *models = (wc_c_functions){0};
}

/* The header declares wc_offer_pair, and only a pair's constructor calls it. */
bool wc_defines_pair(const char *text, size_t length) {
  wc_lexer lexer = wc_lexer_of(text, length);
  int depth = 0;
  for (wc_lexeme lexeme; (lexeme = wc_lex_code(&lexer)).kind != WC_LEXEME_END;) {
    depth += wc_bracket_step(lexeme);
    if (wc_lexeme_is(lexeme, "WC_PAIR") || (depth > 0 && wc_lexeme_is(lexeme, "wc_offer_pair")))
      return true;
  }
  return false;
}
