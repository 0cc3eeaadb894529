/* Switching between stacks, by Boost.Context. */
#ifndef EMU_COMMON_CONTEXT_H
#define EMU_COMMON_CONTEXT_H

#include <stddef.h>

typedef struct {
  void *context, *data;
} emu_transfer;

emu_transfer jump_fcontext(void *to, void *data);
void *make_fcontext(void *top, size_t bytes, void (*start)(emu_transfer));

#endif
