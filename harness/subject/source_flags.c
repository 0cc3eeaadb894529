#include "subject/source_flags.h"

#include "base/memory.h"
#include "subject/nvcc_flags.h"

#include <stdlib.h>
#include <string.h>

/* Whatever their values, these leave the meaning of a single file's code as it is here. */
#define HARMLESS                                                                                   \
  WC_ARCHITECTURE_FLAGS                                                                            \
  "|-[OgGwvlLtx]|-W*|--W*|--debug|--device-debug|-lineinfo|--generate-line-info|--verbose|"        \
  "--disable-warnings|-diag-*|-ftemplate-*|?(-)-expt-*|?(-)-extended-lambda|-rdc|-dlto|-dopt|"     \
  "-Ofc|-ccbin|-cudart|-cudadevrt|-maxrregcount|-split-compile|-compress-mode|?(-)-no-compress|"   \
  "-X@(linker|archive|ptxas|nvlink|fatbin|cudafe)|-res-usage|--resource-usage|-src-in-ptx|"        \
  "--source-in-ptx|?(-)-forward-unknown-*|?(-)-allow-unsupported-compiler|?(-)-keep|?(-)-shared|"  \
  "?(-)-extra-device-vectorization|-err-no|--display-error-number|-static-global-template-stub"
/* With these values, they ask for what this front end does anyway, or for nvcc's default. */
#define AS_USUAL                                                                                   \
  "-fmad=*|-ftz=false|-prec-div=true|-prec-sqrt=true|-default-stream=@(legacy|null)|-m=64"
#define HARMLESS_FOR_HOST                                                                          \
  "-W!([apl],*)|-w|-O?([0-3sg])|-g*|-f@(PIC|pic|PIE|pie)|-fvisibility*|-fdiagnostics-*|-pipe|"     \
  "-pthread|-m64|-rdynamic|-pedantic*|-f?(no-)@(strict-aliasing|omit-frame-pointer|exceptions)|"   \
  "-f@(function|data)-sections"

static bool refuse(const wc_build_job *job, const char *flag, const char *value) {
  return wc_refuse(job->error,
                   "the source front end cannot follow %s%s%s in --nvcc-flags; " WC_TRY_PTX, flag,
                   *flag && *value ? " " : "", value);
}

/* nvcc reads these options' values as lists with commas, and -Xcompiler's with blanks too. */
static bool add_list(const wc_build_job *job, const wc_nvcc_flag *flag, wc_strings *preprocess) {
  const bool for_host = strcmp(flag->name, "-Xcompiler") == 0;
  char *copy = wc_strdup(flag->value), *rest = copy;
  bool ok = true;
  for (const char *item; ok && (item = strsep(&rest, for_host ? ", " : ","));)
    if (!for_host)
      WC_ADD_WORDS(preprocess, flag->name, item);
    else if (wc_matches_any("-[IDU]?*", item))
      wc_strings_add(preprocess, item);
    else
      ok = !*item || wc_matches_any(HARMLESS_FOR_HOST, item) || refuse(job, flag->name, item);
  free(copy);
  return ok;
}

static bool add_flag(const wc_build_job *job, const wc_nvcc_flag *flag, wc_strings *preprocess) {
  if (wc_matches_any("-include|-isystem|-Xcompiler", flag->name))
    return add_list(job, flag, preprocess);
  char *setting = wc_format("%s=%s", flag->name, flag->value);
  const bool harmless = wc_matches_any(HARMLESS, flag->name) || wc_matches_any(AS_USUAL, setting);
  free(setting);
  return harmless || refuse(job, flag->name, flag->value);
}

bool wc_add_source_flags(const wc_build_job *job, wc_strings *preprocess) {
  wc_strings_add_all(preprocess, &job->preprocessor);
  if (wc_has_flag(&job->nvcc_flags, WC_ARCHITECTURE_FLAGS)) {
    char *architecture = wc_emulated_architecture(&job->nvcc_flags);
    char *macro = wc_format("-D__CUDA_ARCH__=%ld0", strtol(architecture, NULL, 10));
    wc_strings_add(preprocess, macro);
    free(macro);
    free(architecture);
  }
  WC_EACH_FLAG (flag, &job->nvcc_flags)
    if (!add_flag(job, &flag, preprocess))
      return false;
  return true;
}
