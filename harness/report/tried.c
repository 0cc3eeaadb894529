#include "report/tried.h"

#include "base/mix.h"
#include "report/tree.h"

#include <inttypes.h>
#include <stdlib.h>

#define NAME(id, name, weight) name,
static const char *const names[] = {WC_PATTERNS(NAME)};

const char *wc_pattern_name(uint32_t pattern) { return names[pattern]; }

/* One string, since an indented array would take a line for each count. NULL if all are 0. */
static json_t *counts_json(const uint64_t counts[WC_SIZE_CLASSES]) {
  size_t end = WC_SIZE_CLASSES;
  while (end && counts[end - 1] == 0)
    end--;
  wc_text text = {0};
  for (size_t i = 0; i < end; i++)
    wc_text_printf(&text, "%s%" PRIu64, i ? " " : "", counts[i]);
  json_t *value = end ? json_string(text.data) : NULL;
  wc_text_free(&text);
  return value;
}

json_t *wc_tried_json(const wc_tally *tally) {
  json_t *patterns = json_object(), *sizes = counts_json(tally->sizes);
  for (uint32_t i = 0; i < WC_PATTERN_COUNT; i++) {
    json_t *counts = counts_json(tally->patterns[i]);
    if (counts)
      json_object_set_new(patterns, names[i], counts);
  }
  return json_pack("{so so}", "sizes", sizes ? sizes : json_string(""), "patterns", patterns);
}

static void add_counts(uint64_t counts[WC_SIZE_CLASSES], const char *text) {
  for (size_t i = 0; i < WC_SIZE_CLASSES; i++) {
    char *rest = NULL;
    counts[i] += strtoull(text, &rest, 10);
    text = rest;
  }
}

void wc_tally_add_json(wc_tally *tally, const json_t *result) {
  const json_t *tried = json_object_get(result, "tried");
  tally->checked += wc_count_at(result, "cases");
  tally->skipped += wc_count_at(result, "skipped");
  tally->largest = wc_max(tally->largest, wc_count_at(result, "largest_n"));
  add_counts(tally->sizes, wc_text_at(tried, "sizes"));
  for (uint32_t i = 0; i < WC_PATTERN_COUNT; i++)
    add_counts(tally->patterns[i], wc_text_at(json_object_get(tried, "patterns"), names[i]));
}
