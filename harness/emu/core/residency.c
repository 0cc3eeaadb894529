#include "emu/core/residency.h"

#include "emu/common/sink.h"
#include "emu/core/device.h"

#include <dlfcn.h>

typedef struct library {
  const void *base;
  struct library *next;
} library;

static library *told;

static const void *library_at(emu_site site) {
  static emu_site last_site; /* dladdr is slow, and a call is mostly repeated */
  static const void *last_base;
  Dl_info found;
  if (site != last_site)
    last_base = dladdr((const void *)site, &found) ? found.dli_fbase : NULL;
  last_site = site;
  return last_base;
}

static bool was_told(emu_site site) {
  for (const library *each = told; each; each = each->next)
    if (each->base == library_at(site))
      return true;
  return false;
}

void emu_note_processors_told(emu_site site) {
  if (was_told(site))
    return;
  library *added = emu_zalloc(1, sizeof *added);
  *added = (library){library_at(site), told};
  told = added;
}

uint32_t emu_processors_for(emu_site site) {
  return was_told(site) ? emu_device.processors
                        : emu_later(emu_device.processors, EMU_H100_PROCESSORS);
}

uint64_t emu_most_resident(emu_task *task) {
  if (!task->kernel.processors)
    task->kernel.processors = emu_processors_for(task->site);
  return (uint64_t)task->kernel.processors * task->kernel.occupancy;
}
