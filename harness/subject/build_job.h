/* One build in progress: its sorted flags, its private folder and the tools it runs. */
#ifndef WC_SUBJECT_BUILD_JOB_H
#define WC_SUBJECT_BUILD_JOB_H

#include "subject/build.h"

typedef struct {
  const char *name; /* the source, as the user wrote it */
  char *source;     /* its absolute path, which no tool can take for an option */
  int32_t architecture;
  const wc_emu_variant *emu;
  const char *epilogue;
  wc_strings preprocessor; /* every -I (made absolute), -D and -U, one argument each */
  char *standard;          /* "-std=c++20" if the user named one, else NULL */
  wc_strings nvcc_flags;   /* the other flags */
  char *folder;            /* its name means nothing to a shell */
  int lock;                /* held on the folder, so that other builds can tell it is in use */
  wc_text output;          /* what the last tool printed */
  wc_error *error;
} wc_build_job;

/* Whatever this returns, the job must be closed, which removes its folder. */
wc_build_status wc_build_job_open(wc_build_job *job, const char *source,
                                  const wc_build_options *options, wc_error *error);
void wc_build_job_close(wc_build_job *job);

/* Adds the path of `name` in the job's folder, and returns that copy. */
const char *wc_build_job_add_path(const wc_build_job *job, wc_strings *argv, const char *name);

/* Adds what a host compiler is to preprocess: the source, and then the epilogue if there is one. */
bool wc_build_job_add_input(const wc_build_job *job, wc_strings *argv);
/* Overwrites each mention of the job's folder, whose name would change a key in the cache. */
void wc_build_job_hide_folder(const wc_build_job *job, wc_text *text);

/* Runs a tool whose temporary files go to the job's folder. FAILED means that the tool rejected its
 * input, and leaves the error for the caller to set; NOT_RUN sets it. */
wc_build_status wc_build_job_run(wc_build_job *job, const wc_strings *argv);

/* Whether `program --version` works; what it printed is then the job's output. */
bool wc_build_job_find_tool(wc_build_job *job, const wc_strings *program);

/* The same for the compiler that `variable` names, or else the first of `usual` that works. That
 * list ends in NULL, and starts with the name of a package. */
bool wc_build_job_find_compiler(wc_build_job *job, const char *language, const char *variable,
                                const char *const usual[], wc_strings *compiler);

/* Adds each of the arguments after the first to a wc_strings. */
#define WC_ADD_WORDS(list, ...) wc_add_words(list, (const char *const[]){__VA_ARGS__, NULL})
void wc_add_words(wc_strings *list, const char *const words[]);

/* Takes the job's flags from the options. */
bool wc_build_job_sort_flags(wc_build_job *job, const wc_build_options *options);

/* The builds that wc_build() and wc_preprocess() choose from. */
wc_build_status wc_build_gpu(wc_build_job *job, char **library, char **jittered /* or NULL */);
wc_build_status wc_build_source(wc_build_job *job, char **library);
wc_build_status wc_build_ptx(wc_build_job *job, char **library);
wc_build_status wc_preprocess_source(wc_build_job *job, wc_text *text);
wc_build_status wc_preprocess_ptx(wc_build_job *job, wc_text *text);

#endif
