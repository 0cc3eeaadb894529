/* How a .cu file becomes a shared library for the emulator, with the host's C++ compiler:
 *
 *   CXX <preprocess flags> <user's -I, -D> FILE.cu -o FILE.ii
 *   wc_emu_rewrite(FILE.ii)
 *   CXX <compile flags> FILE.ii -o FILE.o
 *   CXX FILE.o <link flags> -o FILE.so
 */
#ifndef WC_EMU_TRANSLATE_H
#define WC_EMU_TRANSLATE_H

#include "base/text.h"

typedef enum { WC_COMPILER_GCC, WC_COMPILER_CLANG } wc_compiler;

/* Each appends all the arguments of its step, -E, -c and -shared included. */
void wc_emu_preprocess_flags(wc_compiler compiler, wc_strings *argv);
void wc_emu_compile_flags(wc_compiler compiler, wc_strings *argv);
/* `runtime` is the path of the emulator's library. */
void wc_emu_link_flags(wc_compiler compiler, const char *runtime, wc_strings *argv);

/* For the ptx front end, where nvcc runs the host's compiler: the flags that let the emulator see
 * what host code does to device memory, and on which line. */
void wc_emu_host_flags(wc_compiler compiler, wc_strings *compile, wc_strings *link);

typedef enum {
  WC_REWRITE_OK,
  WC_REWRITE_MALFORMED,  /* not valid CUDA either */
  WC_REWRITE_UNSUPPORTED /* valid CUDA that the emulator lacks, such as inline PTX */
} wc_rewrite_status;

/* Turns preprocessed CUDA into C++ with the same lines. An error names the file, line and cause. */
wc_rewrite_status wc_emu_rewrite(const char *source, size_t length, wc_text *out, wc_error *error);

#endif
