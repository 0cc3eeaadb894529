/* The device code that a program has registered. Each binary becomes a PTX module when it is first
 * used, so a program pays nothing for code that it never runs. */
#ifndef PTX_CUDART_BINARIES_H
#define PTX_CUDART_BINARIES_H

#include "emu/front/ptx/cudart/fatbin.h"
#include "emu/front/ptx/module.h"

/* What nvcc's code registers. */
typedef struct {
  int magic, version;
  const void *fatbin;
  const void *const *objects; /* in version 2: the fatbins that -rdc linked, and then NULL */
} ptx_fatbin_wrapper;

typedef struct ptx_binary ptx_binary;

ptx_binary *ptx_binary_add(const ptx_fatbin_wrapper *wrapper);

/* Each loads the module first, and gives up if it cannot. NULL if the module has no such name. */
ptx_kernel *ptx_binary_kernel(ptx_binary *binary, const char *name);
const ptx_variable *ptx_binary_variable(ptx_binary *binary, const char *name);

/* 0 if the binary has no cubin to say. */
uint32_t ptx_binary_registers(const ptx_binary *binary, const char *kernel);

/* Gives up on text that the interpreter refuses. */
_Noreturn void ptx_refuse_text(const ptx_error *error);

/* Whether nvcc compiled the library, which is a dlopen handle. */
bool ptx_has_binary(void *library);

#endif
