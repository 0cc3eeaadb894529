#include "emu/common/findings.h"
#include "emu/front/source/include/emu_managed.h"

void wc_emu_managed_memory(void) { emu_report_unsupported(EMU_CALLER(), "managed memory"); }
