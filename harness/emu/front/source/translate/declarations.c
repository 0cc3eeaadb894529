/* Declarations with a CUDA qualifier. This reads only enough of one to find its names. */
#include "emu/front/source/translate/rewrite.h"

#include <stdlib.h>

enum { MAX_NAMES = 64 };

typedef struct {
  uint32_t start, end; /* the first token and the semicolon */
  uint32_t count;
  struct {
    uint32_t name, end; /* `end` is the token after the declarator */
  } at[MAX_NAMES];
  bool function;
} declaration;

/* Words whose parentheses hold neither parameters nor a declarator. */
static const char wrappers[] =
    " __attribute__ alignas decltype __typeof__ typeof __decltype " WC_MARK_BOUNDS " ";

uint32_t wc_declaration_start(const wc_tokens *tokens, uint32_t marker) {
  uint32_t start = marker;
  while (start > 1 && !wc_token_among(tokens, start - 1, " ; { } : ( [ "))
    start = tokens->at[start - 1].partner;
  return start;
}

static bool ends_statement(const wc_tokens *tokens, uint32_t index) {
  return index + 1 >= tokens->count || wc_token_among(tokens, index, " ; ) ] } ");
}

/* The last token of the bracket, the template arguments or the single token at `index`. */
static uint32_t group_end(const wc_tokens *tokens, uint32_t index) {
  if (!wc_token_is(tokens, index, "<"))
    return tokens->at[index].partner;
  uint32_t depth = 0;
  for (uint32_t i = index; !ends_statement(tokens, i); i = tokens->at[i].partner + 1) {
    if (wc_token_is(tokens, i, "<"))
      depth += tokens->at[i - 1].kind == WC_TOKEN_NAME && !wc_token_among(tokens, i + 1, " < = ");
    else if (wc_token_is(tokens, i, ">") && depth && --depth == 0)
      return i;
    if (!depth)
      break;
  }
  return index;
}

static bool is_type_body(const wc_tokens *tokens, uint32_t brace) {
  uint32_t i = brace - 1;
  i -= tokens->at[i].kind == WC_TOKEN_NAME &&
       !wc_token_among(tokens, i, " struct union class enum ");
  while (wc_token_is(tokens, i, ")") && tokens->at[i].partner > 2)
    i = tokens->at[i].partner - 2;
  return wc_token_among(tokens, i, " struct union class enum ");
}

/* Reads one declarator, with any specifiers before it. Returns the token after it. */
static uint32_t read_declarator(const wc_tokens *tokens, uint32_t i, uint32_t *name,
                                bool *function) {
  bool nested = false;
  for (; !ends_statement(tokens, i) && !wc_token_among(tokens, i, " , = ");
       i = group_end(tokens, i) + 1) {
    if (wc_token_among(tokens, i, wrappers) && wc_token_is(tokens, i + 1, "("))
      i++;
    else if (wc_token_is(tokens, i, "{")) {
      if (!is_type_body(tokens, i))
        break;
      *name = 0;
    } else if (wc_token_is(tokens, i, "(") && wc_token_among(tokens, i + 1, " * & ")) {
      *name = tokens->at[i].partner - 1;
      while (wc_token_among(tokens, *name, " ] ) "))
        *name = tokens->at[*name].partner - 1;
      nested = true;
    } else if (wc_token_among(tokens, i, " ( operator ") && !nested) {
      *function = tokens->at[i + 1].kind != WC_TOKEN_LITERAL;
      break;
    } else if (tokens->at[i].kind == WC_TOKEN_NAME)
      *name = i;
  }
  return i;
}

/* False unless it declares variables, and each has a plain name. */
static bool read_declaration(const wc_tokens *tokens, uint32_t marker, declaration *found) {
  *found = (declaration){.start = wc_declaration_start(tokens, marker)};
  for (uint32_t i = marker + 1; found->count < MAX_NAMES; i++) {
    uint32_t name = 0;
    i = read_declarator(tokens, i, &name, &found->function);
    if (found->function || tokens->at[name].kind != WC_TOKEN_NAME ||
        wc_token_is(tokens, name - 1, "::"))
      return false;
    found->at[found->count].name = name;
    found->at[found->count++].end = i;
    while (!ends_statement(tokens, i) && !wc_token_is(tokens, i, ","))
      i = group_end(tokens, i) + 1;
    found->end = i;
    if (ends_statement(tokens, i))
      return wc_token_is(tokens, i, ";");
  }
  return false;
}

bool wc_declares_function(const wc_tokens *tokens, uint32_t marker) {
  if (wc_token_among(tokens, marker + 1, " { -> mutable ")) /* a lambda */
    return true;
  declaration found;
  read_declaration(tokens, marker, &found);
  return found.function;
}

uint32_t wc_function_body(const wc_tokens *tokens, uint32_t marker) {
  bool initialisers = false;
  for (uint32_t i = marker; !ends_statement(tokens, i); i = tokens->at[i].partner + 1) {
    initialisers |= wc_token_is(tokens, i, ":") && wc_token_among(tokens, i - 1, " ) noexcept ");
    if (wc_token_is(tokens, i, "{") && (!initialisers || wc_token_among(tokens, i - 1, " ) } . ")))
      return i;
  }
  return 0;
}

/* The index of `word` among the specifiers, or 0. */
static uint32_t specifier(const wc_tokens *tokens, const declaration *found, const char *word) {
  for (uint32_t i = found->start; i < found->at[0].name; i = tokens->at[i].partner + 1)
    if (wc_token_is(tokens, i, word))
      return i;
  return 0;
}

static void bind_shared(wc_text *out, const wc_token *token, uint32_t group, bool dynamic,
                        bool in_namespace) {
  char *name = wc_format("%.*s", (int)token->length, token->text);
  char *type = wc_format("decltype(wc_shared_%u::wc_%s)", group, name);
  char *storage = wc_format("wc_storage_%u_%s", group, name);
  if (dynamic)
    wc_text_printf(out,
                   " static auto &%s = reinterpret_cast<::wc_emu::unbounded<%s> &>("
                   "::wc_emu_dynamic_shared.bytes);",
                   name, type);
  else {
    wc_text_printf(out, " static ::wc_emu::shared<sizeof(%s), alignof(wc_shared_%u)> %s;", type,
                   group, storage);
    wc_text_printf(out, " static auto &%s = reinterpret_cast<%s &>(%s.bytes);", name, type,
                   storage);
    if (in_namespace)
      wc_text_printf(out, " static const bool %s_known = %s.declare(\"%s\");", storage, storage,
                     name);
    else
      wc_text_printf(out, " %s.use(\"%s\");", storage, name);
  }
  free(name);
  free(type);
  free(storage);
}

/* The declaration itself becomes the members of a struct, from which the compiler works out each
 * variable's type and alignment. A static reference is, like the variable, never captured. */
bool wc_rewrite_shared(wc_tokens *tokens, uint32_t marker, bool in_namespace) {
  declaration found;
  if (!read_declaration(tokens, marker, &found) || specifier(tokens, &found, "template"))
    return wc_tokens_refuse(tokens, marker, WC_REWRITE_UNSUPPORTED,
                            "the emulator lacks this form of __shared__ declaration: it takes up "
                            "to 64 named variables that are not templates");
  const bool dynamic = specifier(tokens, &found, "extern") != 0;
  for (uint32_t i = found.start; i < found.at[0].name; i = tokens->at[i].partner + 1)
    tokens->at[i].erased |= wc_token_among(tokens, i, " extern static " WC_MARK_DEVICE " ");
  wc_text_printf(wc_token_before(tokens, found.start), "struct wc_shared_%u { ", marker);
  wc_text_printf(wc_token_after(tokens, found.end), " };");
  if (!dynamic && !in_namespace)
    wc_text_printf(wc_token_after(tokens, found.end),
                   " (void)&::wc_emu::counted<&wc_kernel, wc_shared_%u>;", marker);
  for (uint32_t i = 0; i < found.count; i++) {
    const uint32_t name = found.at[i].name;
    if (!wc_token_among(tokens, found.at[i].end, " , ; "))
      return wc_tokens_refuse(tokens, name, WC_REWRITE_MALFORMED,
                              "a __shared__ variable cannot have an initialiser");
    wc_text_printf(wc_token_before(tokens, name), "wc_");
    if (dynamic && wc_token_is(tokens, name + 1, "[") && wc_token_is(tokens, name + 2, "]"))
      wc_text_printf(wc_token_after(tokens, name + 1), "1");
    bind_shared(wc_token_after(tokens, found.end), &tokens->at[name], marker, dynamic,
                in_namespace);
  }
  return true;
}

bool wc_register_variables(wc_tokens *tokens, uint32_t marker) {
  declaration found;
  if (!read_declaration(tokens, marker, &found) || specifier(tokens, &found, "template") ||
      specifier(tokens, &found, "extern"))
    return false;
  if (specifier(tokens, &found, "constexpr") || specifier(tokens, &found, WC_MARK_SHARED) ||
      tokens->at[found.end].after)
    return true; /* read-only, or another marker of the declaration deals with it */
  for (uint32_t i = 0; i < found.count; i++) {
    const wc_token *name = &tokens->at[found.at[i].name];
    const int length = (int)name->length;
    /* The gap that this leaves makes an overrun miss the next variable. */
    wc_text_printf(wc_token_before(tokens, found.at[i].end), " __attribute__((aligned(256))) ");
    wc_text_printf(wc_token_after(tokens, found.end),
                   " static const bool wc_known_%u = ::wc_emu::declare(%.*s, \"%.*s\");",
                   found.at[i].name, length, name->text, length, name->text);
  }
  return true;
}
