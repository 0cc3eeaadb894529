#include "subject/nvcc.h"

#include "base/files.h"
#include "base/process.h"
#include "subject/nvcc_flags.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STAND_IN "wc_subject"
/* From the program's own files to where `make toolkit` puts the compiler. */
#define FETCHED_TOOLKIT "../../toolkit"

enum { VERSION_SECONDS = 120, OLDEST_CUDA = 12 };

static bool try_nvcc(wc_nvcc *nvcc, const char *folder, const char *name) {
  wc_nvcc_free(nvcc);
  nvcc->program = wc_format("%s%s", folder, name);
  if (!wc_process_ok(wc_run_program((char *[]){nvcc->program, "--version", NULL}, VERSION_SECONDS,
                                    &nvcc->banner, &nvcc->banner)))
    return false;
  char *number = strstr(wc_text_str(&nvcc->banner), "release ");
  if (number) {
    nvcc->major = (int)strtol(number + strlen("release "), &number, 10);
    nvcc->minor = *number == '.' ? (int)strtol(number + 1, NULL, 10) : 0;
  }
  return true;
}

static bool find_any_release(wc_nvcc *nvcc, wc_error *error) {
  *nvcc = (wc_nvcc){0};
  const char *chosen = getenv("NVCC");
  if (chosen && *chosen)
    return try_nvcc(nvcc, "", chosen) ||
           wc_refuse(error, "cannot run nvcc as %s, which NVCC names", chosen);
  char *fetched = wc_library_path(FETCHED_TOOLKIT);
  const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda",
                               fetched};
  bool found = try_nvcc(nvcc, "", "nvcc");
  for (size_t i = 0; !found && i < WC_COUNT(roots); i++)
    found = roots[i] && *roots[i] && try_nvcc(nvcc, roots[i], "/bin/nvcc");
  free(fetched);
  return found || wc_refuse(error, "nvcc is missing: " WC_GET_NVCC ", or set NVCC or CUDA_HOME");
}

bool wc_find_nvcc(wc_nvcc *nvcc, wc_error *error) {
  return find_any_release(nvcc, error) &&
         (nvcc->major >= OLDEST_CUDA ||
          wc_refuse(error,
                    "warpcheck needs CUDA %d or later, and %s is %d.%d: " WC_GET_NVCC
                    ", and set NVCC",
                    OLDEST_CUDA, nvcc->program, nvcc->major, nvcc->minor));
}

void wc_nvcc_free(wc_nvcc *nvcc) {
  free(nvcc->program);
  wc_text_free(&nvcc->banner);
  *nvcc = (wc_nvcc){0};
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

bool wc_nvcc_add_host_flags(const wc_build_job *job, const char *name, const wc_strings *flags,
                            wc_strings *to) {
  wc_text text = {0};
  for (size_t i = 0; i < flags->count; i++) {
    for (const char *at = flags->items[i]; *at; at++)
      wc_text_printf(&text, "%s%c", strchr(" \t\n\v\f\r'\"\\", *at) ? "\\" : "", *at);
    wc_text_add(&text, "\n", 1);
  }
  char *word = wc_format("@%s/%s", job->folder, name);
  const bool written = wc_write_file(word + 1, wc_text_str(&text), text.length, job->error);
  WC_ADD_WORDS(to, "-Xcompiler", word);
  free(word);
  wc_text_free(&text);
  return written;
}

bool wc_job_uses_clang(const wc_build_job *job) {
  const char *chosen = getenv("NVCC_CCBIN");
  WC_EACH_FLAG (flag, &job->nvcc_flags)
    chosen = strcmp(flag.name, "-ccbin") == 0 ? flag.value : chosen;
  return chosen && strstr(chosen, "clang");
}

static bool write_inputs(wc_nvcc_build *build) {
  const wc_build_job *job = build->job;
  wc_strings flags = {0};
  wc_strings_add_all(&flags, &job->preprocessor);
  wc_strings_add(&flags, "-fPIC");
  /* gcc would share the statics of templates among the copies of a library that a worker loads. */
  if (!wc_job_uses_clang(job))
    wc_strings_add(&flags, "-fno-gnu-unique");
  /* The assertion puts the host compiler's version into the preprocessed text, and so the key. */
  char *text = wc_format("#include \"%s\"\nstatic_assert(true, __VERSION__);\n%s", job->source,
                         job->epilogue ? job->epilogue : "");
  char *path = wc_format("%s/" STAND_IN ".cu", job->folder);
  const bool written = wc_write_file(path, text, strlen(text), job->error) &&
                       wc_nvcc_add_host_flags(job, "host-flags", &flags, &build->own);
  free(path);
  free(text);
  wc_strings_free(&flags);
  return written;
}

wc_build_status wc_nvcc_open(wc_nvcc_build *build, wc_build_job *job) {
  build->job = job;
  if (!wc_find_nvcc(&build->nvcc, job->error))
    return WC_BUILD_NOT_RUN;
  if (!check_text(job))
    return WC_BUILD_FAILED;
  WC_ADD_WORDS(&build->own, job->standard ? job->standard : "-std=c++17", "--extended-lambda",
               "--expt-relaxed-constexpr", "--keep", "--keep-dir", job->folder);
  if (!wc_has_flag(&job->nvcc_flags, "-G|--device-debug"))
    wc_strings_add(&build->own, "-lineinfo");
  const char *host = getenv("NVCC_CCBIN"); /* which an older nvcc does not read for itself */
  if (host && *host && !wc_has_flag(&job->nvcc_flags, "-ccbin"))
    WC_ADD_WORDS(&build->own, "-ccbin", host);
  wc_strings_add_all(&build->users, &job->nvcc_flags);
  return write_inputs(build) ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
}

void wc_nvcc_close(wc_nvcc_build *build) {
  wc_nvcc_free(&build->nvcc);
  wc_strings_free(&build->own);
  wc_strings_free(&build->users);
}

wc_build_status wc_nvcc_run(wc_nvcc_build *build, const wc_strings *step) {
  wc_strings argv = {0};
  wc_strings_add(&argv, build->nvcc.program);
  wc_strings_add_all(&argv, &build->own);
  wc_build_job_add_path(build->job, &argv, STAND_IN ".cu");
  wc_strings_add_all(&argv, step);
  wc_strings_add_all(&argv, &build->users);
  const wc_build_status status = wc_build_job_run(build->job, &argv);
  wc_strings_free(&argv);
  return status;
}

/* Runs the phase that `flag` names, for every input. */
static wc_build_status run_phase(wc_nvcc_build *build, const char *flag) {
  wc_strings step = {0};
  WC_ADD_WORDS(&step, flag, "-odir", build->job->folder);
  const wc_build_status status = wc_nvcc_run(build, &step);
  wc_strings_free(&step);
  return status;
}

void wc_job_files(const wc_build_job *job, const char *names, wc_strings *paths) {
  char *pattern = wc_format("%s/%s", job->folder, names);
  glob_t found = {0};
  glob(pattern, GLOB_BRACE, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++)
    wc_strings_add(paths, found.gl_pathv[i]);
  globfree(&found);
  free(pattern);
}

/* Leaves out each mention of the job's folder, whose name changes. */
static void add_text(const wc_build_job *job, const char *text, size_t length, wc_cache_key *key) {
  const size_t skipped = strlen(job->folder);
  const char *end = text + length;
  for (const char *at; (at = memmem(text, (size_t)(end - text), job->folder, skipped));) {
    wc_key_add(key, text, (size_t)(at - text));
    text = at + skipped;
  }
  wc_key_add(key, text, (size_t)(end - text));
}

/* Adds the files that nvcc kept under such names, and removes them. */
static bool add_kept(const wc_build_job *job, const char *names, bool required, wc_cache_key *key) {
  wc_strings kept = {0};
  wc_job_files(job, names, &kept);
  bool read = kept.count || !required ||
              wc_refuse(job->error, "nvcc kept no preprocessed source; check --nvcc-flags");
  for (size_t i = 0; read && i < kept.count; i++) {
    wc_text text = {0};
    read = wc_read_file(kept.items[i], WC_BUILD_FILE_BYTES, &text, job->error);
    add_text(job, wc_text_str(&text), text.length, key);
    wc_text_free(&text);
    unlink(kept.items[i]);
  }
  wc_strings_free(&kept);
  return read;
}

/* Adds the files that the flags name, among them the static libraries of -L and -l. */
static void add_named_files(const wc_strings *flags, wc_cache_key *key) {
  WC_EACH_FLAG (flag, flags) {
    wc_key_add_file(key, flag.value);
    WC_EACH_FLAG (folder, flags)
      if (strcmp(flag.name, "-l") == 0 && strcmp(folder.name, "-L") == 0) {
        char *path = wc_format("%s/lib%s.a", folder.value, flag.value);
        wc_key_add_file(key, path);
        free(path);
      }
  }
}

static void add_settings(const wc_nvcc_build *build, wc_cache_key *key) {
  static const char *const variables[] = {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"};
  wc_key_add(key, build->nvcc.banner.data, build->nvcc.banner.length);
  for (size_t i = 0; i < build->own.count; i++)
    add_text(build->job, build->own.items[i], strlen(build->own.items[i]), key);
  wc_key_add_arguments(key, &build->job->preprocessor);
  wc_key_add_arguments(key, &build->users);
  add_named_files(&build->users, key);
  for (size_t i = 0; i < WC_COUNT(variables); i++) {
    const char *value = getenv(variables[i]);
    wc_key_add(key, value, value ? strlen(value) : 0);
  }
}

wc_build_status wc_nvcc_find_or_compile(wc_nvcc_build *build, wc_cache_key key,
                                        wc_nvcc_compile *compile, char **library) {
  static const char cuda_text[] = "*.cpp[0-9].ii";
  const wc_build_job *job = build->job;
  wc_build_status status = run_phase(build, "-M");
  if (status != WC_BUILD_OK)
    return status;
  wc_cache_key text = {0};
  add_settings(build, &key);
  /* Only this phase keeps the text of C and C++ files. */
  if (!add_kept(job, cuda_text, true, &text) || !add_kept(job, "*.{i,ii}", false, &key))
    return WC_BUILD_NOT_RUN;
  wc_cache_key whole = key;
  wc_key_add(&whole, &text, sizeof text);
  if ((*library = wc_cache_find(whole)))
    return WC_BUILD_OK;

  if ((status = compile(build)) != WC_BUILD_OK)
    return status;
  text = (wc_cache_key){0}; /* keyed anew by what was compiled, in case a file was saved since */
  char *built = wc_format("%s/subject.so", job->folder);
  if (add_kept(job, cuda_text, true, &text)) {
    wc_key_add(&key, &text, sizeof text);
    *library = wc_cache_store(key, built, job->error);
  }
  free(built);
  return *library ? WC_BUILD_OK : WC_BUILD_NOT_RUN;
}

wc_build_status wc_nvcc_preprocess(wc_nvcc_build *build, wc_text *text) {
  wc_build_status status = run_phase(build, "-M");
  wc_strings kept = {0};
  wc_job_files(build->job, STAND_IN "*.cpp[0-9].ii", &kept);
  for (size_t i = 0; status == WC_BUILD_OK && i < kept.count; i++)
    if (!wc_read_file(kept.items[i], WC_BUILD_FILE_BYTES, text, build->job->error))
      status = WC_BUILD_NOT_RUN;
  wc_strings_free(&kept);
  return status;
}

wc_build_status wc_ask_nvcc(wc_build_job *job, bool preprocess_only) {
  wc_nvcc_build build = {0};
  wc_build_status status = WC_BUILD_NOT_RUN;
  if (wc_nvcc_open(&build, job) == WC_BUILD_OK) {
    if (!wc_has_flag(&job->nvcc_flags, WC_ARCHITECTURE_FLAGS))
      wc_strings_add(&build.own, "-arch=sm_90"); /* which has nearly every intrinsic */
    status = run_phase(&build, preprocess_only ? "-M" : "-c");
  }
  wc_nvcc_close(&build);
  return status;
}
