#include "tools/mutate/edits.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const wc_tokens *tokens;
  wc_edit_sink *sink;
  void *context;
} search;

static void offer(const search *s, uint32_t first, uint32_t end, const char *replacement,
                  const char *change) {
  s->sink(s->context, &(wc_edit){first, end, replacement, change});
}

/* Whether no blank stands between the token and the one before it. */
static bool is_attached(const wc_tokens *tokens, uint32_t i) {
  return tokens->at[i - 1].text + tokens->at[i - 1].length == tokens->at[i].text;
}

/* The `>` that closes the template arguments opened at `open`, or 0 if that is no such bracket. */
static uint32_t template_end(const wc_tokens *tokens, uint32_t open) {
  if (!wc_token_is(tokens, open, "<") || tokens->at[open - 1].kind != WC_TOKEN_NAME ||
      !is_attached(tokens, open) || wc_token_among(tokens, open + 1, " < = "))
    return 0;
  uint32_t depth = 0;
  for (uint32_t i = open; i + 1 < tokens->count; i = tokens->at[i].partner + 1) {
    const bool logical = wc_token_among(tokens, i, " & | ") &&
                         *tokens->at[i + 1].text == *tokens->at[i].text &&
                         !wc_token_is(tokens, i + 2, ">");
    if (logical || wc_token_among(tokens, i, " ; ? { ) ] } "))
      break;
    depth += wc_token_is(tokens, i, "<") && tokens->at[i - 1].kind == WC_TOKEN_NAME &&
             is_attached(tokens, i);
    if (wc_token_is(tokens, i, ">") && --depth == 0)
      return i;
  }
  return 0;
}

/* ---- Operators ---- */

static const char comparison[] = "comparison", arithmetic[] = "operator";

typedef enum { BINARY, PREFIX, ANYWHERE } fixity;

/* Longest first. A row with no replacement keeps a shorter one from matching. */
static const struct {
  const char *text, *replacement, *change;
  fixity place;
} operators[] = {
    {"<<<", NULL, NULL, BINARY},        {">>>", NULL, NULL, BINARY},
    {"<<=", ">>=", arithmetic, BINARY}, {">>=", "<<=", arithmetic, BINARY},
    {"<=", "<", comparison, BINARY},    {">=", ">", comparison, BINARY},
    {"==", "!=", comparison, BINARY},   {"!=", "==", comparison, BINARY},
    {"<<", ">>", arithmetic, BINARY},   {">>", "<<", arithmetic, BINARY},
    {"&&", "||", arithmetic, BINARY},   {"||", "&&", arithmetic, BINARY},
    {"++", "--", arithmetic, ANYWHERE}, {"--", "++", arithmetic, ANYWHERE},
    {"+=", "-=", arithmetic, BINARY},   {"-=", "+=", arithmetic, BINARY},
    {"*=", "+=", arithmetic, BINARY},   {"/=", "-=", arithmetic, BINARY},
    {"%=", "/=", arithmetic, BINARY},   {"&=", "|=", arithmetic, BINARY},
    {"|=", "&=", arithmetic, BINARY},   {"^=", "|=", arithmetic, BINARY},
    {"<", "<=", comparison, BINARY},    {">", ">=", comparison, BINARY},
    {"+", "-", arithmetic, BINARY},     {"-", "+", arithmetic, BINARY},
    {"*", "+", arithmetic, BINARY},     {"/", "*", arithmetic, BINARY},
    {"%", "/", arithmetic, BINARY},     {"&", "|", arithmetic, BINARY},
    {"|", "&", arithmetic, BINARY},     {"^", "|", arithmetic, BINARY},
    {"!", "", arithmetic, PREFIX},      {"~", "", arithmetic, PREFIX},
};

static const char not_operands[] = " return case else do throw operator const volatile auto void "
                                   "char short int long unsigned float double bool __restrict__ ";

/* In `T *p`, `T* p` and `(T *)`, the mark belongs to a type. */
static bool is_binary(const wc_tokens *tokens, uint32_t i, uint32_t end) {
  const wc_token *left = &tokens->at[i - 1];
  if (left->kind == WC_TOKEN_MARK ? !wc_token_among(tokens, i - 1, " ) ] } + - ")
                                  : wc_token_among(tokens, i - 1, not_operands))
    return false;
  if (wc_token_among(tokens, i - 1, " + - ") && *left[-1].text != *left->text)
    return false;
  return !wc_token_among(tokens, end, " ) , > ; ] ") &&
         (!wc_token_among(tokens, i, " * & ") ||
          is_attached(tokens, i) == is_attached(tokens, end));
}

/* Returns the token after the operator. */
static uint32_t edit_operator(const search *s, uint32_t i) {
  for (size_t k = 0; k < WC_COUNT(operators); k++) {
    const uint32_t length = (uint32_t)strlen(operators[k].text);
    if (strncmp(s->tokens->at[i].text, operators[k].text, length) != 0)
      continue;
    if (operators[k].replacement &&
        (operators[k].place != BINARY || is_binary(s->tokens, i, i + length)))
      offer(s, i, i + length, operators[k].replacement, operators[k].change);
    return i + length;
  }
  return i + 1;
}

/* ---- Numbers and names ---- */

static void offer_number(const search *s, uint32_t i, uint64_t value, bool hex,
                         const char *suffix) {
  const wc_token *token = &s->tokens->at[i];
  const int suffix_length = (int)(token->text + token->length - suffix);
  char *text =
      wc_format(hex ? "0x%" PRIx64 "%.*s" : "%" PRIu64 "%.*s", value, suffix_length, suffix);
  offer(s, i, i + 1, text, "off by one");
  free(text);
}

/* A mask has its lowest bit flipped, which keeps its type. */
static void edit_number(const search *s, uint32_t i) {
  const wc_token *token = &s->tokens->at[i];
  char *suffix = NULL;
  const uint64_t value = strtoull(token->text, &suffix, 0);
  if (!isdigit((unsigned char)*token->text) || wc_token_is(s->tokens, i - 1, ".") ||
      suffix + strspn(suffix, "uUlL") < token->text + token->length)
    return;
  if (tolower(token->text[1]) == 'x') {
    offer_number(s, i, value ^ 1, true, suffix);
    return;
  }
  offer_number(s, i, value + 1, false, suffix);
  if (value > 0)
    offer_number(s, i, value - 1, false, suffix);
}

/* The tokens part 1e-5 after the e. */
static bool lacks_exponent(const wc_token *number) {
  return isdigit((unsigned char)*number->text) && tolower(number->text[1]) != 'x' &&
         tolower(number->text[number->length - 1]) == 'e';
}

static const struct {
  const char *name, *stored; /* in terms of `old` and the arguments `v` and `w` */
} atomics[] = {{"atomicAdd", "old + v"},
               {"atomicSub", "old - v"},
               {"atomicExch", "v"},
               {"atomicMin", "v < old ? v : old"},
               {"atomicMax", "v > old ? v : old"},
               {"atomicInc", "old >= v ? 0 : old + 1"},
               {"atomicDec", "old == 0 || old > v ? v : old - 1"},
               {"atomicAnd", "old & v"},
               {"atomicOr", "old | v"},
               {"atomicXor", "old ^ v"},
               {"atomicCAS", NULL}};

static void edit_atomic(const search *s, uint32_t i) {
  const wc_token *token = &s->tokens->at[i];
  const size_t length = strcspn(token->text, "_( \t\r\n"); /* without _block or _system */
  for (size_t k = 0; k < WC_COUNT(atomics); k++) {
    if (length != strlen(atomics[k].name) || strncmp(token->text, atomics[k].name, length) != 0)
      continue;
    char *text = atomics[k].stored
                     ? wc_format("[](auto *p, auto v) { auto old = *p; *p = %s; return old; }",
                                 atomics[k].stored)
                     : wc_strdup("[](auto *p, auto v, auto w) { auto old = *p; "
                                 "if (old == decltype(old)(v)) *p = w; return old; }");
    offer(s, i, i + 1, text, "atomic made plain");
    free(text);
  }
}

static void edit_name(const search *s, uint32_t i) {
  const wc_tokens *tokens = s->tokens;
  const bool called = wc_token_is(tokens, i + 1, "(") || template_end(tokens, i + 1);
  if (wc_token_among(tokens, i, " true false "))
    offer(s, i, i + 1, wc_token_is(tokens, i, "true") ? "false" : "true", "constant");
  else if (called && wc_token_among(tokens, i, " min max "))
    offer(s, i, i + 1, wc_token_is(tokens, i, "min") ? "max" : "min", arithmetic);
  else if (wc_token_among(tokens, i,
                          " memory_order_acquire memory_order_release memory_order_acq_rel "
                          "memory_order_seq_cst "))
    offer(s, i, i + 1, "memory_order_relaxed", "dropped fence");
  else if (called)
    edit_atomic(s, i);
}

/* ---- Statements ---- */

static bool follows_condition(const wc_tokens *tokens, uint32_t i) {
  return wc_token_is(tokens, i - 1, ")") &&
         wc_token_among(tokens, tokens->at[i - 1].partner - 1, " if for while constexpr ");
}

static bool starts_statement(const wc_tokens *tokens, uint32_t i) {
  if (wc_token_is(tokens, i - 1, "}")) { /* of a block, and not of a lambda or a list of values */
    const uint32_t open = tokens->at[i - 1].partner;
    return follows_condition(tokens, open) || wc_token_among(tokens, open - 1, " else ; { } ");
  }
  if (wc_token_is(tokens, i - 1, ":")) {
    while (i > 1 && !wc_token_among(tokens, i - 1, " ; { } case default "))
      i--;
    return wc_token_among(tokens, i - 1, " case default ");
  }
  return wc_token_among(tokens, i - 1, " ; { else do ") || follows_condition(tokens, i);
}

static bool starts_declaration(const wc_tokens *tokens, uint32_t i) {
  while (tokens->at[i].kind == WC_TOKEN_NAME) {
    const uint32_t closing = template_end(tokens, i + 1);
    i = (closing ? closing : i) + 1;
    if (!wc_token_is(tokens, i, "::"))
      return tokens->at[i].kind == WC_TOKEN_NAME ||
             (wc_token_among(tokens, i, " * & ") && !wc_token_is(tokens, i + 1, "="));
    i++;
  }
  return false;
}

/* The semicolon of the statement at `i`, if that can be left out; else 0. */
static uint32_t droppable_end(const wc_tokens *tokens, uint32_t i) {
  if (!starts_statement(tokens, i) || starts_declaration(tokens, i) ||
      wc_token_among(tokens, i, " ; { if else for while do switch case default try catch ") ||
      (wc_token_is(tokens, i, "return") && !wc_token_is(tokens, i + 1, ";")))
    return 0;
  for (; i + 1 < tokens->count && !wc_token_among(tokens, i, " ) ] } ");
       i = tokens->at[i].partner + 1)
    if (wc_token_is(tokens, i, ";"))
      return i;
  return 0;
}

static const char *dropped_kind(const wc_tokens *tokens, uint32_t i, uint32_t end) {
  if (wc_token_among(tokens, i, " __syncthreads __syncwarp ") ||
      wc_token_is(tokens, end - 3, "sync"))
    return "dropped barrier";
  return strncmp(tokens->at[i].text, "__threadfence", strlen("__threadfence")) == 0
             ? "dropped fence"
             : "dropped statement";
}

void wc_find_edits(const wc_tokens *tokens, uint32_t first, uint32_t end, wc_edit_sink *sink,
                   void *context) {
  const search s = {tokens, sink, context};
  bool *is_bracket = wc_zalloc(tokens->count, sizeof(bool)); /* of template arguments */
  uint32_t header_end = 0;                                   /* of the latest `for (;;)` */
  for (uint32_t i = first, next; i < end; i = next) {
    next = i + 1;
    if (wc_token_among(tokens, i, " assert static_assert ") && wc_token_is(tokens, next, "(")) {
      next = tokens->at[next].partner + 1; /* they check the code, and are no part of its work */
      continue;
    }
    const uint32_t semicolon = i > header_end ? droppable_end(tokens, i) : 0;
    if (semicolon)
      offer(&s, i, semicolon + 1, "{}", dropped_kind(tokens, i, semicolon));
    if (wc_token_is(tokens, i, "for"))
      header_end = tokens->at[next].partner;
    const uint32_t closing = template_end(tokens, i);
    if (closing)
      is_bracket[closing] = true;
    else if (tokens->at[i].kind == WC_TOKEN_NAME)
      edit_name(&s, i);
    else if (lacks_exponent(&tokens->at[i]))
      next = i + 3;
    else if (tokens->at[i].kind == WC_TOKEN_LITERAL)
      edit_number(&s, i);
    else if (tokens->at[i].length == 1 && !is_bracket[i])
      next = edit_operator(&s, i);
  }
  free(is_bracket);
}
