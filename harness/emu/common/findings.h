/* Building findings. A report returns if the sink does, so the caller must be able to go on. */
#ifndef EMU_COMMON_FINDINGS_H
#define EMU_COMMON_FINDINGS_H

#include "base/error.h"
#include "emu/common/identity.h"
#include "emu/common/repeats.h"
#include "emu/common/sink.h"

wc_finding emu_finding_of(wc_fault_kind kind, const char *format, ...) WC_PRINTF(2, 3);
/* `thread` is 0 for host code. Sites past the last that fits are dropped. It changes the
 * finding's key, so a caller that has a key of its own sets that last. */
void emu_add_site(wc_finding *finding, emu_thread_id thread, emu_site site, const char *format, ...)
    WC_PRINTF(4, 5);

/* Reports a finding whose one site is in the running thread, or in host code. */
void emu_report_here(wc_fault_kind kind, emu_site site, const char *action, const char *format, ...)
    WC_PRINTF(4, 5);
/* "The emulator lacks `what`". */
_Noreturn void emu_report_unsupported(emu_site site, const char *what);

#endif
