/* Running nvcc on a subject, for a GPU or for the emulator's ptx front end.
 *
 * nvcc pastes its arguments into shell commands, so it is shown no text of the user's that a shell
 * would interpret. It compiles a stand-in that includes the real source, and the host compiler
 * reads -I and -D from a response file. */
#ifndef WC_SUBJECT_NVCC_H
#define WC_SUBJECT_NVCC_H

#include "subject/build_job.h"
#include "subject/cache.h"

typedef struct {
  char *program;
  int major, minor; /* of its CUDA release; 0 if it does not tell */
  wc_text banner;   /* what --version prints */
} wc_nvcc;

/* Tries $NVCC, or else PATH, the usual folders, and what `make toolkit` fetched. The caller frees
 * `nvcc` also after an error. */
bool wc_find_nvcc(wc_nvcc *nvcc, wc_error *error);
void wc_nvcc_free(wc_nvcc *nvcc);

/* Start from a zeroed one. */
typedef struct {
  wc_build_job *job;
  wc_nvcc nvcc;
  wc_strings own;   /* our flags for every step, which come before the inputs */
  wc_strings users; /* the user's, which come after them, where libraries belong */
} wc_nvcc_build;

/* Finds nvcc, writes the stand-in, and sets the flags that all builds share. Whatever it returns,
 * the build must be closed. */
wc_build_status wc_nvcc_open(wc_nvcc_build *build, wc_build_job *job);
void wc_nvcc_close(wc_nvcc_build *build);

/* Whether the user has chosen clang as the host compiler. */
bool wc_job_uses_clang(const wc_build_job *job);

/* Writes a response file for the host compiler, and adds the flags that make nvcc pass it on. */
bool wc_nvcc_add_host_flags(const wc_build_job *job, const char *name, const wc_strings *flags,
                            wc_strings *to);

/* Runs nvcc on the stand-in and on any files among the user's flags, with `step` between them. What
 * it makes on the way stays in the job's folder. */
wc_build_status wc_nvcc_run(wc_nvcc_build *build, const wc_strings *step);

/* Makes the job's "subject.so". */
typedef wc_build_status wc_nvcc_compile(wc_nvcc_build *build);

/* Looks the subject up by its preprocessed text, its flags and `key`, which has what else the
 * library depends on. After a miss it compiles and stores it. */
wc_build_status wc_nvcc_find_or_compile(wc_nvcc_build *build, wc_cache_key key,
                                        wc_nvcc_compile *compile, char **library);

/* Appends the stand-in as nvcc preprocesses it for the device, and then for the host. */
wc_build_status wc_nvcc_preprocess(wc_nvcc_build *build, wc_text *text);

/* Lists the job's files whose names match a glob. */
void wc_job_files(const wc_build_job *job, const char *names, wc_strings *paths);

/* Has nvcc compile, or only preprocess, the source. NOT_RUN if it cannot say. */
wc_build_status wc_ask_nvcc(wc_build_job *job, bool preprocess_only);

#endif
