#include "emu/front/source/translate/tokens.h"

#include "base/lexer.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  wc_lexer lexer;
  const char *file;
} reader;

/* A directive is a pragma, or a marker `# 12 "file"` that numbers the line after it. */
static void follow_marker(reader *in, wc_lexeme directive) {
  wc_lexer inside = wc_lexer_of_directive(directive);
  const wc_lexeme number = wc_lex(&inside), file = wc_lex(&inside);
  if (number.kind != WC_LEXEME_NUMBER)
    return;
  uint32_t line = 0;
  for (size_t i = 0; i < number.length && isdigit((unsigned char)number.text[i]); i++)
    line = line * 10 + (uint32_t)(number.text[i] - '0');
  in->lexer.line = line - 1;
  if (file.kind == WC_LEXEME_QUOTED && *file.text == '"' && !file.unclosed)
    in->file = file.text + 1;
}

static wc_lexeme next_lexeme(reader *in) {
  wc_lexeme lexeme = wc_lex_code(&in->lexer);
  for (; lexeme.kind == WC_LEXEME_DIRECTIVE; lexeme = wc_lex_code(&in->lexer))
    follow_marker(in, lexeme);
  return lexeme;
}

static wc_token_kind token_kind(wc_lexeme_kind kind) {
  static const wc_token_kind kinds[] = {
      [WC_LEXEME_END] = WC_TOKEN_EDGE,           [WC_LEXEME_NAME] = WC_TOKEN_NAME,
      [WC_LEXEME_NUMBER] = WC_TOKEN_LITERAL,     [WC_LEXEME_QUOTED] = WC_TOKEN_LITERAL,
      [WC_LEXEME_RAW_STRING] = WC_TOKEN_LITERAL, [WC_LEXEME_MARK] = WC_TOKEN_MARK};
  return kinds[kind];
}

static bool word_among(const char *text, size_t length, const char *words) {
  for (const char *word = words + 1; *word;) {
    const size_t span = strcspn(word, " ");
    if (span == length && memcmp(word, text, length) == 0)
      return true;
    word += span + 1;
  }
  return false;
}

/* While a bracket is open, its `partner` links to the open bracket around it. */
static bool pair_brackets(wc_tokens *tokens) {
  static const char opening[] = "([{", closing[] = ")]}";
  uint32_t open = 0;
  for (uint32_t i = 1; i < tokens->count; i++) {
    wc_token *token = &tokens->at[i];
    if (token->kind != WC_TOKEN_MARK || !*token->text)
      continue;
    const char *closes = strchr(closing, *token->text);
    if (strchr(opening, *token->text)) {
      token->partner = open;
      open = i;
    } else if (closes) {
      if (!open || *tokens->at[open].text != opening[closes - closing])
        return wc_tokens_refuse(tokens, i, WC_REWRITE_MALFORMED, "a bracket has no partner");
      token->partner = open;
      open = tokens->at[open].partner;
      tokens->at[token->partner].partner = i;
    }
  }
  return !open || wc_tokens_refuse(tokens, open, WC_REWRITE_MALFORMED, "a bracket never closes");
}

bool wc_tokens_read(wc_tokens *tokens, const char *source, size_t length, wc_error *error) {
  *tokens = (wc_tokens){.source = source, .error = error};
  if (length > INT32_MAX) {
    tokens->status = WC_REWRITE_UNSUPPORTED;
    return wc_refuse(error, "the preprocessed source is larger than the limit of 2 GiB");
  }
  reader in = {wc_lexer_of(source, length), "source\""};
  for (size_t room = 0;;) {
    if (tokens->count == room) {
      room = 2 * room + 1024;
      tokens->at = wc_resize(tokens->at, room, sizeof(wc_token));
    }
    const uint32_t index = tokens->count++;
    const wc_lexeme lexeme = index ? next_lexeme(&in) : (wc_lexeme){.text = source, .line = 1};
    tokens->at[index] = (wc_token){.text = lexeme.text,
                                   .file = in.file,
                                   .length = (uint32_t)lexeme.length,
                                   .line = lexeme.line,
                                   .partner = index,
                                   .kind = token_kind(lexeme.kind)};
    if (index && lexeme.kind == WC_LEXEME_END)
      return pair_brackets(tokens);
    if (lexeme.unclosed || (lexeme.kind == WC_LEXEME_QUOTED && in.lexer.line != lexeme.line))
      return wc_tokens_refuse(tokens, index, WC_REWRITE_MALFORMED, "a quote never closes");
  }
}

void wc_tokens_print(const wc_tokens *tokens, wc_text *out) {
  const char *printed = tokens->source;
  for (uint32_t i = 0; i < tokens->count; i++) {
    const wc_token *token = &tokens->at[i];
    wc_text_add(out, printed, (size_t)(token->text - printed));
    if (token->before)
      wc_text_add(out, token->before->data, token->before->length);
    if (!token->erased)
      wc_text_add(out, token->text, token->length);
    if (token->after)
      wc_text_add(out, token->after->data, token->after->length);
    printed = token->text + token->length;
  }
}

static void free_edit(wc_text *edit) {
  if (edit)
    wc_text_free(edit);
  free(edit);
}

void wc_tokens_free(wc_tokens *tokens) {
  for (uint32_t i = 0; i < tokens->count; i++) {
    free_edit(tokens->at[i].before);
    free_edit(tokens->at[i].after);
  }
  free(tokens->at);
}

bool wc_token_is(const wc_tokens *tokens, uint32_t index, const char *text) {
  if (index >= tokens->count)
    return false;
  const wc_token *token = &tokens->at[index];
  return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

bool wc_token_among(const wc_tokens *tokens, uint32_t index, const char *words) {
  return index < tokens->count &&
         word_among(tokens->at[index].text, tokens->at[index].length, words);
}

static wc_text *edit(wc_text **slot) {
  if (!*slot)
    *slot = wc_zalloc(1, sizeof **slot);
  return *slot;
}

wc_text *wc_token_before(wc_tokens *tokens, uint32_t index) {
  return edit(&tokens->at[index].before);
}

wc_text *wc_token_after(wc_tokens *tokens, uint32_t index) {
  return edit(&tokens->at[index].after);
}

void wc_tokens_take(wc_tokens *tokens, uint32_t first, uint32_t end, wc_text *moved) {
  for (uint32_t i = first; i < end; i++) {
    wc_token *token = &tokens->at[i];
    token->erased = true;
    if (!moved)
      continue;
    if (i > first && token[-1].text + token[-1].length != token->text)
      wc_text_add(moved, " ", 1);
    wc_text_add(moved, token->text, token->length);
  }
}

bool wc_tokens_refuse(wc_tokens *tokens, uint32_t index, wc_rewrite_status status,
                      const char *cause) {
  const wc_token *token = &tokens->at[index];
  tokens->status = status;
  return wc_refuse(tokens->error, "%.*s:%u: %s", (int)strcspn(token->file, "\""), token->file,
                   token->line, cause);
}
