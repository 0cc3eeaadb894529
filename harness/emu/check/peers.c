#include "emu/check/peers.h"

#include "emu/common/findings.h"

void emu_check_peer_access(const emu_area *area, const emu_task *task, bool writes, emu_site site) {
  if (area->device != task->device && area->granted && task->kind == EMU_TASK_KERNEL &&
      !area->granted[task->device])
    emu_report_here(WC_FAULT_BAD_POINTER, site, writes ? "writes it" : "reads it",
                    "a kernel on device %u uses memory of device %u, without peer access",
                    task->device, area->device);
}
