/* What is linked, with counters.ld, into a program or a library that gcov is to measure.
 *
 * gcov's own runtime saves its counters when a process exits in order, which no worker does. Here
 * they live in a mapped file instead, so every count is kept however the process ends. */
#ifndef WC_TOOLS_COVER_RUNTIME_COUNTERS_H
#define WC_TOOLS_COVER_RUNTIME_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

#define WC_COUNTS_VARIABLE "WARPCHECK_COUNTS"
#define WC_COUNTERS_HIDDEN __attribute__((visibility("hidden")))

/* From the linker, and from libgcov. */
extern WC_COUNTERS_HIDDEN uint64_t wc_counters_start[], wc_counters_end[];
extern WC_COUNTERS_HIDDEN const uint8_t wc_module_start[] __asm__("__ehdr_start");
void wc_dump_counters(void) __asm__("__gcov_dump");

/* The folder for those files, or NULL to keep nothing. By default, what WC_COUNTS_VARIABLE says. */
WC_COUNTERS_HIDDEN const char *wc_counts_folder(void);

/* Moves what all processes have counted in this module from that folder to this one's counters. */
WC_COUNTERS_HIDDEN bool wc_gather_counts(void);

/* The same, and on to gcov's .gcda files. */
typedef bool wc_counts_writer(void);
wc_counts_writer wc_write_counts;

#endif
