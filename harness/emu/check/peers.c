#include "emu/check/peers.h"

#include "emu/common/findings.h"

bool emu_peer_access[EMU_DEVICES][EMU_DEVICES];

void emu_check_peer_access(const emu_area *area, const emu_task *task, bool writes, emu_site site) {
  if (area->device != task->device && area->kind == EMU_AREA_BUFFER &&
      task->kind == EMU_TASK_KERNEL && !emu_peer_access[task->device][area->device])
    emu_report_here(WC_FAULT_BAD_POINTER, site, writes ? "writes it" : "reads it",
                    "a kernel on device %u uses memory of device %u, without peer access",
                    task->device, area->device);
}
