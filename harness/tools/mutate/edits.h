/* The mutation operators. They read tokens and parse nothing, so some edits do not compile. */
#ifndef WC_TOOLS_MUTATE_EDITS_H
#define WC_TOOLS_MUTATE_EDITS_H

#include "emu/front/source/translate/tokens.h"

typedef struct {
  uint32_t first, end; /* the tokens that it replaces */
  const char *replacement, *change;
} wc_edit;

typedef void wc_edit_sink(void *context, const wc_edit *edit);

/* Offers each edit of the tokens in [first, end), which are a function's initialisers and body. */
void wc_find_edits(const wc_tokens *tokens, uint32_t first, uint32_t end, wc_edit_sink *sink,
                   void *context);

#endif
