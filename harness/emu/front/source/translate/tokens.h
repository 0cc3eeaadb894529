/* Preprocessed C++ as a list of tokens that can be edited and printed back on the same lines. */
#ifndef WC_EMU_TOKENS_H
#define WC_EMU_TOKENS_H

#include "emu/front/source/translate/translate.h"

#include <stdint.h>

/* Punctuation is one character a token, except for "::" and "->". */
typedef enum { WC_TOKEN_EDGE, WC_TOKEN_NAME, WC_TOKEN_LITERAL, WC_TOKEN_MARK } wc_token_kind;

typedef struct {
  const char *text;
  const char *file; /* in a line marker, ended by its closing quote */
  wc_text *before;  /* printed ahead of the token */
  wc_text *after;   /* and behind it */
  uint32_t length, line;
  uint32_t partner; /* the other bracket of a pair, else the token's own index */
  wc_token_kind kind;
  bool erased;
} wc_token;

/* The first and the last token are edges, with no text. */
typedef struct {
  const char *source;
  wc_token *at;
  uint32_t count;
  wc_rewrite_status status;
  wc_error *error;
} wc_tokens;

/* False, with the status and the error set, if brackets or quotes do not pair up. */
bool wc_tokens_read(wc_tokens *tokens, const char *source, size_t length, wc_error *error);
void wc_tokens_print(const wc_tokens *tokens, wc_text *out);
void wc_tokens_free(wc_tokens *tokens);

bool wc_token_is(const wc_tokens *tokens, uint32_t index, const char *text);
/* `words` has a blank before and after each word. */
bool wc_token_among(const wc_tokens *tokens, uint32_t index, const char *words);

wc_text *wc_token_before(wc_tokens *tokens, uint32_t index);
wc_text *wc_token_after(wc_tokens *tokens, uint32_t index);
/* Erases the tokens in [first, end), and appends them to `moved`, if given, on one line. */
void wc_tokens_take(wc_tokens *tokens, uint32_t first, uint32_t end, wc_text *moved);

/* Sets the status and an error that starts with the token's file and line. Always false. */
bool wc_tokens_refuse(wc_tokens *tokens, uint32_t index, wc_rewrite_status status,
                      const char *cause);

#endif
