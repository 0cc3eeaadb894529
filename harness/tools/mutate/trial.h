/* The cases that a mutant meets: those of a campaign with the same seed, in rounds of growing
 * length over all entries, up to the first that does not pass. */
#ifndef WC_TOOLS_MUTATE_TRIAL_H
#define WC_TOOLS_MUTATE_TRIAL_H

#include "tools/mutate/mutants.h"
#include "trial/plan.h"

#define WC_MUTANT_STATUSES(X)                                                                      \
  X(UNTRIED, "untried")                                                                            \
  X(KILLED, "killed")                                                                              \
  X(SURVIVED, "survived")                                                                          \
  X(EQUIVALENT, "equivalent")     /* it survived, and is listed as equivalent */                   \
  X(NOT_COMPILED, "not-compiled") /* this and the later ones are not scored */                     \
  X(SAME_CODE, "same-code")       /* it compiles to the original's code */                         \
  X(NOT_EMULATED, "not-emulated") /* a case neither passed nor failed */                           \
  X(TROUBLE, "trouble")           /* the machine or a tool failed, which ends the run */

#define WC_MUTANT_ENUMERATOR(id, name) WC_MUTANT_##id,
typedef enum { WC_MUTANT_STATUSES(WC_MUTANT_ENUMERATOR) WC_MUTANT_STATUS_COUNT } wc_mutant_status;

enum { WC_MAX_ROUNDS = 32 };

/* CPU seconds of an entry's slowest case in each round. */
typedef struct {
  double slowest[WC_MAX_ROUNDS];
} wc_round_times;

/* What came of trying one mutant. It holds no pointer, because it comes from a child process. */
typedef struct {
  wc_mutant_status status;
  char cause[768];      /* of a kill: "ENTRY, case 7: race: ..." */
  wc_round_times times; /* measured only for an unchanged entry */
} wc_mutant_result;

/* A subject, and where its entries stand in the plan. */
typedef struct {
  const char *path;
  size_t first_entry, entry_count;
} wc_subject_span;

/* What every mutant of a run is built from and compared with. */
typedef struct {
  const wc_plan *plan;
  const wc_build_options *build;
  wc_sources sources;
  wc_subject_span subjects[WC_MAX_MUTATED_SUBJECTS];
  size_t subject_count;
  wc_round_times *original_times; /* one for each entry */
} wc_mutation_context;

/* An entry that passes all the plan's cases, unchanged, "survives". */
void wc_try_original(const wc_mutation_context *mutation, size_t entry, wc_mutant_result *trial);

/* Builds and tries each subject that includes the mutant's file, for as long as none fails. */
void wc_try_mutant(const wc_mutation_context *mutation, const wc_mutant *mutant, uint64_t cases,
                   wc_mutant_result *trial);

#endif
