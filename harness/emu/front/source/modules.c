/* A subject's static storage: its segments, and the device variables that it declares. */
#include "emu/api/symbols.h"
#include "emu/check/events.h"
#include "emu/front/source/include/emu_abi.h"
#include "emu/front/source/source.h"

#include <dlfcn.h>
#include <link.h>

typedef struct {
  uintptr_t bias;
  bool unnamed_statics; /* it has device variables that the rewriter could not declare */
} module_search;

static void add_segments(const struct dl_phdr_info *module, uint32_t type, bool unnamed_statics) {
  for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
       part++) {
    if (part->p_type != type)
      continue;
    const bool writable = type == PT_LOAD && part->p_flags & PF_W;
    emu_area *area = emu_on_load_segment(writable ? EMU_AREA_STATICS : EMU_AREA_READ_ONLY,
                                         module->dlpi_addr + part->p_vaddr, part->p_memsz,
                                         writable ? "a static variable" : "constant data");
    if (writable && !unnamed_statics)
      area->bytes = 0;
  }
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *argument) {
  const module_search *search = argument;
  (void)size;
  if (module->dlpi_addr != search->bias)
    return 0;
  add_segments(module, PT_LOAD, search->unnamed_statics);
  add_segments(module, PT_GNU_RELRO, false);
  return 1;
}

bool emu_source_attach(void *module) {
  struct link_map *map = NULL;
  if (!module || dlinfo(module, RTLD_DI_LINKMAP, (void *)&map) != 0)
    return false;
  module_search search = {map->l_addr, dlsym(module, "wc_emu_unnamed_statics") != NULL};
  return emu_enclosing_area_at((uintptr_t)map->l_ld) || dl_iterate_phdr(visit_module, &search);
}

void emu_source_attach_early(void (*function)(void *)) {
  Dl_info info;
  if (emu_enclosing_area_at((uintptr_t)function) || !dladdr((const void *)function, &info))
    return;
  if (!emu_source_open() || !emu_source_attach(dlopen(info.dli_fname, RTLD_NOW | RTLD_NOLOAD)))
    emu_give_up("a way to run this static constructor's kernels", NULL);
}

void wc_emu_declare(const volatile void *variable, size_t bytes, const char *name) {
  if (emu_area_at((uintptr_t)variable))
    return;
  emu_on_allocate(EMU_AREA_VARIABLE, variable, bytes, 0, name);
  emu_keep_initial_value((void *)variable, bytes);
}
