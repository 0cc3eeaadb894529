/* Reading nvcc's command line, where an option has two names and its value three places. */
#ifndef WC_SUBJECT_NVCC_FLAGS_H
#define WC_SUBJECT_NVCC_FLAGS_H

#include "base/text.h"

/* Start from a zeroed one. */
typedef struct {
  const char *name;  /* an option's short name if it takes a value, else the word; "" for a file */
  const char *value; /* the option's value or the file's path; "" if there is none */
  size_t first, end; /* the places of its words */
} wc_nvcc_flag;

/* Moves on to the next flag. False after the last. */
bool wc_next_flag(const wc_strings *words, wc_nvcc_flag *flag);
#define WC_EACH_FLAG(flag, words) for (wc_nvcc_flag flag = {0}; wc_next_flag(words, &(flag));)

/* `names` are globs with | between them. */
bool wc_matches_any(const char *names, const char *word);
bool wc_has_flag(const wc_strings *words, const char *names);
void wc_copy_flag(const wc_strings *words, const wc_nvcc_flag *flag, wc_strings *to);

/* The flags that choose GPU architectures. */
#define WC_ARCHITECTURE_FLAGS "-arch|-code|-gencode"
enum { WC_EMULATED_ARCHITECTURE = 90 };

/* Which of the flags' architectures the emulator runs, as "80" or "90a": the newest that its device
 * can run, or else the oldest. It is the device's own if they name none. The caller frees it. */
char *wc_emulated_architecture(const wc_strings *words);

#endif
