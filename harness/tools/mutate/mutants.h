/* A mutant is one small edit inside a function's body. */
#ifndef WC_TOOLS_MUTATE_MUTANTS_H
#define WC_TOOLS_MUTATE_MUTANTS_H

#include "tools/mutate/sources.h"

typedef struct {
  size_t source;
  size_t offset, length; /* the bytes that it replaces */
  char *replacement;
  const char *change; /* its kind: "comparison", "dropped barrier" */
  uint32_t line;
  /* FILE:FUNCTION:HASH. The hash covers the edited line, blanks and comments aside, and the edit;
   * so the key outlives changes to other lines. */
  char *key;
} wc_mutant;

typedef struct {
  wc_mutant *items;
  size_t count;
} wc_mutants;

/* Every mutant of the sources, in the order of the text. */
bool wc_mutants_find(const wc_sources *sources, wc_mutants *mutants, wc_error *error);
void wc_mutants_free(wc_mutants *mutants);

/* Whether its key matches the glob; NULL matches all. */
bool wc_mutant_matches(const wc_mutant *mutant, const char *glob);

/* Appends the edit as a unified diff. */
void wc_mutant_diff(const wc_mutant *mutant, const wc_sources *sources, wc_text *out);

#endif
