#include "base/expression.h"

#include "base/suggest.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 32, LONGEST_WORD = 64 };

typedef struct {
  const char *at, *end;
  wc_variables variables;
  int depth;
  wc_error *error;
} reader;

static bool read_sum(reader *r, wc_variable *result);

/* The next character that is no blank, or 0 at the end. */
static char peek(reader *r) {
  while (r->at < r->end && isspace((unsigned char)*r->at))
    r->at++;
  if (r->at == r->end)
    return 0;
  return *r->at;
}

static bool take(reader *r, char mark) { return peek(r) == mark && ++r->at; }

static bool unexpected(reader *r, const char *wanted) {
  if (!peek(r))
    return wc_refuse(r->error, "%s is missing at the end", wanted);
  return wc_refuse(r->error, "%s is expected at \"%.*s\"", wanted, (int)(r->end - r->at), r->at);
}

static bool is_exponent_sign(const char *word, size_t length, char c) {
  return (c == '+' || c == '-') && !isalpha((unsigned char)word[0]) && word[0] != '_' &&
         tolower((unsigned char)word[length - 1]) == (strpbrk(word, "xX") ? 'p' : 'e');
}

static void read_word(reader *r, char word[LONGEST_WORD]) {
  for (size_t length = 0; r->at < r->end && length + 1 < LONGEST_WORD; word[length++] = *r->at++)
    if (!isalnum((unsigned char)*r->at) && *r->at != '_' && *r->at != '.' &&
        !(length && is_exponent_sign(word, length, *r->at)))
      break;
}

static bool read_number(reader *r, const char *word, wc_variable *result) {
  char *rest = NULL;
  result->value = strtold(word, &rest);
  result->whole = !strchr(word, '.') && result->value == floorl(result->value);
  if (word[0] == '0' && isdigit((unsigned char)word[1]))
    return wc_refuse(r->error, "\"%s\" starts with 0; write a number without separators", word);
  return (rest != word && (!*rest || strcmp(rest, "f") == 0)) ||
         wc_refuse(r->error, "\"%s\" is not a number", word);
}

static bool read_extremum(reader *r, bool least, wc_variable *result) {
  wc_variable other = {0};
  if (!read_sum(r, result) || !(take(r, ',') || unexpected(r, "a comma")) || !read_sum(r, &other))
    return false;
  result->value = (other.value < result->value) == least ? other.value : result->value;
  result->whole &= other.whole;
  return take(r, ')') || unexpected(r, "\")\"");
}

static bool read_operand(reader *r, wc_variable *result) {
  if (take(r, '('))
    return read_sum(r, result) && (take(r, ')') || unexpected(r, "\")\""));
  char word[LONGEST_WORD] = "";
  read_word(r, word);
  if (!word[0])
    return unexpected(r, "a number");
  if (isdigit((unsigned char)word[0]) || word[0] == '.')
    return read_number(r, word, result);
  if ((strcmp(word, "min") == 0 || strcmp(word, "max") == 0) && take(r, '('))
    return read_extremum(r, word[1] == 'i', result);
  wc_suggestion suggestion = {.typed = word};
  for (size_t i = 0; i < r->variables.count; i++) {
    if (strcmp(word, r->variables.items[i].name) == 0)
      return *result = r->variables.items[i], true;
    wc_suggest(&suggestion, r->variables.items[i].name);
  }
  return wc_refuse(r->error, "\"%s\" is neither a number nor an earlier size or scalar%s", word,
                   suggestion.text);
}

/* A power binds more tightly than a sign, so -2^31 is the least int. */
static bool read_factor(reader *r, wc_variable *result) {
  if (++r->depth > DEEPEST)
    return wc_refuse(r->error, "it is nested more than %d deep", DEEPEST);
  const bool negated = take(r, '-');
  bool ok = negated || take(r, '+') ? read_factor(r, result) : read_operand(r, result);
  wc_variable exponent = {0};
  if (ok && take(r, '^') && (ok = read_factor(r, &exponent))) {
    result->value = powl(result->value, exponent.value);
    result->whole &= exponent.whole && exponent.value >= 0;
  }
  result->value = negated ? -result->value : result->value;
  r->depth--;
  return ok;
}

static bool read_product(reader *r, wc_variable *result) {
  bool ok = read_factor(r, result);
  for (char mark; ok && (mark = peek(r)) && strchr("*/%", mark);) {
    wc_variable other = {0};
    r->at++;
    ok = read_factor(r, &other);
    result->whole &= other.whole;
    if (mark == '*')
      result->value *= other.value;
    else if (mark == '%')
      result->value = fmodl(result->value, other.value);
    else
      result->value =
          result->whole ? truncl(result->value / other.value) : result->value / other.value;
  }
  return ok;
}

static bool read_sum(reader *r, wc_variable *result) {
  bool ok = read_product(r, result);
  for (char mark; ok && ((mark = peek(r)) == '+' || mark == '-');) {
    wc_variable other = {0};
    r->at++;
    ok = read_product(r, &other);
    result->whole &= other.whole;
    result->value += mark == '+' ? other.value : -other.value;
  }
  return ok;
}

bool wc_evaluate(const char *text, const char *end, wc_variables variables, long double *value,
                 wc_error *error) {
  reader r = {text, end, variables, 0, error};
  wc_variable result = {0};
  if (!read_sum(&r, &result) || (peek(&r) && !unexpected(&r, "an operator")))
    return false;
  *value = result.value;
  return isfinite(*value) ||
         wc_refuse(error, "\"%.*s\" divides by zero or overflows", (int)(end - text), text);
}
