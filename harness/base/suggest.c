#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST = 128 };

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Levenshtein's distance. */
static size_t distance(const char *a, const char *b) {
  const size_t width = strnlen(b, LONGEST);
  size_t row[LONGEST + 1];
  for (size_t j = 0; j <= width; j++)
    row[j] = j;
  for (; *a; a++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= width; j++) {
      const size_t best = smaller(diagonal + (*a != b[j - 1]), smaller(row[j], row[j - 1]) + 1);
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[width];
}

void wc_suggest(wc_suggestion *suggestion, const char *known) {
  const size_t edits = distance(suggestion->typed, known);
  if (2 * edits > strlen(known) + 1 || (suggestion->text[0] && edits >= suggestion->distance))
    return;
  suggestion->distance = edits;
  snprintf(suggestion->text, sizeof suggestion->text, "; did you mean %s?", known);
}
