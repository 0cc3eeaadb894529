/* Builds a subject with nvcc.
 *
 * nvcc pastes its arguments into shell commands, so it is shown no text of the user's that a shell
 * would interpret. It compiles a stand-in that includes the real source, and the host compiler
 * reads -I and -D from a response file. */
#include "base/files.h"
#include "subject/build_job.h"
#include "subject/cache.h"
#include "subject/diagnosis.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STAND_IN "subject.cu"
#define HOST_FLAGS "host-flags"

/* The architecture for asking nvcc whether a file compiles. It has nearly every intrinsic. */
enum { ASKING_ARCHITECTURE = 90 };

static bool try_nvcc(wc_build_job *job, wc_strings *argv, const char *folder, const char *name) {
  char *path = wc_format("%s%s", folder, name);
  wc_strings_add(argv, path);
  free(path);
  if (wc_build_job_find_tool(job, argv))
    return true;
  wc_strings_free(argv);
  return false;
}

static bool find_nvcc(wc_build_job *job, wc_strings *argv) {
  const char *chosen = getenv("NVCC");
  if (chosen && *chosen)
    return try_nvcc(job, argv, "", chosen) ||
           wc_refuse(job->error, "cannot run nvcc as %s, which NVCC names", chosen);
  const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
  bool found = try_nvcc(job, argv, "", "nvcc");
  for (size_t i = 0; !found && i < WC_COUNT(roots); i++)
    found = roots[i] && *roots[i] && try_nvcc(job, argv, roots[i], "/bin/nvcc");
  return found || wc_refuse(job->error, "nvcc is missing: install the CUDA toolkit (package "
                                        "nvidia-cuda-toolkit), or set NVCC or CUDA_HOME");
}

static bool check_text(const wc_build_job *job) {
  if (strpbrk(job->source, "\n\r\"\\"))
    return wc_refuse(job->error,
                     "nvcc cannot take a path with a double quote, backslash or line break: "
                     "rename or move %s",
                     job->source);
  for (size_t i = 0; i <= job->nvcc_flags.count; i++) {
    const char *flag = i < job->nvcc_flags.count ? job->nvcc_flags.items[i] : job->standard;
    const char *special = flag ? strpbrk(flag, "$`;&|<>()*?#~\n") : NULL;
    if (special)
      return wc_refuse(job->error, "nvcc would let a shell interpret the %c in the flag %s",
                       *special, flag);
  }
  return true;
}

#define HAS_FLAG(job, ...) has_flag(job, (const char *const[]){__VA_ARGS__, NULL})
static bool has_flag(const wc_build_job *job, const char *const patterns[]) {
  for (; *patterns; patterns++)
    for (size_t i = 0; i < job->nvcc_flags.count; i++)
      if (wc_flag_forwards_next(job->nvcc_flags.items[i]))
        i++;
      else if (fnmatch(*patterns, job->nvcc_flags.items[i], 0) == 0)
        return true;
  return false;
}

static bool write_inputs(const wc_build_job *job) {
  wc_strings paths = {0};
  wc_text source = {0}, flags = {0};
  /* The assertion puts the host compiler's version into the preprocessed text, and so the key. */
  wc_text_printf(&source, "#include \"%s\"\nstatic_assert(true, __VERSION__);\n", job->source);
  for (size_t i = 0; i < job->preprocessor.count; i++) {
    for (const char *at = job->preprocessor.items[i]; *at; at++)
      wc_text_printf(&flags, "%s%c", strchr(" \t\n\v\f\r'\"\\", *at) ? "\\" : "", *at);
    wc_text_add(&flags, "\n", 1);
  }
  /* gcc would share the statics of templates among the copies of a library that a worker loads. */
  wc_text_printf(&flags, "-fPIC\n%s", HAS_FLAG(job, "*clang*") ? "" : "-fno-gnu-unique\n");
  const bool written = wc_write_file(wc_build_job_add_path(job, &paths, STAND_IN), source.data,
                                     source.length, job->error) &&
                       wc_write_file(wc_build_job_add_path(job, &paths, HOST_FLAGS), flags.data,
                                     flags.length, job->error);
  wc_text_free(&source);
  wc_text_free(&flags);
  wc_strings_free(&paths);
  return written;
}

static void add_flags(const wc_build_job *job, int32_t architecture, wc_strings *argv) {
  WC_ADD_WORDS(argv, job->standard ? job->standard : "-std=c++17", "-g", "--extended-lambda",
               "--expt-relaxed-constexpr");
  if (!HAS_FLAG(job, "-O*", "--optimize*"))
    wc_strings_add(argv, "-O3");
  if (!HAS_FLAG(job, "-G", "--device-debug"))
    wc_strings_add(argv, "-lineinfo");
  if (architecture &&
      !HAS_FLAG(job, "-arch*", "--gpu-architecture*", "-gencode*", "--generate-code*")) {
    char *flag = wc_format("-arch=sm_%d", (int)architecture);
    wc_strings_add(argv, flag);
    free(flag);
  }
}

/* Fills `argv` with nvcc and the flags that every step shares. The job's output is its version. */
static wc_build_status prepare(wc_build_job *job, int32_t architecture, wc_strings *argv) {
  if (!find_nvcc(job, argv))
    return WC_BUILD_NOT_RUN;
  if (!check_text(job))
    return WC_BUILD_FAILED;
  add_flags(job, architecture, argv);
  return write_inputs(job) ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
}

/* Runs nvcc on the stand-in. The user's flags come after the inputs, where libraries belong. */
static wc_build_status run_nvcc(wc_build_job *job, const wc_strings *common, const wc_strings *step,
                                const char *output) {
  wc_strings argv = {0};
  char *host_flags = wc_format("@%s/" HOST_FLAGS, job->folder);
  wc_strings_add_all(&argv, common);
  WC_ADD_WORDS(&argv, "-Xcompiler", host_flags, "--keep", "--keep-dir", job->folder, "-o");
  wc_build_job_add_path(job, &argv, output);
  wc_build_job_add_path(job, &argv, STAND_IN);
  wc_strings_add_all(&argv, step);
  wc_strings_add_all(&argv, &job->nvcc_flags);
  const wc_build_status status = wc_build_job_run(job, &argv);
  free(host_flags);
  wc_strings_free(&argv);
  return status;
}

static wc_build_status run_phase(wc_build_job *job, const wc_strings *common, const char *phase) {
  wc_strings step = {0};
  wc_strings_add(&step, phase);
  const wc_build_status status = run_nvcc(job, common, &step, "phase.out");
  wc_strings_free(&step);
  return status;
}

/* Adds what nvcc kept of its host and device preprocessing, less the folder's changing name. */
static bool add_preprocessed(const wc_build_job *job, wc_cache_key *key) {
  const size_t skipped = strlen(job->folder);
  char *pattern = wc_format("%s/*.cpp[0-9].ii", job->folder);
  glob_t kept = {0};
  bool read = glob(pattern, 0, NULL, &kept) == 0 ||
              wc_refuse(job->error, "nvcc kept no preprocessed source; check --nvcc-flags");
  for (size_t i = 0; read && i < kept.gl_pathc; i++) {
    wc_text text = {0};
    read = wc_read_file(kept.gl_pathv[i], WC_BUILD_FILE_BYTES, &text, job->error);
    for (char *at = text.data, *end = at ? at + text.length : NULL;
         at && (at = memmem(at, (size_t)(end - at), job->folder, skipped));)
      memset(at, '?', skipped);
    wc_key_add(key, text.data, text.length);
    wc_text_free(&text);
    unlink(kept.gl_pathv[i]);
  }
  globfree(&kept);
  free(pattern);
  return read;
}

static bool is_option(const wc_strings *flags, size_t index, const char *option) {
  return strncmp(flags->items[index], option, strlen(option)) == 0;
}

/* The value of a two-character option, attached or in the next word. */
static const char *value_at(const wc_strings *flags, size_t index) {
  const char *attached = flags->items[index] + 2;
  return *attached || index + 1 == flags->count ? attached : flags->items[index + 1];
}

/* Adds the static libraries that the user's -L and -l flags name. */
static void add_archives(const wc_strings *flags, wc_cache_key *key) {
  for (size_t i = 0; i < flags->count; i++)
    for (size_t k = 0; is_option(flags, i, "-L") && k < flags->count; k++)
      if (is_option(flags, k, "-l")) {
        char *path = wc_format("%s/lib%s.a", value_at(flags, i), value_at(flags, k));
        wc_key_add_file(key, path);
        free(path);
      }
}

static wc_cache_key settings_key(const wc_build_job *job, const wc_strings *common,
                                 const wc_strings *link) {
  static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};
  wc_cache_key key = {0};
  wc_key_add(&key, job->output.data, job->output.length);
  wc_key_add_arguments(&key, &(wc_strings){common->items + 1, common->count - 1});
  wc_key_add_arguments(&key, link);
  wc_key_add_arguments(&key, &job->preprocessor);
  wc_key_add_arguments(&key, &job->nvcc_flags);
  add_archives(&job->nvcc_flags, &key);
  for (size_t i = 0; i < WC_COUNT(variables); i++) {
    const char *value = getenv(variables[i]);
    wc_key_add(&key, value, value ? strlen(value) : 0);
  }
  return key;
}

static void add_link_flags(const wc_build_job *job, wc_strings *link) {
  static const char *const wrapped[] = {WC_GPU_WRAPPED};
  WC_ADD_WORDS(link, "-shared", "-Xlinker", "--no-undefined");
  if (!HAS_FLAG(job, "-cudart*", "--cudart*"))
    wc_strings_add(link, "-cudart=static");
  for (size_t i = 0; i < WC_COUNT(wrapped); i++) {
    char *flag = wc_format("--wrap=%s", wrapped[i]);
    WC_ADD_WORDS(link, "-Xlinker", flag);
    free(flag);
  }
}

/* Links a copy, because the program's own folder may have any name. */
static bool add_shim(const wc_build_job *job, wc_strings *link, wc_cache_key *key) {
  char *path = wc_library_path(WC_GPU_SHIM);
  wc_text shim = {0};
  const bool copied = wc_read_file(path, WC_BUILD_FILE_BYTES, &shim, job->error) &&
                      wc_write_file(wc_build_job_add_path(job, link, WC_GPU_SHIM), shim.data,
                                    shim.length, job->error);
  wc_key_add(key, shim.data, shim.length);
  wc_text_free(&shim);
  free(path);
  return copied;
}

static wc_build_status find_or_compile(wc_build_job *job, const wc_strings *common,
                                       wc_strings *link, char **library) {
  wc_cache_key settings = settings_key(job, common, link);
  if (!add_shim(job, link, &settings))
    return WC_BUILD_NOT_RUN;
  wc_build_status status = run_phase(job, common, "-M");
  if (status != WC_BUILD_OK)
    return status;
  wc_cache_key key = settings;
  if (!add_preprocessed(job, &key))
    return WC_BUILD_NOT_RUN;
  if ((*library = wc_cache_find(key)))
    return WC_BUILD_OK;

  if ((status = run_nvcc(job, common, link, "subject.so")) != WC_BUILD_OK)
    return status;
  key = settings; /* keyed anew by what was compiled, in case a file was saved meanwhile */
  char *built = wc_format("%s/subject.so", job->folder);
  if (add_preprocessed(job, &key))
    *library = wc_cache_store(key, built, job->error);
  free(built);
  return *library ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
}

wc_build_status wc_build_gpu(wc_build_job *job, char **library) {
  wc_strings common = {0}, link = {0};
  wc_build_status status = prepare(job, job->architecture, &common);
  if (status == WC_BUILD_OK) {
    add_link_flags(job, &link);
    status = find_or_compile(job, &common, &link, library);
    if (status == WC_BUILD_FAILED)
      status = wc_diagnose_nvcc(job);
  }
  wc_strings_free(&common);
  wc_strings_free(&link);
  return status;
}

wc_build_status wc_ask_nvcc(wc_build_job *job, bool preprocess_only) {
  wc_strings common = {0};
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (prepare(job, job->architecture ? job->architecture : ASKING_ARCHITECTURE, &common) ==
      WC_BUILD_OK)
    status = run_phase(job, &common, preprocess_only ? "-M" : "-c");
  wc_strings_free(&common);
  return status;
}
