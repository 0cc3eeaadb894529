/* Compiles a user's .cu file for a backend, through a cache keyed by content. */
#ifndef WC_SUBJECT_BUILD_H
#define WC_SUBJECT_BUILD_H

#include "base/text.h"
#include "device/backend.h"
#include "subject/frontend.h"

/* GPU source subjects are linked with this object, which routes their allocations to the harness
 * through the linker's --wrap of each name in WC_GPU_WRAPPED. */
#define WC_GPU_SHIM "gpu-shim.o"
#define WC_GPU_WRAPPED                                                                             \
  "cudaMalloc", "cudaFree", "cudaMallocAsync", "cudaFreeAsync", "cudaMallocAsync_ptsz",            \
      "cudaFreeAsync_ptsz", "__cudaRegisterFunction"

/* Changes to the source front end's build, for instrumenting a subject. Zeroed, it changes nothing.
 * The flags follow the emulator's own, so they win. All of it is part of the cache key. */
typedef struct {
  const char *compiler;     /* a program to run instead of $CXX */
  const char *optimisation; /* "-O0", say */
  wc_strings compile_flags, link_flags;
  bool links_notes; /* gcov's notes file becomes data of the library, and so stays with it */
} wc_emu_variant;

typedef struct {
  wc_backend_kind backend;
  wc_frontend frontend;    /* of the emulator; wc_build takes AUTO for SOURCE */
  wc_strings preprocessor; /* "-Idir" and "-DNAME=VALUE", one argument each */
  wc_strings nvcc_flags;   /* the source front end refuses those that it cannot follow */
  int32_t architecture;    /* 90 for sm_90; used unless it is 0 or nvcc_flags name one */
  wc_emu_variant emu;
  /* Code that is compiled after the source's text, or NULL. With it, symbols that nothing defines
   * matter only if they are reached. */
  const char *epilogue;
} wc_build_options;

typedef enum {
  WC_BUILD_OK,
  WC_BUILD_FAILED, /* unreadable, or does not compile: the user's error */
  WC_BUILD_NOT_RUN /* it needs what the emulator lacks, a tool is missing, or Ctrl-C came */
} wc_build_status;

/* On success `*library` is the path of the shared library in the cache; the caller frees it.
 * Otherwise `error` starts with one line that names the cause; the compiler's words may follow. */
wc_build_status wc_build(const char *source, const wc_build_options *options, char **library,
                         wc_error *error);

/* The same for a GPU, with a second library whose kernels have jitter. If only that one cannot be
 * made, there is a warning and `*jittered` is NULL. */
wc_build_status wc_build_with_jitter(const char *source, const wc_build_options *options,
                                     char **library, char **jittered, wc_error *error);

/* Whether there is an nvcc for the ptx front end. The text names its release, or else the lack. */
bool wc_ptx_compiler(wc_error *description);

/* Appends the source as the emulator's build preprocesses it, line markers included. */
wc_build_status wc_preprocess(const char *source, const wc_build_options *options, wc_text *text,
                              wc_error *error);

/* Splits the text of --nvcc-flags at blanks, honouring quotes and backslashes, expanding nothing.
 */
bool wc_split_words(const char *text, wc_strings *words, wc_error *error);

#endif
