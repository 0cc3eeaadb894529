/* What a session is to check, and how. A session only reads its config, and borrows the strings
 * and lists in it, which must outlive the session. */
#ifndef WC_SESSION_CONFIG_H
#define WC_SESSION_CONFIG_H

#include "trial/plan.h"

typedef enum { WC_USE_AUTO, WC_USE_GPU, WC_USE_EMU } wc_backend_choice;

typedef struct {
  /* What to check. */
  wc_strings paths;            /* subjects and pair files; none means the built-in kernels */
  const wc_pair *const *pairs; /* known without a file, such as wc_builtin_pairs; ends in NULL */
  const char *only;            /* globs on entry names with | between them, or NULL for all */
  const char *traits;          /* added to every entry's own, or NULL */
  wc_strings preprocessor;     /* "-Idir" and "-DNAME=VALUE", one item each */
  const char *nvcc_flags;      /* words that are split at blanks and may be quoted, or NULL */
  const char *call, *against;  /* in place of a model's directives of these names, or NULL */

  /* Where to run it. */
  wc_backend_choice backend;
  wc_frontend frontend; /* of the emulator */
  bool all_devices;     /* in place of the list */
  uint32_t device_count;
  int32_t devices[WC_MAX_DEVICES];
  uint32_t jobs; /* cases at a time; 0 chooses a number to suit the machine */

  /* Which cases to run. */
  uint64_t seed;
  wc_tier tier;
  uint64_t cases;          /* for each entry; 0 leaves it to `seconds`, or else to the tier */
  uint64_t shard, shards;  /* only the cases whose index mod `shards` is `shard` */
  wc_strings settings;     /* "NAME=VALUE" for what a case file calls NAME */
  wc_strings regressions;  /* folders of case files, which run before a campaign */
  wc_strings suppressions; /* files of findings that are to be let through */
  double seconds;          /* for the whole run; 0 is no limit */
  double timeout;          /* for one case; 0 is the default */
  double shrink_seconds;   /* for one failure; 0 is no shrinking */
  bool strict, sanitize;
  wc_jitter jitter;
  uint32_t warmups, repetitions; /* of a timing */

  /* The report. */
  const char *out;      /* its folder; with NULL only case files are written, to warpcheck-out */
  const char *command;  /* what it calls this job, such as "run" */
  wc_strings arguments; /* the words that repeat this job, without --shard and --out */
} wc_config;

/* A quick campaign on the first GPU or else the emulator, with seed 0 and no pairs. */
wc_config wc_default_config(void);

#endif
