/* Sites. Each instruction has one for each chain of calls that reaches it, so a finding can name
 * the callers too. */
#ifndef PTX_RUN_SITES_H
#define PTX_RUN_SITES_H

#include "emu/front/ptx/profile.h"
#include "emu/front/ptx/run/machine.h"

/* A function as one chain of calls reaches it. Its instructions have consecutive sites. */
struct ptx_call_path {
  const ptx_function *function;
  emu_site first_site;
  ptx_call_path *caller;
  uint32_t call;           /* the index of the caller's instruction */
  ptx_call_path **callees; /* a list for each instruction, made at the first call */
  ptx_call_path *next;
};

/* `call` is NULL for a kernel. */
ptx_call_path *ptx_call_path_to(ptx_function *function, const ptx_group *call);

/* An instruction's own line, and then those that it is inlined at. Returns their number. */
size_t ptx_source_lines(const ptx_function *function, uint32_t index, ptx_source_line *lines,
                        size_t room);
/* The `resolve` of emu_frontend. */
void ptx_resolve(const emu_kernel *kernel, emu_site site, wc_site *resolved);

#endif
