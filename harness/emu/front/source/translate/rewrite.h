/* The rewriter's parts. The emulator's headers turn CUDA's qualifiers into these markers, which
 * survive preprocessing, and declare the wc_emu names that the new text uses. */
#ifndef WC_EMU_REWRITE_H
#define WC_EMU_REWRITE_H

#include "emu/front/source/translate/tokens.h"

#define WC_MARK_GLOBAL "__wc_global__"
#define WC_MARK_DEVICE "__wc_device__"
#define WC_MARK_SHARED "__wc_shared__"
#define WC_MARK_MANAGED "__wc_managed__"
#define WC_MARK_BOUNDS "__wc_launch_bounds__"

bool wc_starts_launch(const wc_tokens *tokens, uint32_t index);
/* `kernel<<<shape>>>(arguments)` becomes `(configure(shape), kernel(arguments))`, so the compiler
 * converts the arguments and deduces templates as it does for any call. */
bool wc_rewrite_launch(wc_tokens *tokens, uint32_t chevrons);
/* A kernel's body becomes a closure over its parameters, which the kernel queues when called. */
void wc_rewrite_kernel(wc_tokens *tokens, uint32_t marker, uint32_t body);

/* These take the index of a marker anywhere among a declaration's specifiers. */
uint32_t wc_declaration_start(const wc_tokens *tokens, uint32_t marker);
bool wc_declares_function(const wc_tokens *tokens, uint32_t marker);
/* The opening brace, or 0 if the function is only declared. */
uint32_t wc_function_body(const wc_tokens *tokens, uint32_t marker);
/* Each variable becomes a reference to storage between red zones, which the runtime is told of. */
bool wc_rewrite_shared(wc_tokens *tokens, uint32_t marker, bool in_namespace);
/* Tells the runtime of each variable. False if the declaration's form does not allow that. */
bool wc_register_variables(wc_tokens *tokens, uint32_t marker);

#endif
