/* The emulator as a library. After emu_open, a program's CUDA calls run on the CPU and every fault
 * goes to the program's own sink. It needs no harness around it. */
#ifndef EMU_EMU_H
#define EMU_EMU_H

#include "base/finding.h"
#include "base/work.h"

#define EMU_EXPORT __attribute__((visibility("default")))

typedef struct {
  int32_t device;  /* the one that holds the caller's memory */
  int32_t devices; /* how many there are; 0 means one */
  bool strict;     /* also report the idioms that are harmless on today's GPUs */
  /* Gets each finding, perhaps in a signal handler. If it returns, the run goes on: past the fault
   * where that is possible, and else without the rest of the kernel. Nothing goes on after an
   * `unsupported` finding: the process then exits as not proven. */
  void (*sink)(const wc_finding *finding);
  /* Optional, and asked first. If it gives a counter, the finding and its repeats are counted
   * there, the sink does not get them, and the run goes on. */
  wc_counter *(*count_in)(const wc_finding *finding);
  /* The caller has a main of its own. It may use two devices, each of which has a limit on memory,
   * and no work runs before something waits for it. */
  bool whole_program;
  /* Optional. Gets each runtime call as it ends, with its return address and its cudaError_t. */
  void (*after_call)(const char *name, uintptr_t site, int result);
  wc_work *work; /* where the work of kernels is counted; may be NULL */
  /* Optional. Without `strict`, it gets the findings that only strict checks would send to the
   * sink: one for each place, in each schedule. */
  void (*waived)(const wc_finding *finding);
  /* Optional. Called when kernels have synchronised too much, or touched too much memory, to be
   * followed exactly. An access may then be taken as ordered though it is not. */
  void (*approximated)(void);
} emu_settings;

/* False if the settings name no device. */
EMU_EXPORT bool emu_open(const emu_settings *settings);

/* Waits for all work. The seed then decides every scheduling choice, whatever ran before; 0 runs
 * blocks and threads in index order. Each block starts with `poison` in its shared memory. A device
 * that a trap left unusable works again. */
EMU_EXPORT void emu_begin_schedule(uint64_t seed, uint8_t poison);

/* The device has 4 multiprocessors until this changes it. Both wait for all work first. */
EMU_EXPORT void emu_set_multiprocessors(uint32_t count);
/* Undoes every cudaFuncSetAttribute. */
EMU_EXPORT void emu_reset_function_attributes(void);

#endif
