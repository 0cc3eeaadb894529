/* "Did you mean": the nearest of some known words to one that was typed. */
#ifndef WC_BASE_SUGGEST_H
#define WC_BASE_SUGGEST_H

#include <stddef.h>

typedef struct {
  const char *typed;
  size_t distance;
  char text[160]; /* empty, or "; did you mean WORD?" */
} wc_suggestion;

void wc_suggest(wc_suggestion *suggestion, const char *known);

#endif
