#include "emu/front/source/include/emu_managed.h"
#include "emu/runtime/findings.h"

void wc_emu_managed_memory(void) { wc_report_unsupported(WC_CALLER(), "managed memory"); }
