#include "emu/front/source/translate/tokens.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *next, *end, *file;
  uint32_t line;
  bool line_start;
} reader;

static bool is_digit(char c) { return isdigit((unsigned char)c); }

static bool in_name(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool starts(const reader *in, const char *text) {
  const size_t length = strlen(text);
  return (size_t)(in->end - in->next) >= length && memcmp(in->next, text, length) == 0;
}

static void advance(reader *in, const char *to) {
  for (; in->next < to; in->next++)
    in->line += *in->next == '\n';
}

static const char *line_end(const reader *in) {
  const char *end = memchr(in->next, '\n', (size_t)(in->end - in->next));
  return end ? end : in->end;
}

/* A pragma, or a marker `# 12 "file"` that numbers the line after it. */
static void skip_directive(reader *in) {
  const char *end = line_end(in), *c = in->next + 1;
  while (c < end && *c == ' ')
    c++;
  if (c < end && is_digit(*c)) {
    uint32_t line = 0;
    for (; c < end && is_digit(*c); c++)
      line = line * 10 + (uint32_t)(*c - '0');
    in->line = line - 1;
    if (end - c > 2 && c[1] == '"' && memchr(c + 2, '"', (size_t)(end - c - 2)))
      in->file = c + 2;
  }
  in->next = end;
}

static void skip_blanks(reader *in) {
  while (in->next < in->end) {
    if (isspace((unsigned char)*in->next)) {
      in->line_start |= *in->next == '\n';
      advance(in, in->next + 1);
    } else if (*in->next == '#' && in->line_start)
      skip_directive(in);
    else if (*in->next == '/' && starts(in, "//"))
      in->next = line_end(in);
    else if (*in->next == '/' && starts(in, "/*")) {
      const char *close = memmem(in->next + 2, (size_t)(in->end - in->next - 2), "*/", 2);
      advance(in, close ? close + 2 : in->end);
    } else
      break;
  }
  in->line_start = false;
}

static bool skip_quoted(reader *in) {
  const char quote = *in->next, *end = line_end(in);
  for (const char *c = in->next + 1; c < end; c++) {
    if (*c == quote) {
      in->next = c + 1;
      return true;
    }
    c += *c == '\\';
  }
  return false;
}

static bool skip_raw_string(reader *in) {
  const char *tag = in->next + 1, *open = memchr(tag, '(', (size_t)(in->end - tag));
  if (!open)
    return false;
  const size_t length = (size_t)(open - tag);
  for (const char *c = open; (size_t)(in->end - c) > length + 1; c++)
    if (*c == ')' && memcmp(c + 1, tag, length) == 0 && c[length + 1] == '"') {
      advance(in, c + length + 2);
      return true;
    }
  return false;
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

/* False at a literal that never ends. */
static bool skip_token(reader *in, wc_token_kind *kind) {
  const char *start = in->next;
  *kind = WC_TOKEN_LITERAL;
  if (*start == '"' || *start == '\'')
    return skip_quoted(in);
  if (is_digit(*start)) {
    while (in->next < in->end && (in_name(*in->next) || *in->next == '.' || *in->next == '\''))
      in->next++;
  } else if (in_name(*start)) {
    while (in->next < in->end && in_name(*in->next))
      in->next++;
    if (starts(in, "\"") && word_among(start, (size_t)(in->next - start), " R LR uR UR u8R "))
      return skip_raw_string(in);
    *kind = WC_TOKEN_NAME;
  } else {
    in->next += starts(in, "::") || starts(in, "->") ? 2 : 1;
    *kind = WC_TOKEN_MARK;
  }
  return true;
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
  reader in = {source, source + length, "source\"", 1, true};
  for (size_t room = 0;;) {
    if (tokens->count == room) {
      room = 2 * room + 1024;
      tokens->at = wc_resize(tokens->at, room, sizeof(wc_token));
    }
    const uint32_t index = tokens->count++;
    if (index)
      skip_blanks(&in);
    wc_token *token = &tokens->at[index];
    *token = (wc_token){.text = in.next, .file = in.file, .line = in.line, .partner = index};
    if (!index)
      continue;
    if (in.next == in.end)
      return pair_brackets(tokens);
    if (!skip_token(&in, &token->kind))
      return wc_tokens_refuse(tokens, index, WC_REWRITE_MALFORMED, "a quote never closes");
    token->length = (uint32_t)(in.next - token->text);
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
