/* The symbols that a subject uses and nothing defines, such as those of cuBLAS or a framework.
 * They matter only if they are reached; emu/unresolved.h says how that is noticed. */
#ifndef WC_SUBJECT_UNRESOLVED_H
#define WC_SUBJECT_UNRESOLVED_H

#include "subject/build_job.h"

/* With these flags, the linker names such symbols and goes on. */
#define WC_LIST_UNRESOLVED "-Wl,-z,defs,--warn-unresolved-symbols,--no-demangle"

/* Adds each name in the linker's output once. */
void wc_list_unresolved(const char *output, wc_strings *symbols);

/* Writes a C++ file that defines them, and tells the emulator so when it is loaded. */
bool wc_write_unresolved(wc_build_job *job, const wc_strings *symbols, const char *path);

/* The same for a GPU, where each is a function that prints its name and aborts. */
bool wc_write_unresolved_for_gpu(wc_build_job *job, const wc_strings *symbols, const char *path);

/* These libraries need a GPU's driver, and these are their functions. Both are lists of globs. */
#define WC_DRIVER_LIBRARIES                                                                        \
  "cuda|@(cudart|cudadevrt|cublas|cudnn|cufft|cufile|culibos|cupti|curand|cusolver|cusparse|"      \
  "cutensor|nccl|npp|nvidia-ml|nvjpeg|nvJitLink|nvrtc|nvshmem|nvToolsExt|c10_cuda|torch_cuda)*"
#define WC_CLOSED_FUNCTIONS                                                                        \
  "@(cu|cublas|cudnn|cufft|cupti|curand|cusolver|cusparse|cutensor|nccl|npp?([is])|nvml|nvjpeg|"   \
  "nvJitLink|nvrtc)[[:upper:]]*"

/* Adds C++ that defines each function as a refusal by its name. That needs no signal handler, which
 * a program may have replaced. */
void wc_write_refusals(const wc_strings *functions, bool hidden, wc_text *text);

#endif
