/* Each function starts a random stream from the case's seed and its thread's place in the grid, and
 * takes one number from it before each access or barrier. So a seed gives the same sleeps again.
 * Nothing is removed or reordered: any result of the new code is a legal result of the old. */
#include "subject/jitter_ptx.h"

#include "device/gpu/jitter.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It is weak so that separately compiled files share one. */
static const char variable[] = "\n.weak .global .align 16 .b32 " WC_JITTER_VARIABLE "[8];\n";
_Static_assert(sizeof(wc_jitter_settings) == 8 * sizeof(uint32_t), "the PTX has the same layout");

#define STIR(value)                                                                                \
  "\tmov.u32 %wc_a, " value ";\n"                                                                  \
  "\tadd.u32 %wc_state, %wc_state, %wc_a;\n"                                                       \
  "\tmul.lo.u32 %wc_state, %wc_state, 0x9e3779b1;\n"                                               \
  "\tshr.u32 %wc_a, %wc_state, 15;\n"                                                              \
  "\txor.b32 %wc_state, %wc_state, %wc_a;\n"

#define NEXT_DIMENSION(axis)                                                                       \
  "\tmov.u32 %wc_a, %ntid." axis ";\n"                                                             \
  "\tmov.u32 %wc_d, %tid." axis ";\n"                                                              \
  "\tmad.lo.u32 %wc_c, %wc_c, %wc_a, %wc_d;\n"

/* clang-format off */
static const char prologue[] =
    "\n\t.reg .b32 %wc_state, %wc_odds, %wc_a, %wc_b, %wc_c, %wc_d;\n"
    "\t.reg .pred %wc_awake;\n"
    "\tld.global.v4.u32 {%wc_state, %wc_odds, %wc_b, %wc_d}, [" WC_JITTER_VARIABLE "];\n"
    "\tmov.u32 %wc_c, %tid.z;\n"
    NEXT_DIMENSION("y")
    NEXT_DIMENSION("x")
    "\tand.b32 %wc_c, %wc_c, %wc_b;\n"
    STIR("%wc_c")
    STIR("%ctaid.x")
    STIR("%ctaid.y")
    STIR("%ctaid.z");
/* clang-format on */

/* The braces make the label local. A thread that finds the time is up sets its odds to zero. */
static const char delay[] =
    "{\n"
    "\tmad.lo.u32 %wc_state, %wc_state, 747796405, 2891336453;\n"
    "\tsetp.ge.u32 %wc_awake, %wc_state, %wc_odds;\n"
    "\t@%wc_awake bra $wc_go_on;\n"
    "\tld.global.v4.u32 {%wc_a, %wc_b, %wc_c, %wc_d}, [" WC_JITTER_VARIABLE "+16];\n"
    "\tmov.u32 %wc_d, %globaltimer_lo;\n"
    "\tsub.u32 %wc_d, %wc_d, %wc_b;\n"
    "\tsetp.gt.u32 %wc_awake, %wc_d, %wc_c;\n"
    "\tselp.u32 %wc_odds, 0, %wc_odds, %wc_awake;\n"
    "\tmul.lo.u32 %wc_b, %wc_state, 0x9e3779b1;\n"
    "\tmul.hi.u32 %wc_a, %wc_a, %wc_b;\n"
    "\t@!%wc_awake nanosleep.u32 %wc_a;\n"
    "$wc_go_on:\n"
    "\t}\n\t";

/* Extended globs on an instruction's name with its modifiers. */
static const char shared_with_others[] = "@(ld|st|atom|red|cp.async|cp.reduce|ldmatrix|stmatrix|"
                                         "wmma.load|wmma.store|bar|barrier|mbarrier).*";
static const char private_or_constant[] = "*.@(param|local|const|nc)@(.|::)*";
static const char plain_load[] = "ld.!(*@(volatile|relaxed|acquire)*)";

/* A multiprocessor holds all the threads it can at this many registers each. More come in steps. */
enum { FREE_REGISTERS = 32, REGISTER_STEP = 8, MOST_REGISTERS = 255, WORD_SIZE = 128 };

typedef struct {
  const char *at;     /* the next character to read */
  const char *copied; /* the text before this is in `out` */
  const wc_jitter_options *options;
  wc_text *out;
  size_t delays;
} rewriter;

static void insert(rewriter *r, const char *place, const char *text) {
  wc_text_add(r->out, r->copied, (size_t)(place - r->copied));
  wc_text_add(r->out, text, strlen(text));
  r->copied = place;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static const char *past(const char *text, const char *end) {
  const char *found = strstr(text, end);
  return found ? found + strlen(end) : text + strlen(text);
}

/* Skips blanks and comments. */
static const char *next_token(const char *at) {
  for (;;)
    if (isspace((unsigned char)*at))
      at++;
    else if (starts_with(at, "//"))
      at = past(at, "\n");
    else if (starts_with(at, "/*"))
      at = past(at + 2, "*/");
    else
      return at;
}

/* A token is a string, a word such as `ld.shared::cta.u32` or `@!%p1`, or any other character. */
static const char *token_end(const char *start) {
  if (*start == '"')
    return past(start + 1, "\"");
  const char *at = start;
  while (*at && (isalnum((unsigned char)*at) || strchr("_$%.@!", *at) || starts_with(at, "::")))
    at += *at == ':' ? 2 : 1;
  return at + (at == start && *at);
}

/* Reads a token, cut to WORD_SIZE, and returns where it starts. */
static const char *read_token(rewriter *r, char *word) {
  const char *start = next_token(r->at);
  r->at = token_end(start);
  snprintf(word, WORD_SIZE, "%.*s", (int)(r->at - start), start);
  return start;
}

static void finish_statement(rewriter *r) {
  for (char word[WORD_SIZE]; read_token(r, word), *word && *word != ';';)
    continue;
}

static bool matches(const char *pattern, const char *word) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

/* Reads the rest of the instruction that `word` starts. A run of like loads gets one delay, which
 * keeps unrolled code quick to assemble. `previous` is the last access of this basic block. */
static void rewrite_instruction(rewriter *r, const char *start, char *word, char *previous) {
  if (*word == '@')
    read_token(r, word);
  if (matches(shared_with_others, word) && !matches(private_or_constant, word)) {
    if (strcmp(word, previous) != 0 || !matches(plain_load, word)) {
      insert(r, start, delay);
      r->delays++;
    }
    memcpy(previous, word, WORD_SIZE);
  } else if (starts_with(word, "bra") || starts_with(word, "call"))
    *previous = '\0';
  finish_statement(r);
}

static void rewrite_body(rewriter *r) {
  char word[WORD_SIZE], previous[WORD_SIZE] = "";
  insert(r, r->at, prologue);
  for (size_t depth = 1; depth > 0;) {
    const char *start = read_token(r, word);
    if (!*word)
      return;
    if (*word == '{' || *word == '}')
      depth = *word == '{' ? depth + 1 : depth - 1;
    else if (strcmp(word, ".loc") == 0)
      r->at = past(r->at, "\n");
    else if (*next_token(r->at) == ':') {
      read_token(r, word);
      *previous = '\0';
    } else if (strcmp(word, ".pragma") == 0 && starts_with(next_token(r->at), "\"used_bytes")) {
      finish_statement(r); /* nothing may come between it and the load that it describes */
      read_token(r, word);
      rewrite_instruction(r, start, word, previous);
    } else if (*word != ';')
      rewrite_instruction(r, start, word, previous);
  }
}

/* The fewest registers that a tool reports for the kernel on any architecture, or 0. */
static long fewest_registers(const char *usage, const char *heading, const char *before_count) {
  long fewest = 0;
  for (const char *at = usage; (at = strstr(at, heading));) {
    at = past(at, before_count);
    const long count = strtol(at, NULL, 10);
    fewest = fewest && fewest < count ? fewest : count;
  }
  return fewest;
}

/* The linker's count comes first, since it includes the functions that the kernel calls. */
static void limit_registers(rewriter *r, const char *name, const char *body) {
  const int length = (int)(token_end(name) - name);
  char *linked = wc_format("Function properties for '%.*s'", length, name);
  char *assembled = wc_format("Compiling entry function '%.*s'", length, name);
  long count = fewest_registers(r->options->resource_usage, linked, ": used ");
  if (!count)
    count = fewest_registers(r->options->resource_usage, assembled, ": Used ");
  free(linked);
  free(assembled);
  if (!count || count > MOST_REGISTERS - REGISTER_STEP + 1)
    return;
  count = (count + REGISTER_STEP - 1) / REGISTER_STEP * REGISTER_STEP;
  char limit[WORD_SIZE];
  snprintf(limit, sizeof limit, ".maxnreg %ld\n", count < FREE_REGISTERS ? FREE_REGISTERS : count);
  insert(r, body, limit);
}

/* Starts after `.entry` or `.func`. A declaration has no body. */
static void rewrite_function(rewriter *r, bool is_kernel) {
  const char *name = next_token(r->at), *last = NULL;
  bool limited = false;
  char word[WORD_SIZE];
  do {
    last = read_token(r, word);
    limited |= strcmp(word, ".maxnreg") == 0;
  } while (*word && *word != '{' && *word != ';');
  if (*word != '{' || (!is_kernel && r->options->kernels_only))
    return;
  if (is_kernel && !limited)
    limit_registers(r, name, last);
  rewrite_body(r);
}

size_t wc_jitter_ptx(const char *ptx, const wc_jitter_options *options, wc_text *out) {
  rewriter r = {.at = ptx, .copied = ptx, .options = options, .out = out};
  for (char word[WORD_SIZE]; read_token(&r, word), *word;)
    if (strcmp(word, ".address_size") == 0) {
      read_token(&r, word);
      insert(&r, r.at, variable);
    } else if (strcmp(word, ".entry") == 0 || strcmp(word, ".func") == 0)
      rewrite_function(&r, strcmp(word, ".entry") == 0);
  insert(&r, r.at, "");
  return r.delays;
}

void wc_key_add_jitter(wc_cache_key *key) {
  const char *const texts[] = {variable,  prologue, delay, shared_with_others, private_or_constant,
                               plain_load};
  for (size_t i = 0; i < WC_COUNT(texts); i++)
    wc_key_add(key, texts[i], strlen(texts[i]));
}
