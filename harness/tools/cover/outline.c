#include "tools/cover/outline.h"

#include "base/c_text.h"
#include "base/error.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_IF = 64 };

/* One #if, up to its #endif. */
typedef struct {
  bool asks;    /* a condition so far names the emulator or the architecture */
  size_t first; /* of the current group */
  size_t statements;
} conditional;

typedef struct {
  wc_outline outline;
  size_t line, statements; /* so far, and in functions only */
  conditional ifs[DEEPEST_IF];
  size_t if_depth;
  /* The declaration or the function that is being read. */
  size_t first, parentheses, braces;
  bool has_parameters, is_constexpr, is_operator;
} reader;

/* A copy with blanks for its comments and literals. */
static char *bare_copy(const char *source) {
  char *copy = wc_strdup(source);
  for (const char *at = source; *at;) {
    const bool separates_digits = *at == '\'' && at > source && isxdigit((unsigned char)at[-1]);
    const char *end = separates_digits ? at : wc_quoted_end(at);
    if (end == at)
      at++;
    for (; at < end; at++)
      if (*at != '\n')
        copy[at - source] = ' ';
  }
  return copy;
}

static void add_part(reader *r, wc_part_kind kind, size_t first, size_t last) {
  wc_outline *outline = &r->outline;
  outline->items = wc_resize(outline->items, outline->count + 1, sizeof *outline->items);
  size_t at = outline->count++;
  for (; at > 0 && outline->items[at - 1].first > first; at--)
    outline->items[at] = outline->items[at - 1];
  outline->items[at] = (wc_part){kind, first, last};
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool asks_for_compiler(const char *text, size_t length) {
  static const char *const names[] = {"__WARPCHECK_EMU__", "__CUDA_ARCH__", "__NVCC__"};
  bool asks = false;
  for (size_t i = 0; i < WC_COUNT(names); i++)
    asks |= memmem(text, length, names[i], strlen(names[i])) != NULL;
  return asks;
}

/* Reads from a "#" to the end of its last line. */
static const char *read_directive(reader *r, const char *at) {
  const char *name = at + 1 + strspn(at + 1, " \t"), *end = name;
  const size_t first = r->line;
  while (*(end += strcspn(end, "\n")) && end[end[-1] == '\r' ? -2 : -1] == '\\')
    end++, r->line++;
  const bool opens = starts_with(name, "if"), closes = starts_with(name, "endif");
  if (!opens && !(r->if_depth && (closes || starts_with(name, "el"))))
    return end;
  r->if_depth += opens;
  if (r->if_depth <= DEEPEST_IF) {
    conditional *own = &r->ifs[r->if_depth - 1];
    if (!opens && own->asks && r->statements > own->statements)
      add_part(r, WC_PART_GROUP, own->first, first - 1);
    *own = (conditional){(!opens && own->asks) || asks_for_compiler(name, (size_t)(end - name)),
                         r->line + 1, r->statements};
  }
  r->if_depth -= closes;
  return end;
}

static bool spells(const char *at, const char *end, const char *word) {
  return (size_t)(end - at) == strlen(word) && starts_with(at, word);
}

static const char *read_word(reader *r, const char *at) {
  const char *end = at;
  while (wc_is_word(*end))
    end++;
  if (r->braces)
    return end;
  r->is_constexpr |= spells(at, end, "constexpr");
  r->is_operator = spells(at, end, "operator");
  if (!r->first && (spells(at, end, "__global__") || spells(at, end, "__device__"))) {
    r->first = r->line;
    r->parentheses = 0;
    r->has_parameters = false;
  }
  return end;
}

static void end_declaration(reader *r) {
  r->first = 0;
  r->is_constexpr = false;
}

static void read_in_body(reader *r, const char *at) {
  r->statements += *at == ';';
  r->braces += *at == '{';
  if (*at != '}' || --r->braces)
    return;
  const char next = at[1 + strspn(at + 1, " \t\r\n")];
  if (next == '{' || next == ',') /* it initialised a member, and the body is still to come */
    return;
  if (!r->is_constexpr)
    add_part(r, WC_PART_FUNCTION, r->first, r->line);
  end_declaration(r);
}

static void read_mark(reader *r, const char *at) {
  if (r->braces)
    read_in_body(r, at);
  else if (*at == '(' && r->first)
    r->parentheses++, r->has_parameters = true;
  else if (r->first && r->parentheses)
    r->parentheses -= *at == ')';
  else if (*at == '{' && r->first && r->has_parameters)
    r->braces = 1;
  else if (strchr(";{}", *at) || (*at == '=' && r->first && !r->is_operator))
    end_declaration(r);
}

wc_outline wc_outline_of(const char *source) {
  char *text = bare_copy(source);
  reader r = {.line = 1};
  for (const char *at = text; *at;)
    if (*at == '#')
      at = read_directive(&r, at);
    else if (wc_is_word(*at))
      at = read_word(&r, at);
    else {
      r.line += *at == '\n';
      read_mark(&r, at++);
    }
  free(text);
  return r.outline;
}
