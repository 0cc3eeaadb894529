/* The two halves of <<<>>>: the configuration, and then the call of the kernel. */
#include "emu/api/launch.h"

#include "emu/api/errors.h"
#include "emu/front/source/execute.h"
#include "emu/front/source/include/emu_abi.h"

#include <string.h>
#include <unwind.h>

/* A stack, since a launch's arguments may launch kernels themselves. An exception in them leaves an
 * entry behind, so the oldest are overwritten. */
static struct {
  wc_emu_shape shape;
  emu_site site;
} configured[16];
static size_t configured_count;

void wc_emu_configure(const wc_emu_shape *shape) {
  emu_require_host(EMU_CALLER());
  const size_t at = configured_count++ % WC_COUNT(configured);
  configured[at].shape = *shape;
  configured[at].site = EMU_CALLER();
}

void wc_emu_launch(void (*body)(void *), const void *closure, size_t bytes, uint32_t thread_limit) {
  if (!configured_count) {
    emu_report_here(WC_FAULT_CUDA_ERROR, EMU_CALLER(), "is called",
                    "a kernel is called without <<<>>>");
    return;
  }
  const size_t at = --configured_count % WC_COUNT(configured);
  const wc_emu_shape *shape = &configured[at].shape;
  emu_task task = {.kind = EMU_TASK_KERNEL,
                   .site = configured[at].site,
                   .data = closure,
                   .data_bytes = bytes,
                   .kernel = {.frontend = &emu_source_frontend,
                              .code = (const void *)body,
                              .site_base = configured[at].site,
                              .shared_bytes = shape->shared_bytes}};
  memcpy(task.kernel.grid, shape->grid, sizeof shape->grid);
  memcpy(task.kernel.block, shape->block, sizeof shape->block);
  const void *function =
      emu_has_function_attributes() ? _Unwind_FindEnclosingFunction((void *)EMU_CALLER()) : NULL;
  emu_launch(&task, shape->stream, function, thread_limit);
}
