/* The cases that a mutant meets: those of a campaign with the same seed, in rounds of growing
 * length over all entries, up to the first that does not pass. */
#ifndef WC_TOOLS_MUTATE_TRIAL_H
#define WC_TOOLS_MUTATE_TRIAL_H

#include "tools/mutate/mutants.h"
#include "trial/plan.h"

#define WC_FATES(X)                                                                                \
  X(UNTRIED, "untried")                                                                            \
  X(KILLED, "killed")                                                                              \
  X(SURVIVED, "survived")                                                                          \
  X(EQUIVALENT, "equivalent")     /* it survived, and is listed as equivalent */                   \
  X(NOT_COMPILED, "not-compiled") /* this and the rest do not count */                             \
  X(SAME_CODE, "same-code")       /* as the original's */                                          \
  X(NOT_EMULATED, "not-emulated") /* a case neither passed nor failed */                           \
  X(TROUBLE, "trouble")           /* with the machine or a tool, which ends the run */

#define WC_FATE_ENUMERATOR(id, name) WC_FATE_##id,
typedef enum { WC_FATES(WC_FATE_ENUMERATOR) WC_FATE_COUNT } wc_fate;

enum { WC_MAX_ROUNDS = 32 };

/* CPU seconds of an entry's slowest case in each round. */
typedef struct {
  double slowest[WC_MAX_ROUNDS];
} wc_pace;

/* It holds no pointer, because it comes from a child process. */
typedef struct {
  wc_fate fate;
  char cause[768]; /* of a kill: "ENTRY, case 7: race: ..." */
  wc_pace pace;    /* of an unchanged entry */
} wc_trial;

typedef struct {
  const char *path;
  size_t first_entry, entry_count;
} wc_subject_span;

typedef struct {
  const wc_plan *plan;
  const wc_build_options *build;
  wc_sources sources;
  wc_subject_span subjects[WC_MAX_MUTATED_SUBJECTS];
  size_t subject_count;
  wc_pace *paces; /* by entry */
} wc_lab;

/* An entry that passes all the plan's cases, unchanged, "survives". */
void wc_try_original(const wc_lab *lab, size_t entry, wc_trial *trial);

/* Builds and tries each subject that includes the mutant's file, for as long as none fails. */
void wc_try_mutant(const wc_lab *lab, const wc_mutant *mutant, uint64_t cases, wc_trial *trial);

#endif
