/* The fuzz command, and its two halves for the targets in fuzz/. Each prints its own errors. */
#ifndef WC_CLI_FUZZ_H
#define WC_CLI_FUZZ_H

#include "cli/commands.h"
#include "tools/fuzz/inputs.h"

wc_exit wc_fuzz_command(wc_options *options);

/* Chooses the emulator, and sets the plan's entries to instrumented builds of the operands. */
wc_exit wc_fuzz_load(wc_options *options, wc_machine *machine);
/* Fuzzes them, and prints and saves the results. The exit code is no better than `so_far`. */
wc_exit wc_fuzz_run(wc_options *options, const wc_machine *machine, const wc_fuzzer *fuzzer,
                    wc_exit so_far);

#endif
