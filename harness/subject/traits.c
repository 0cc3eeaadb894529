#include "subject/traits.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/suggest.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FLAG, LOWER_LIMIT, UPPER_LIMIT, KEY } trait_form;

typedef struct {
  const char *name;
  trait_form form;
  size_t offset;
  uint64_t least, most;
} trait;

#define AT(field) offsetof(wc_traits, field)
static const trait known[] = {
    {"inplace", FLAG, AT(inplace), 0, 0},
    {"graph", FLAG, AT(graph), 0, 0},
    {"deterministic", FLAG, AT(deterministic), 0, 0},
    {"reentrant", FLAG, AT(reentrant), 0, 0},
    {"any-scratch", FLAG, AT(any_scratch), 0, 0},
    {"validates", FLAG, AT(validates), 0, 0},
    {"survives-oom", FLAG, AT(survives_oom), 0, 0},
    {"min-n", LOWER_LIMIT, AT(min_n), 0, UINT64_MAX},
    {"max-n", UPPER_LIMIT, AT(max_n), 0, UINT64_MAX},
    {"max-k", UPPER_LIMIT, AT(max_k), 0, UINT64_MAX},
    {"align", LOWER_LIMIT, AT(align), 1, 4096},
    {"no-nan", FLAG, AT(no_nan), 0, 0},
    {"no-inf", FLAG, AT(no_inf), 0, 0},
    {"no-subnormal", FLAG, AT(no_subnormal), 0, 0},
    {"unordered", FLAG, AT(unordered), 0, 0},
    {"values-only", FLAG, AT(values_only), 0, 0},
    {"default-stream", FLAG, AT(default_stream), 0, 0},
    {"clobbers-input", FLAG, AT(clobbers_input), 0, 0},
    {"reserved-key", KEY, AT(reserved_keys), 0, UINT64_MAX},
    {"lossy-overflow", FLAG, AT(lossy_overflow), 0, 0},
    {"max-load", UPPER_LIMIT, AT(max_load), 0, 100},
    {"no-reuse", FLAG, AT(no_reuse), 0, 0},
};

wc_traits wc_default_traits(void) {
  return (wc_traits){.max_n = UINT64_MAX, .max_k = UINT64_MAX, .align = 1, .max_load = 85};
}

static bool add_key(wc_traits *traits, uint64_t key, wc_error *error) {
  for (size_t i = 0; i < traits->reserved_key_count; i++)
    if (traits->reserved_keys[i] == key)
      return true;
  if (traits->reserved_key_count == WC_MAX_RESERVED_KEYS)
    return wc_refuse(error, "more than %d reserved keys", WC_MAX_RESERVED_KEYS);
  traits->reserved_keys[traits->reserved_key_count++] = key;
  return true;
}

static bool add_known(wc_traits *traits, const trait *which, const char *text, wc_error *error) {
  void *field = (char *)traits + which->offset;
  if (which->form == FLAG) {
    *(bool *)field = true;
    return !text || wc_refuse(error, "the trait %s takes no value", which->name);
  }
  uint64_t value = 0;
  if (!text || wc_count_parse(text, &value) != WC_NUMBER_OK || value < which->least ||
      value > which->most)
    return wc_refuse(
        error, "the trait %s needs a whole number from %" PRIu64 " to %" PRIu64 ", as in %s=16",
        which->name, which->least, which->most, which->name);
  if (which->offset == AT(align) && (value & (value - 1)))
    return wc_refuse(error, "the trait align needs a power of two, not %s", text);
  if (which->form == KEY)
    return add_key(traits, value, error);
  uint64_t *limit = field;
  if (which->form == LOWER_LIMIT ? value > *limit : value < *limit)
    *limit = value;
  return true;
}

static bool add_word(wc_traits *traits, char *word, wc_error *error) {
  char *value = strchr(word, '=');
  if (value)
    *value++ = '\0';
  wc_suggestion suggestion = {.typed = word};
  for (size_t i = 0; i < WC_COUNT(known); i++) {
    if (strcmp(word, known[i].name) == 0)
      return add_known(traits, &known[i], value, error);
    wc_suggest(&suggestion, known[i].name);
  }
  if (suggestion.text[0])
    return wc_refuse(error, "unknown trait \"%s\"%s", word, suggestion.text);
  wc_error_set(error, "unknown trait \"%s\"; separate traits by blanks, and choose from", word);
  for (size_t i = 0; i < WC_COUNT(known); i++)
    wc_error_set(error, "%s %s%s", error->text, known[i].name, known[i].form == FLAG ? "" : "=N");
  return false;
}

bool wc_traits_add(wc_traits *traits, const char *text, wc_error *error) {
  char *copy = wc_strdup(text), *rest = NULL;
  bool ok = true;
  for (char *word = strtok_r(copy, " \t\r\n", &rest); ok && word;
       word = strtok_r(NULL, " \t\r\n", &rest))
    ok = add_word(traits, word, error);
  free(copy);
  if (ok && traits->min_n > traits->max_n)
    return wc_refuse(error, "the traits min-n=%" PRIu64 " and max-n=%" PRIu64 " allow no size",
                     traits->min_n, traits->max_n);
  return ok;
}

static void list_number(wc_strings *words, const char *name, uint64_t value) {
  char *word = wc_format("%s=%" PRIu64, name, value);
  wc_strings_add(words, word);
  free(word);
}

void wc_traits_list(const wc_traits *traits, wc_strings *words) {
  const wc_traits defaults = wc_default_traits();
  for (const trait *which = known; which < known + WC_COUNT(known); which++) {
    const void *field = (const char *)traits + which->offset;
    if (which->form == FLAG) {
      if (*(const bool *)field)
        wc_strings_add(words, which->name);
    } else if (which->form == KEY) {
      for (size_t i = 0; i < traits->reserved_key_count; i++)
        list_number(words, which->name, traits->reserved_keys[i]);
    } else if (memcmp(field, (const char *)&defaults + which->offset, sizeof(uint64_t)) != 0)
      list_number(words, which->name, *(const uint64_t *)field);
  }
}
