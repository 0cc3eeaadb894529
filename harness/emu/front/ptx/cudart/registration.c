/* The calls by which nvcc's static constructors announce a program's kernels and variables. A
 * handle stands for one fat binary. */
#include "emu/api/device.h"
#include "emu/api/functions.h"
#include "emu/api/symbols.h"
#include "emu/common/lock.h"
#include "emu/common/sink.h"
#include "emu/front/ptx/cudart/binaries.h"
#include "emu/front/ptx/launch.h"

#include <string.h>

typedef struct {
  emu_function function;
  ptx_binary *binary;
  const ptx_kernel_info *info;
  uint32_t device; /* whose copy of the kernel that is */
} registered_kernel;

typedef struct {
  emu_symbol symbol;
  ptx_binary *binary;
  const char *name;
} registered_variable;

/* Host code reaches a __managed__ variable through a pointer, which the runtime sets. */
typedef struct managed_variable {
  registered_variable variable;
  void **pointer;
  struct managed_variable *next;
} managed_variable;

static managed_variable *managed_variables;

#define EXPORTED(Result, name, parameters)                                                         \
  EMU_EXPORT Result name parameters;                                                               \
  Result name parameters

EXPORTED(ptx_binary *, __cudaRegisterFatBinary, (const ptx_fatbin_wrapper *wrapper)) {
  emu_lock(); /* another thread may be in a call while a library is loaded */
  ptx_binary *binary = ptx_binary_add(wrapper);
  emu_unlock();
  return binary;
}

EXPORTED(void, __cudaRegisterFatBinaryEnd, (void)) {}
/* Static destructors may still launch kernels, so a binary stays as long as the process. */
EXPORTED(void, __cudaUnregisterFatBinary, (void)) {}

static void prepare(emu_function *function) {
  registered_kernel *own = (registered_kernel *)function;
  if (own->info && own->device == emu_device_slot())
    return;
  own->device = emu_device_slot();
  ptx_kernel *kernel = ptx_binary_kernel(own->binary, function->name);
  if (!kernel)
    return;
  ptx_error error;
  const ptx_kernel_info *info = own->info = ptx_kernel_prepare(kernel, &error);
  if (!info)
    ptx_refuse_text(&error);
  function->code = kernel;
  function->parameter_bytes = info->parameter_bytes;
  const uint32_t *most = info->required_threads[0] ? info->required_threads : info->max_threads;
  function->max_threads = most[0] * (most[1] ?: 1) * (most[2] ?: 1);
  for (size_t i = 0; info->required_threads[0] && i < 3; i++)
    function->required_threads[i] = info->required_threads[i] ?: 1;
  function->needs_cluster = info->needs_cluster;
  function->registers = ptx_binary_registers(own->binary, function->name);
  function->target = info->target;
  function->shared_bytes = info->shared_bytes;
  function->local_bytes = info->local_bytes;
  function->constant_bytes = info->constant_bytes;
}

static void pack(const emu_function *function, void *const *arguments, uint8_t *packed) {
  const ptx_kernel_info *info = ((const registered_kernel *)function)->info;
  memset(packed, 0, info->parameter_bytes);
  for (uint32_t i = 0; i < info->parameter_count; i++)
    memcpy(packed + info->parameters[i].offset, arguments[i], info->parameters[i].bytes);
}

/* This and the next two are given more arguments, which say nothing that the PTX does not. */
EXPORTED(void, __cudaRegisterFunction,
         (ptx_binary * binary, const void *address, const char *name)) {
  registered_kernel *added = emu_zalloc(1, sizeof *added);
  added->binary = binary;
  added->function = (emu_function){.address = address,
                                   .prepare = prepare,
                                   .pack = pack,
                                   .name = name,
                                   .frontend = &ptx_frontend};
  emu_lock();
  emu_add_function(&added->function);
  emu_unlock();
}

static void *locate(const emu_symbol *symbol) {
  const registered_variable *own = (const registered_variable *)symbol;
  const ptx_variable *variable = ptx_binary_variable(own->binary, own->name);
  return variable ? variable->address : NULL;
}

EXPORTED(void, __cudaRegisterVar, (ptx_binary * binary, const void *shadow, const char *name)) {
  registered_variable *added = emu_zalloc(1, sizeof *added);
  *added = (registered_variable){{.shadow = shadow, .locate = locate}, binary, name};
  emu_add_symbol(&added->symbol);
}

EXPORTED(void, __cudaRegisterManagedVar, (ptx_binary * binary, void **pointer, const char *name)) {
  managed_variable *added = emu_zalloc(1, sizeof *added);
  *added = (managed_variable){{.binary = binary, .name = name}, pointer, managed_variables};
  managed_variables = added;
}

/* Host code calls it ahead of its first use of a __managed__ variable. */
EXPORTED(char, __cudaInitModule, (const ptx_binary *binary)) {
  emu_lock();
  for (const managed_variable *at = managed_variables; at; at = at->next)
    if (at->variable.binary == binary)
      *at->pointer = locate(&at->variable.symbol);
  emu_unlock();
  return 1;
}
