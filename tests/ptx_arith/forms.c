#include "tests/ptx_arith/forms.h"

#include "base/files.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Expands the first braces, and then the rest. They do not nest, and `\,` is a plain comma. */
static void expand(const char *pattern, wc_strings *texts) {
  const char *open = strchr(pattern, '{');
  if (!open) {
    wc_strings_add(texts, pattern);
    return;
  }
  const char *close = strchr(open, '}');
  if (!close)
    wc_die("unclosed brace in %s", pattern);
  for (const char *at = open + 1; at <= close; at++) {
    wc_text choice = {0};
    wc_text_add(&choice, pattern, (size_t)(open - pattern));
    for (; at < close && *at != ','; at++) {
      at += *at == '\\';
      wc_text_add(&choice, at, 1);
    }
    wc_text_printf(&choice, "%s", close + 1);
    expand(wc_text_str(&choice), texts);
    wc_text_free(&choice);
  }
}

static ptx_type nth_type(const char *spelling, int n) {
  for (const char *dot = strchr(spelling, '.'); dot; dot = strchr(dot + 1, '.')) {
    ptx_type type = ptx_type_named(dot + 1, (unsigned)strcspn(dot + 1, "."));
    if (type && n-- == 0)
      return type;
  }
  return PTX_NO_TYPE;
}

static operand parse_operand(const form *f, const char *word) {
  if (!strcmp(word, "[cell]"))
    return (operand){.kind = CELL, .type = f->operands[0].type, .rows = f->operands[0].rows};
  if (!strcmp(word, "[tile]"))
    return (operand){.kind = TILE, .type = PTX_B64, .rows = TILE_ROWS};
  if (!strcmp(word, "[row]"))
    return (operand){.kind = ROW, .type = PTX_B64, .rows = SHARED_ROWS};
  char *end;
  long number = strtol(word, &end, 0);
  if (!*end)
    return (operand){.kind = LITERAL, .literal = number};

  operand o = {.rows = 1, .vector = *end == '*'};
  if (o.vector) {
    o.rows = (unsigned)number;
    word = end + 1;
  }
  if (*word == '!' || *word == '-')
    o.sign = *word++;
  unsigned length = (unsigned)strcspn(word, ".");
  if (word[length])
    snprintf(o.selector, sizeof o.selector, "%s", word + length + 1);
  o.below_32 = !strcmp(word, "lane");
  o.type = o.below_32     ? PTX_U32
           : *word == '$' ? nth_type(f->spelling, word[1] - '0')
                          : ptx_type_named(word, length);
  if (!o.type)
    wc_die("no type for %s in %s", word, f->text);
  return o;
}

static void parse_form(char *text, form *f) {
  snprintf(f->text, sizeof f->text, "%s", text);
  char *rest;
  snprintf(f->spelling, sizeof f->spelling, "%s", strtok_r(text, " ", &rest));
  f->matrix = strstr(f->spelling, ".sync") != NULL;
  f->approximate = strstr(f->spelling, ".approx") || strstr(f->spelling, ".full");
  f->carries = strstr(f->spelling, ".cc") || !strncmp(f->spelling, "addc", 4) ||
               !strncmp(f->spelling, "subc", 4) || !strncmp(f->spelling, "madc", 4);
  f->trials = !f->matrix ? 256 : strchr(rest, '[') ? 16 : 64;

  unsigned destinations = strchr(rest, '|') ? 2 : 1;
  for (char *word; (word = strtok_r(NULL, ", |", &rest)); f->count++) {
    if (f->count == MOST_OPERANDS)
      wc_die("too many operands in %s", f->text);
    operand o = parse_operand(f, word);
    o.written = f->count < destinations;
    unsigned *rows = o.written ? &f->outputs : &f->inputs;
    o.first = *rows;
    *rows += o.rows;
    f->operands[f->count] = o;
  }
  f->inputs += f->carries;
  f->outputs += f->carries;
}

const form *all_forms(size_t *count) {
  static form *forms;
  static size_t known;
  if (!forms) {
    wc_text table = {0};
    wc_error error;
    if (!wc_read_file("tests/ptx_arith/forms.txt", 1 << 20, &table, &error))
      wc_die("%s", error.text);
    wc_strings texts = {0};
    for (char *rest = table.data, *line; (line = strsep(&rest, "\n"));)
      if (*line && *line != '#')
        expand(line, &texts);
    forms = wc_zalloc(texts.count, sizeof *forms);
    for (; known < texts.count; known++)
      parse_form(texts.items[known], &forms[known]);
    wc_strings_free(&texts);
    wc_text_free(&table);
  }
  *count = known;
  return forms;
}

unsigned register_bits(const form *f, const operand *o) {
  unsigned bits = ptx_type_bits(o->type), least = f->matrix ? 32 : 16;
  return o->type == PTX_PRED ? 1 : bits < least ? least : bits;
}
