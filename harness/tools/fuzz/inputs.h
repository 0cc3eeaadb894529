/* A fuzzing worker's side: libFuzzer's loop, and the case that each of its inputs stands for. */
#ifndef WC_TOOLS_FUZZ_INPUTS_H
#define WC_TOOLS_FUZZ_INPUTS_H

#include "tools/fuzz/libfuzzer.h"
#include "worker/serve.h"

typedef struct {
  wc_libfuzzer libfuzzer;
  wc_test_one_input *test; /* calls wc_fuzz_input */
  wc_strings arguments;    /* libFuzzer's: the program's name, then flags and folders */
  bool verbose;            /* show what libFuzzer and the subject print */
} wc_fuzzer;

/* What all workers share with the supervisor about one entry. */
typedef struct {
  _Atomic bool closed; /* it has its verdict, so its inputs go to the next entry */
  _Atomic uint64_t runs, nonempty;
} wc_fuzzed_entry;

/* What one worker shares beside its shared state. */
typedef struct {
  _Atomic size_t entry;  /* of the latest case */
  _Atomic bool finished; /* libFuzzer ended as it was asked to, or no entry is left */
  wc_tally *tallies;     /* one for each entry */
} wc_fuzz_slot;

/* Runs libFuzzer. A case that does not pass ends the process, and is reported on the shared state.
 */
_Noreturn void wc_fuzz_serve(const wc_plan *plan, const wc_fuzzer *fuzzer, uint32_t seed,
                             wc_shared_state *shared_state, wc_fuzz_slot *slot,
                             wc_fuzzed_entry *entries);

/* Runs one input; the body of a target. Returns 0, as libFuzzer asks. */
int wc_fuzz_input(const uint8_t *data, size_t size);

/* The shared state of the latest input, and its entry. */
const wc_shared_state *wc_fuzz_latest(size_t *entry);

#endif
