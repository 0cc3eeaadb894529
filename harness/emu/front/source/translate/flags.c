/* The compiler's arguments for each step. */
#include "emu/front/source/translate/translate.h"

#include "base/files.h"

#include <stdlib.h>

#define ADD(argv, ...) add(argv, (const char *const[]){__VA_ARGS__, NULL})

static void add(wc_strings *argv, const char *const *words) {
  for (; *words; words++)
    wc_strings_add(argv, *words);
}

/* These also decide what the system's headers expand to, so both steps take them. */
static void add_language(wc_strings *argv) { ADD(argv, "-std=gnu++17", "-O1", "-fPIC"); }

void wc_emu_preprocess_flags(wc_compiler compiler, wc_strings *argv) {
  (void)compiler;
  char *headers = wc_library_path("emu-include");
  char *runtime = wc_library_path("emu-include/cuda_runtime.h");
  add_language(argv);
  ADD(argv, "-E", "-U_FORTIFY_SOURCE", "-D__WARPCHECK_EMU__=1", "-isystem", headers, "-include",
      runtime, "-x", "c++");
  free(headers);
  free(runtime);
}

void wc_emu_compile_flags(wc_compiler compiler, wc_strings *argv) {
  add_language(argv);
  ADD(argv, "-c", "-w", "-g1", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno",
      "-fno-semantic-interposition", "-fno-plt", "-fno-optimize-sibling-calls",
      "-fstack-clash-protection", "-fstack-protector-strong", "-fno-omit-frame-pointer");
  /* The runtime supplies the sanitizers' hooks, and sees library copies only if they stay calls. */
  ADD(argv, "-fsanitize=thread,alignment,shift-exponent,float-cast-overflow", "-fno-builtin-memcpy",
      "-fno-builtin-memmove", "-fno-builtin-memset");
  if (compiler == WC_COMPILER_CLANG)
    ADD(argv, "-fno-sanitize-thread-func-entry-exit", "-mllvm", "-tsan-distinguish-volatile",
        "-mllvm", "-tsan-instrument-read-before-write", "-fno-finite-loops",
        "-Wno-c++11-narrowing");
  else /* A load hoisted out of its condition would race where the source does not. */
    ADD(argv, "--param", "tsan-distinguish-volatile=1", "--param",
        "tsan-instrument-func-entry-exit=0", "-fno-tree-loop-im", "-fno-tree-cselim",
        "-finline-small-functions", "-fno-gnu-unique");
}

void wc_emu_link_flags(wc_compiler compiler, const char *runtime, wc_strings *argv) {
  (void)compiler;
  /* The runtime keeps the addresses of a subject's variables, so a subject is never unloaded. */
  ADD(argv, "-shared", runtime, "-Wl,-z,defs,-z,nodelete,-Bsymbolic",
      "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=__assert_fail",
      "-Wl,--wrap=malloc,--wrap=free,--wrap=_Znwm,--wrap=_Znam",
      "-Wl,--wrap=_ZdlPv,--wrap=_ZdaPv,--wrap=_ZdlPvm,--wrap=_ZdaPvm");
}

void wc_emu_host_flags(wc_compiler compiler, wc_strings *compile, wc_strings *link) {
  ADD(compile, "-g1", "-fno-optimize-sibling-calls", "-fsanitize=thread", "-fno-builtin-memcpy",
      "-fno-builtin-memmove", "-fno-builtin-memset");
  /* The cache looks a subject up by its text without the flags above, so they must not change it.
   * <memory> tests this macro, and -g adds a line that names the working directory. */
  ADD(compile, "-U__SANITIZE_THREAD__", "-fno-working-directory");
  if (compiler == WC_COMPILER_CLANG)
    ADD(compile, "-fno-sanitize-thread-func-entry-exit", "-fno-sanitize-thread-atomics");
  else
    ADD(compile, "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan");
  ADD(link, "-Wl,-z,nodelete,-Bsymbolic",
      "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=__assert_fail");
}
