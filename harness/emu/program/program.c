/* The emulator inside a program that knows nothing of it: it starts as the library is loaded, looks
 * at the end of each runtime call, and finishes after the program's last destructor. */
#include "emu/api/allocator.h"
#include "emu/api/launch.h"
#include "emu/common/findings.h"
#include "emu/core/tasks.h"
#include "emu/program/log.h"
#include "emu/program/unattended.h"

#include <pthread.h>
#include <stdio.h>

enum { POISON = 0xcd };

static bool is_forked, has_called;
static uintptr_t last_reported_site;

static wc_counter *count_in(const wc_finding *finding) {
  if (finding->unsupported) /* the process ends at once */
    fflush(stdout);
  last_reported_site = (uintptr_t)finding->sites[0].pc;
  return emu_log_finding(finding);
}

static void note_waived(const wc_finding *finding) { emu_log_finding(finding); }
static void note_approximation(void) { emu_log->approximate = true; }

/* The other errors tell of the device's state, or answer a question that a program may well ask. */
static bool is_misuse(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
  case cudaErrorNotReady:
  case cudaErrorMemoryAllocation:
  case cudaErrorLaunchFailure:
  case cudaErrorAssert:
  case cudaErrorNotSupported:
  case cudaErrorUnsupportedLimit:
  case cudaErrorPeerAccessAlreadyEnabled:
  case cudaErrorStreamCaptureInvalidated:
  case cudaErrorGraphExecUpdateFailure:
    return false;
  default:
    return true;
  }
}

static void after_call(const char *name, uintptr_t site, int result) {
  has_called = true;
  name += name[0] == '_' ? 2 : 0;
  if (is_misuse((cudaError_t)result) && last_reported_site != site) {
    const emu_refused_launch refused = emu_take_refused_launch();
    const bool has_cause = refused.error == (cudaError_t)result;
    wc_finding finding = emu_finding_of(WC_FAULT_CUDA_ERROR, "%s fails with %s%s%s", name,
                                        cudaGetErrorName((cudaError_t)result),
                                        has_cause ? "; " : "", has_cause ? refused.text : "");
    emu_add_site(&finding, 0, site, "makes the call");
    finding.key = 0; /* a wrapper's one site may have many callers */
    emu_report(&finding);
  }
  last_reported_site = 0;
  if (result == cudaErrorMemoryAllocation)
    emu_log->refused_bytes = emu_refused_bytes() ?: 1;
  /* A GPU's queues are finite too. The wait adds order, which can hide a fault but not invent one.
   */
  if (emu_queues_are_full()) {
    emu_log->filled_queues = true;
    emu_wait_for_device();
  }
  emu_watch_queues();
}

static void after_fork(void) {
  is_forked = true;
  has_called = false;
  emu_stop_watching_queues();
}

__attribute__((constructor)) static void start(void) {
  emu_open_log();
  if (!emu_log)
    return;
  emu_open(&(emu_settings){.devices = EMU_DEVICES,
                           .strict = emu_log->strict,
                           .whole_program = true,
                           .count_in = count_in,
                           .after_call = after_call,
                           .waived = note_waived,
                           .approximated = note_approximation,
                           .work = &emu_log->work});
  emu_begin_schedule(emu_log->seed, POISON);
  emu_poison_allocations(POISON);
  pthread_atfork(NULL, NULL, after_fork);
}

static void report_leaks(void) {
  for (const emu_allocation *at = emu_allocations(); at; at = at->next)
    if (at->kind != EMU_HOST_REGISTERED && !at->freed)
      emu_report_here(WC_FAULT_LEAK, at->site, "allocates it",
                      "an allocation of %zu bytes is never freed", at->area->bytes);
}

/* Work that nobody waited for is checked too. */
__attribute__((destructor)) static void finish(void) {
  if (!emu_log || !has_called || emu_is_running_tasks())
    return;
  emu_lock();
  emu_drop_host_functions();
  emu_wait_for_device();
  emu_watch_queues();
  if (emu_log->strict && !is_forked)
    report_leaks();
  emu_unlock();
}
