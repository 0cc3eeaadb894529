#include "subject/nvcc_flags.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* The options that take a value. */
static const struct {
  const char *brief, *full;
} options[] = {{"-I", "--include-path"},
               {"-D", "--define-macro"},
               {"-U", "--undefine-macro"},
               {"-l", "--library"},
               {"-L", "--library-path"},
               {"-O", "--optimize"},
               {"-m", "--machine"},
               {"-t", "--threads"},
               {"-x", "--x"},
               {"-std", "--std"},
               {"-include", "--pre-include"},
               {"-isystem", "--system-include"},
               {"-arch", "--gpu-architecture"},
               {"-code", "--gpu-code"},
               {"-gencode", "--generate-code"},
               {"-rdc", "--relocatable-device-code"},
               {"-ccbin", "--compiler-bindir"},
               {"-cudart", "--cudart"},
               {"-cudadevrt", "--cudadevrt"},
               {"-default-stream", "--default-stream"},
               {"-ftz", "--ftz"},
               {"-fmad", "--fmad"},
               {"-prec-div", "--prec-div"},
               {"-prec-sqrt", "--prec-sqrt"},
               {"-dopt", "--dopt"},
               {"-Ofc", "--Ofast-compile"},
               {"-maxrregcount", "--maxrregcount"},
               {"-split-compile", "--split-compile"},
               {"-compress-mode", "--compress-mode"},
               {"-optf", "--options-file"},
               {"-Werror", "--Werror"},
               {"-diag-error", "--diag-error"},
               {"-diag-suppress", "--diag-suppress"},
               {"-diag-warn", "--diag-warn"},
               {"-ftemplate-depth", "--ftemplate-depth"},
               {"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit"},
               {"-static-global-template-stub", "--static-global-template-stub"},
               {"-Xcompiler", "--compiler-options"},
               {"-Xlinker", "--linker-options"},
               {"-Xarchive", "--archive-options"},
               {"-Xptxas", "--ptxas-options"},
               {"-Xnvlink", "--nvlink-options"},
               {"-Xfatbin", "--fatbin-options"},
               {"-Xcudafe", "--cudafe-options"},
               {"-Xcicc", "--cicc-options"}};

bool wc_matches_any(const char *names, const char *word) {
  char *any = wc_format("@(%s)", names);
  const bool found = fnmatch(any, word, FNM_EXTMATCH) == 0;
  free(any);
  return found;
}

/* What follows `name` in `word`, if that is nothing or starts with "="; else NULL. */
static const char *after_name(const char *word, const char *name) {
  const size_t length = strlen(name);
  return strncmp(word, name, length) == 0 && (!word[length] || word[length] == '=') ? word + length
                                                                                    : NULL;
}

/* Sets the flag's name, and returns the rest of `word`; NULL if it takes no value. */
static const char *find_option(const char *word, wc_nvcc_flag *flag) {
  const bool attached = wc_matches_any("-[IDUlL]?*|-[Omt][0-9]*", word) &&
                        !wc_matches_any("-lineinfo|-lib|-link|-lto|-ltoir", word);
  for (size_t i = 0; i < WC_COUNT(options); i++) {
    const char *brief = options[i].brief, *rest = after_name(word, brief);
    rest = rest ? rest : after_name(word, options[i].full);
    if (!rest && attached && brief[1] == word[1] && !brief[2])
      rest = word + 2;
    if (rest) {
      flag->name = brief;
      return rest;
    }
  }
  return NULL;
}

bool wc_next_flag(const wc_strings *words, wc_nvcc_flag *flag) {
  if (flag->end >= words->count)
    return false;
  const char *word = words->items[flag->end];
  const bool is_file = word[0] != '-';
  *flag = (wc_nvcc_flag){is_file ? "" : word, is_file ? word : "", flag->end, flag->end + 1};
  const char *rest = is_file ? NULL : find_option(word, flag);
  if (rest && *rest)
    flag->value = rest + (*rest == '=');
  else if (rest && flag->end < words->count)
    flag->value = words->items[flag->end++];
  return true;
}

bool wc_has_flag(const wc_strings *words, const char *names) {
  WC_EACH_FLAG (flag, words)
    if (wc_matches_any(names, flag.name))
      return true;
  return false;
}

void wc_copy_flag(const wc_strings *words, const wc_nvcc_flag *flag, wc_strings *to) {
  for (size_t i = flag->first; i < flag->end; i++)
    wc_strings_add(to, words->items[i]);
}

/* Higher is better. An older architecture's code runs on the device; a newer one's may not. */
static long fitness(long architecture) {
  return architecture <= WC_EMULATED_ARCHITECTURE ? architecture : -architecture;
}

char *wc_emulated_architecture(const wc_strings *words) {
  const char *best = NULL;
  WC_EACH_FLAG (flag, words) {
    if (!wc_matches_any("-arch|-gencode", flag.name))
      continue;
    /* The virtual architecture decides what is compiled. "native" and "all" name no number. */
    const char *virtual = strstr(flag.value, "arch=");
    const char *number = strchr(virtual ? virtual : flag.value, '_');
    if (number && isdigit((unsigned char)*++number) &&
        (!best || fitness(strtol(number, NULL, 10)) >= fitness(strtol(best, NULL, 10))))
      best = number;
  }
  return best ? wc_format("%.*s", (int)strspn(best, "0123456789af"), best)
              : wc_format("%d", WC_EMULATED_ARCHITECTURE);
}
