/* One pass over the tokens, which hands each piece of CUDA syntax to its rewriter. */
#include "emu/front/source/translate/rewrite.h"

typedef struct {
  wc_tokens tokens;
  uint32_t local_end;   /* tokens before this one are inside a function or a class */
  uint32_t device_end;  /* and before this one, inside device code */
  bool unnamed_statics; /* device code may use static storage that the runtime is not told of */
} rewriter;

static bool opens_namespace(const wc_tokens *tokens, uint32_t brace) {
  if (tokens->at[brace - 1].kind == WC_TOKEN_LITERAL)
    return wc_token_is(tokens, brace - 2, "extern");
  for (uint32_t i = wc_declaration_start(tokens, brace); i < brace; i++)
    if (wc_token_is(tokens, i, "namespace"))
      return true;
  return false;
}

/* An empty template is only a barrier to the compiler, and means the same on the host. */
static bool holds_instructions(const wc_tokens *tokens, uint32_t keyword) {
  uint32_t open = keyword + 1;
  while (tokens->at[open].kind == WC_TOKEN_NAME)
    open++;
  return !wc_token_is(tokens, open + 1, "\"\"") || tokens->at[open + 2].kind == WC_TOKEN_LITERAL;
}

static void enter_device_code(rewriter *state, uint32_t body) {
  if (body && state->tokens.at[body].partner > state->device_end)
    state->device_end = state->tokens.at[body].partner;
}

static bool rewrite_marker(rewriter *state, uint32_t i) {
  wc_tokens *tokens = &state->tokens;
  const bool in_namespace = i >= state->local_end;
  tokens->at[i].erased = true;
  if (wc_token_is(tokens, i, WC_MARK_SHARED))
    return wc_rewrite_shared(tokens, i, in_namespace);
  if (wc_token_is(tokens, i, WC_MARK_MANAGED))
    return wc_tokens_refuse(tokens, i, WC_REWRITE_UNSUPPORTED, "the emulator lacks __managed__");
  if (wc_token_is(tokens, i, WC_MARK_BOUNDS))
    wc_tokens_take(tokens, i, tokens->at[i + 1].partner + 1, NULL);
  else if (wc_token_is(tokens, i, WC_MARK_GLOBAL)) {
    const uint32_t body = wc_function_body(tokens, i);
    if (body)
      wc_rewrite_kernel(tokens, i, body);
    enter_device_code(state, body);
  } else if (wc_declares_function(tokens, i))
    enter_device_code(state, wc_function_body(tokens, i));
  else if (!in_namespace || !wc_register_variables(tokens, i))
    state->unnamed_statics = true;
  return true;
}

static bool is_writable_static(const wc_tokens *tokens, uint32_t keyword) {
  for (uint32_t i = wc_declaration_start(tokens, keyword);
       i < tokens->count && !wc_token_among(tokens, i, " ; = { "); i++)
    if (wc_token_among(tokens, i, " constexpr " WC_MARK_SHARED " "))
      return false;
  return true;
}

static bool rewrite_name(rewriter *state, uint32_t i) {
  wc_tokens *tokens = &state->tokens;
  if (i < state->device_end) {
    if (wc_token_among(tokens, i, " asm __asm __asm__ ") && holds_instructions(tokens, i))
      return wc_tokens_refuse(tokens, i, WC_REWRITE_UNSUPPORTED, "the emulator lacks inline PTX");
    if (wc_token_is(tokens, i, "static") && is_writable_static(tokens, i))
      state->unnamed_statics = true;
  }
  if (*tokens->at[i].text != '_')
    return true;
  /* No macro can do this: the standard library uses the same word inside attributes. */
  if (wc_token_is(tokens, i, "__noinline__") && !wc_token_among(tokens, i - 1, " ( [ , :: ")) {
    wc_text_printf(wc_token_before(tokens, i), "__attribute__((");
    wc_text_printf(wc_token_after(tokens, i), "))");
  }
  return !wc_token_among(tokens, i,
                         " " WC_MARK_GLOBAL " " WC_MARK_DEVICE " " WC_MARK_SHARED
                         " " WC_MARK_MANAGED " " WC_MARK_BOUNDS " ") ||
         rewrite_marker(state, i);
}

static bool rewrite_token(rewriter *state, uint32_t i) {
  wc_tokens *tokens = &state->tokens;
  if (tokens->at[i].kind == WC_TOKEN_NAME)
    return rewrite_name(state, i);
  if (i >= state->local_end && wc_token_is(tokens, i, "{") && !opens_namespace(tokens, i))
    state->local_end = tokens->at[i].partner;
  return !wc_starts_launch(tokens, i) || wc_rewrite_launch(tokens, i);
}

wc_rewrite_status wc_emu_rewrite(const char *source, size_t length, wc_text *out, wc_error *error) {
  rewriter state = {0};
  wc_tokens *tokens = &state.tokens;
  bool ok = wc_tokens_read(tokens, source, length, error);
  for (uint32_t i = 1; ok && i + 1 < tokens->count; i++)
    ok = tokens->at[i].erased || rewrite_token(&state, i);
  if (ok) {
    if (state.unnamed_statics)
      wc_text_printf(wc_token_after(tokens, tokens->count - 2),
                     " extern \"C\" __attribute__((weak)) const bool wc_emu_unnamed_statics = 1;");
    wc_tokens_print(tokens, out);
  }
  wc_tokens_free(tokens);
  return tokens->status;
}
