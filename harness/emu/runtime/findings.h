/* Building and reporting findings. A report ends the worker. */
#ifndef WC_EMU_FINDINGS_H
#define WC_EMU_FINDINGS_H

#include "base/error.h"
#include "emu/runtime/machine.h"

wc_finding wc_finding_of(wc_fault_kind kind, const char *format, ...) WC_PRINTF(2, 3);
/* `who` is 0 for host code. Sites past the last that fits are dropped. */
void wc_add_site(wc_finding *finding, wc_who who, const void *pc, const char *format, ...)
    WC_PRINTF(4, 5);
_Noreturn void wc_report(const wc_finding *finding);

/* A finding whose one site is `pc` in the running thread or on the host. */
_Noreturn void wc_report_here(wc_fault_kind kind, const void *pc, const char *action,
                              const char *format, ...) WC_PRINTF(4, 5);
_Noreturn void wc_report_unsupported(const void *pc, const char *what);
/* Host memory for the emulator's own use; running out is reported as a limit of the emulator. */
void *wc_emu_zalloc(size_t count, size_t size) __attribute__((returns_nonnull));

static inline wc_who wc_running(void) { return wc_emu.thread ? wc_emu.thread->who : 0; }

/* Turns the signals that device code raises into findings, and passes the others on. */
bool wc_catch_signals(void);

#endif
