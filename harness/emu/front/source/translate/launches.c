/* Kernel launches and kernel bodies. */
#include "emu/front/source/translate/rewrite.h"

static bool three(const wc_tokens *tokens, uint32_t index, const char *mark) {
  return wc_token_is(tokens, index, mark) && wc_token_is(tokens, index + 1, mark) &&
         wc_token_is(tokens, index + 2, mark);
}

/* nvcc allows blanks between the chevrons, and so does this. */
bool wc_starts_launch(const wc_tokens *tokens, uint32_t index) {
  return three(tokens, index, "<") && !wc_token_is(tokens, index - 1, "operator");
}

static bool is_name(const wc_tokens *tokens, uint32_t index) {
  return tokens->at[index].kind == WC_TOKEN_NAME &&
         !wc_token_among(tokens, index, " return else do throw ");
}

/* Whether what follows this token continues a postfix expression. */
static bool ends_operand(const wc_tokens *tokens, uint32_t index) {
  if (!wc_token_is(tokens, index, ")"))
    return is_name(tokens, index) || wc_token_among(tokens, index, " ] > ");
  return !wc_token_among(tokens, tokens->at[index].partner - 1,
                         " if constexpr for while switch ") &&
         !wc_token_is(tokens, index - 1, "void");
}

/* The "<" of the template arguments that `close` ends, or 0. */
static uint32_t arguments_start(const wc_tokens *tokens, uint32_t close) {
  uint32_t depth = 0;
  for (uint32_t i = close; i && !wc_token_among(tokens, i, " ; ( [ { "); i--) {
    i = tokens->at[i].partner;
    if (wc_token_is(tokens, i, ">"))
      depth++;
    else if (wc_token_is(tokens, i, "<") && is_name(tokens, i - 1) &&
             !wc_token_among(tokens, i + 1, " < = ") && --depth == 0)
      return i;
  }
  return 0;
}

/* The first token of the expression that ends just before `end`, or 0. */
static uint32_t kernel_start(const wc_tokens *tokens, uint32_t end) {
  for (uint32_t start = end; start;) {
    if (wc_token_among(tokens, start - 1, " ) ] ")) {
      start = tokens->at[start - 1].partner;
      if (!ends_operand(tokens, start - 1))
        return start;
    } else if (wc_token_is(tokens, start - 1, ">"))
      start = arguments_start(tokens, start - 1);
    else if (is_name(tokens, start - 1)) {
      start -= wc_token_is(tokens, start - 2, "template") ? 2 : 1;
      if (!wc_token_among(tokens, start - 1, " :: . -> "))
        return start;
      if (!ends_operand(tokens, --start - 1))
        return start;
    } else
      return 0;
  }
  return 0;
}

/* The last ">>>(" before the statement or the next launch: an earlier one ends templates. */
static uint32_t closing_chevrons(const wc_tokens *tokens, uint32_t first) {
  uint32_t found = 0;
  for (uint32_t i = first; i < tokens->count; i = tokens->at[i].partner + 1) {
    if (wc_token_among(tokens, i, " ; ) ] } ") || wc_starts_launch(tokens, i))
      break;
    if (three(tokens, i, ">") && wc_token_is(tokens, i + 3, "("))
      found = i;
  }
  return found;
}

bool wc_rewrite_launch(wc_tokens *tokens, uint32_t chevrons) {
  const uint32_t start = kernel_start(tokens, chevrons);
  const uint32_t close = closing_chevrons(tokens, chevrons + 3);
  if (!start)
    return wc_tokens_refuse(tokens, chevrons, WC_REWRITE_MALFORMED, "no kernel stands before <<<");
  if (!close)
    return wc_tokens_refuse(tokens, chevrons, WC_REWRITE_MALFORMED,
                            "<<< is not followed by >>> and arguments");
  wc_text *prefix = wc_token_before(tokens, start);
  wc_text_printf(prefix, "(::wc_emu::configure(");
  wc_tokens_take(tokens, chevrons + 3, close, prefix);
  wc_text_printf(prefix, "), ");
  wc_tokens_take(tokens, chevrons, close + 3, NULL);
  wc_text_printf(wc_token_after(tokens, tokens->at[close + 3].partner), ")");
  return true;
}

void wc_rewrite_kernel(wc_tokens *tokens, uint32_t marker, uint32_t body) {
  /* The runtime knows a kernel by its address, so it must stay one function, and exist even if
   * its only launch is optimised away. */
  wc_text_printf(wc_token_after(tokens, marker), "__attribute__((noinline, noipa, used))");
  wc_text *opening = wc_token_after(tokens, body);
  wc_text_printf(opening,
                 " static ::wc_emu_kernel wc_kernel = {&&wc_inside, ::wc_emu::thread_limit(");
  for (uint32_t i = wc_declaration_start(tokens, marker); i < body; i++)
    if (wc_token_is(tokens, i, WC_MARK_BOUNDS) && wc_token_is(tokens, i + 1, "("))
      wc_tokens_take(tokens, i + 2, tokens->at[i + 1].partner, opening);
  wc_text_printf(opening,
                 "), 0, nullptr}; wc_inside: ::wc_emu::launch<&wc_kernel>([=]() mutable -> void {");
  wc_text_printf(wc_token_after(tokens, tokens->at[body].partner), "); }");
}
