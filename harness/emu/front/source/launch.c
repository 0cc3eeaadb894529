/* Kernels, and the two halves of <<<>>>: the configuration, and then the call of the kernel. */
#include "emu/api/launch.h"

#include "emu/front/source/execute.h"
#include "emu/front/source/include/emu_abi.h"
#include "emu/front/source/source.h"

#include <string.h>
#include <unwind.h>

typedef struct {
  emu_function function;
  const wc_emu_kernel *kernel;
} declared_kernel;

static _Thread_local cudaError_t launch_result;

/* Its shared variables may be counted after it is declared. */
static void prepare(emu_function *function) {
  function->shared_bytes = ((declared_kernel *)function)->kernel->shared_bytes;
}

void wc_emu_declare_kernel(wc_emu_kernel *kernel) {
  if (kernel->function)
    return;
  /* The unwinder takes a return address, which is past the instruction that it stands for. */
  const void *address = _Unwind_FindEnclosingFunction((char *)kernel->inside + 1);
  declared_kernel *added = kernel->function = emu_zalloc(1, sizeof *added);
  added->kernel = kernel;
  added->function = (emu_function){.address = address,
                                   .prepare = prepare,
                                   .name = "",
                                   .frontend = &emu_source_frontend,
                                   .code = address,
                                   .max_threads = kernel->max_threads,
                                   .target = 90};
  emu_add_function(&added->function);
}

void wc_emu_configure(const wc_emu_shape *shape) {
  emu_launch_config config;
  _Static_assert(sizeof config == sizeof *shape, "both have the layout of cudaLaunchConfig_t");
  emu_push_launch(memcpy(&config, shape, sizeof config), EMU_CALLER());
}

void wc_emu_launch_kernel(wc_emu_kernel *kernel, void (*body)(void *), const void *closure,
                          size_t bytes) {
  emu_launch_config config;
  emu_site site;
  if (!emu_pop_launch(&config, &site)) {
    emu_report_here(WC_FAULT_CUDA_ERROR, EMU_CALLER(), "is called",
                    "a kernel is called without <<<>>>");
    return;
  }
  emu_lock();
  wc_emu_declare_kernel(kernel); /* a static constructor may launch it ahead of that */
  emu_source_attach_early(body);
  emu_function *function = kernel->function;
  prepare(function);
  function->code = (const void *)body;
  function->site_base = site;
  function->parameter_bytes = (uint32_t)bytes;
  const emu_api_call call = {.name = "cudaLaunchKernel", .site = site, .needs_device = true};
  launch_result = emu_begin_call(call) ?: emu_end_call(emu_launch(function, &config, closure));
  emu_unlock();
}

cudaError_t wc_emu_launch_result(void) { return launch_result; }
