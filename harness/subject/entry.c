#include "subject/entry.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "subject/traits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const wc_suffix wc_number_types[] = {{"i32", WC_I32}, {"u32", WC_U32}, {"i64", WC_I64},
                                     {"u64", WC_U64}, {"f32", WC_F32}, {"f64", WC_F64},
                                     {NULL, WC_U8}};

size_t wc_function_count(const wc_pair *pair) {
  size_t count = 0;
  while (pair->functions && pair->functions[count])
    count++;
  return count ? count : 1;
}

static bool is_optional(const wc_pair *pair, size_t function) {
  return pair->functions && pair->functions[function][0] == '?';
}

/* wck_NAME[_FUNCTION][_TYPE] */
static char *stem(const wc_pair *pair, size_t function, const wc_suffix *suffix) {
  return wc_format("wck_%s%s%s%s%s", pair->name, pair->functions ? "_" : "",
                   pair->functions ? pair->functions[function] + is_optional(pair, function) : "",
                   suffix ? "_" : "", suffix ? suffix->name : "");
}

static bool starts_with_type(const char *variant, const wc_suffix *types) {
  for (; types && types->name; types++)
    if (strncmp(variant, types->name, strlen(types->name)) == 0)
      return true;
  return false;
}

static bool is_variant(const wc_pair *pair, const char *variant) {
  return *variant >= 'a' && *variant <= 'z' &&
         !variant[strspn(variant, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
         !starts_with_type(variant, wc_number_types) && !starts_with_type(variant, pair->types);
}

typedef struct {
  wc_suggestion suggestion;
  const char *rest; /* of the symbol, after the longest stem that it starts with */
  const wc_pair *pair;
  const wc_suffix *suffix;
  size_t function;
} match;

/* Compares the names without their common prefix wck_, which would make any two look alike. */
static void suggest_symbol(wc_suggestion *suggestion, const char *known) {
  const size_t prefix = strlen("wck_");
  wc_suggestion bare = {.typed = suggestion->typed + strnlen(suggestion->typed, prefix)};
  wc_suggest(&bare, known + prefix);
  if (bare.text[0])
    wc_suggest(suggestion, known);
}

static void try_stem(match *best, const wc_pair *pair, size_t function, const wc_suffix *suffix) {
  const char *symbol = best->suggestion.typed;
  char *known = stem(pair, function, suffix);
  const size_t length = strlen(known);
  suggest_symbol(&best->suggestion, known);
  if (strncmp(symbol, known, length) == 0 && (!symbol[length] || symbol[length] == '_') &&
      (!best->pair || symbol + length > best->rest))
    *best = (match){best->suggestion, symbol + length, pair, suffix, function};
  free(known);
}

bool wc_entry_of_symbol(const wc_pair *const *pairs, const char *symbol, wc_entry *entry,
                        wc_error *error) {
  match best = {.suggestion = {.typed = symbol}};
  for (; *pairs; pairs++)
    for (size_t function = 0; function < wc_function_count(*pairs); function++) {
      const wc_suffix *suffix = (*pairs)->types;
      do
        try_stem(&best, *pairs, function, suffix);
      while (suffix && (++suffix)->name);
    }
  if (!best.pair)
    return wc_refuse(
        error,
        "%s is no entry point%s If it is an algorithm of your own, name its pair, a .c "
        "file, as well: see `warpcheck new pair NAME`",
        symbol,
        best.suggestion.text[0] ? best.suggestion.text
                                : "; make it static, or drop the wck_ from its name.");
  if (*best.rest && !is_variant(best.pair, best.rest + 1))
    return wc_refuse(error,
                     "%s is no entry point: rename the variant \"%s\" so that it matches "
                     "[a-z][a-z0-9_]* and does not begin with a type",
                     symbol, best.rest + 1);
  *entry = (wc_entry){.pair = best.pair,
                      .suffix = best.suffix,
                      .functions = UINT32_C(1) << best.function,
                      .traits = wc_default_traits()};
  const int length =
      snprintf(entry->name, sizeof entry->name, "%s%s%s%s", best.pair->name, best.suffix ? "_" : "",
               best.suffix ? best.suffix->name : "", best.rest);
  if (length >= WC_ENTRY_NAME_SIZE)
    return wc_refuse(error, "%s: an entry's name has at most %d characters", symbol,
                     WC_ENTRY_NAME_SIZE - 1);
  entry->base_length = (size_t)length - strlen(best.rest);
  return true;
}

char *wc_entry_symbol(const wc_entry *entry, size_t function) {
  char *start = stem(entry->pair, function, entry->suffix);
  char *symbol = wc_format("%s%s", start, entry->name + entry->base_length);
  free(start);
  return symbol;
}

bool wc_entry_is_complete(const wc_entry *entry, wc_error *error) {
  for (size_t i = 0; i < wc_function_count(entry->pair); i++)
    if (!is_optional(entry->pair, i) && !(entry->functions >> i & 1)) {
      char *symbol = wc_entry_symbol(entry, i);
      wc_error_set(error, "the entry %s lacks the function %s", entry->name, symbol);
      free(symbol);
      return false;
    }
  return true;
}

const char *wc_entry_variant(const wc_entry *entry) {
  const char *rest = entry->name + entry->base_length;
  return rest + (*rest == '_');
}

wc_entry *wc_entries_find(const wc_entries *entries, const char *name) {
  for (size_t i = 0; i < entries->count; i++)
    if (strcmp(entries->items[i].name, name) == 0)
      return &entries->items[i];
  return NULL;
}

wc_entry *wc_entries_add(wc_entries *entries, const wc_entry *entry) {
  entries->items = wc_resize(entries->items, entries->count + 1, sizeof *entries->items);
  entries->items[entries->count] = *entry;
  return &entries->items[entries->count++];
}

static void free_entry(wc_entry *entry) {
  free(entry->subject);
  free(entry->library);
  free(entry->jittered_library);
  free(entry->skip_reason);
}

void wc_entries_keep(wc_entries *entries, size_t *places, size_t count) {
  wc_entries kept = {0};
  for (size_t i = 0; i < count; i++) {
    wc_entry *entry = &entries->items[places[i]], *place = wc_entries_find(&kept, entry->name);
    if (!place) {
      place = wc_entries_add(&kept, entry);
      entry->subject = entry->library = entry->jittered_library = entry->skip_reason = NULL;
    }
    places[i] = (size_t)(place - kept.items);
  }
  wc_entries_free(entries);
  *entries = kept;
}

void wc_entries_free(wc_entries *entries) {
  for (size_t i = 0; i < entries->count; i++)
    free_entry(&entries->items[i]);
  free(entries->items);
  *entries = (wc_entries){0};
}
