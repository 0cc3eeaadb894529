/* A PTX module: its kernels and its variables. Nothing here needs the rest of the emulator;
 * launch.h runs a kernel.
 *
 * Loading only finds where each function's text is. A function is decoded when a kernel that can
 * reach it is first prepared. An instruction that the interpreter lacks is no error until a thread
 * executes it. */
#ifndef PTX_MODULE_H
#define PTX_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Text beyond any of these limits is refused. */
enum {
  PTX_MAX_TEXT_BYTES = 512 << 20,
  PTX_MAX_VARIABLE_BYTES = 1 << 30, /* of all of a module's variables */
  PTX_MAX_NESTING = 64,             /* of braces, and of parentheses */
  PTX_MAX_INSTRUCTIONS = 1 << 21,   /* of one function, as are the next three */
  PTX_MAX_REGISTERS = 1 << 22,
  PTX_MAX_NAMES = 1 << 14, /* that are declared at one time; `%r<100>` is one */
  PTX_MAX_LOCAL_BYTES = 512 << 10,
  PTX_MAX_PARAMETER_BYTES = 32764
};

typedef struct ptx_module ptx_module;
typedef struct ptx_kernel ptx_kernel;

typedef struct {
  const char *name; /* for messages */
  const char *text; /* needs no final NUL */
  size_t bytes;
} ptx_text;

typedef struct {
  char text[256]; /* "NAME:LINE: what is wrong" */
} ptx_error;

/* Links the texts into one module, which keeps its own copy of them. A function or variable that
 * none of them defines matters only once a thread uses it. NULL if the text is refused. */
ptx_module *ptx_module_load(const ptx_text *texts, size_t count, ptx_error *error);
/* Only for a module that was never given to ptx_module_attach(). */
void ptx_module_free(ptx_module *module);

typedef struct {
  const char *name;
  void *address; /* of its own storage, which starts with the initialiser's value */
  size_t bytes;
  bool constant, managed;
} ptx_variable;

/* A name is looked up as text number `text` sees it: among its own names first, and then among
 * those that any text exports. NULL if there is none. */
const ptx_variable *ptx_module_variable(const ptx_module *module, size_t text, const char *name);
ptx_kernel *ptx_module_kernel(const ptx_module *module, size_t text, const char *name);

/* For going through all of them: NULL past the last. */
const ptx_variable *ptx_module_variable_at(const ptx_module *module, size_t index);
ptx_kernel *ptx_module_kernel_at(const ptx_module *module, size_t index);

typedef struct {
  uint32_t offset, bytes;
} ptx_parameter;

typedef struct {
  const char *name;
  const ptx_parameter *parameters;
  uint32_t parameter_count, parameter_bytes;
  uint32_t target;                    /* 90 for `.target sm_90` */
  uint32_t max_threads[3];            /* .maxntid, or zeros */
  uint32_t required_threads[3];       /* .reqntid, or zeros */
  uint32_t min_blocks, max_registers; /* .minnctapersm and .maxnreg, or zero */
  bool needs_cluster;                 /* .reqnctapercluster or .explicitcluster */
  size_t shared_bytes;                /* static, with all the functions that it can call */
  size_t local_bytes;                 /* of its own frame */
  size_t constant_bytes;              /* of the module */
} ptx_kernel_info;

/* Decodes the kernel and all that it can call, unless that is done already. NULL if any of that
 * text is refused. */
const ptx_kernel_info *ptx_kernel_prepare(ptx_kernel *kernel, ptx_error *error);

#endif
