#include "emu/front/ptx/cudart/binaries.h"

#include "emu/api/device.h"
#include "emu/api/symbols.h"
#include "emu/check/bounds.h"
#include "emu/common/sink.h"
#include "emu/front/ptx/launch.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ptx_binary {
  const ptx_fatbin_wrapper *wrapper;
  const void *const *fatbins;
  size_t fatbin_count;
  ptx_module *modules[EMU_DEVICES]; /* each device has variables of its own */
  size_t text_count;
  struct link_map *library;
  ptx_binary *next;
};

static ptx_binary *binaries;

/* Each toolkit writes a PTX version of its own: 8.0 to 8.8 for CUDA 12, and 9 for CUDA 13. */
static int toolkit_of(ptx_image text) { return (int)((text.major + 4) * 1000 + text.minor * 10); }

ptx_binary *ptx_binary_add(const ptx_fatbin_wrapper *wrapper) {
  ptx_binary *binary = emu_zalloc(1, sizeof *binary);
  *binary = (ptx_binary){wrapper, &wrapper->fatbin, 1, .next = binaries};
  if (wrapper->version == 2)
    for (binary->fatbins = wrapper->objects, binary->fatbin_count = 0;
         binary->fatbins[binary->fatbin_count];)
      binary->fatbin_count++;
  Dl_info unused;
  dladdr1(wrapper, &unused, (void **)&binary->library, RTLD_DL_LINKMAP);
  const ptx_image text = ptx_fatbin_image(binary->fatbins[0], PTX_IMAGE_TEXT);
  if (text.data)
    emu_toolkit_version = toolkit_of(text);
  return binaries = binary;
}

bool ptx_has_binary(void *library) {
  struct link_map *map = NULL;
  if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) != 0)
    return false;
  const ptx_binary *binary = binaries;
  while (binary && binary->library != map)
    binary = binary->next;
  return binary != NULL;
}

void ptx_refuse_text(const ptx_error *error) {
  char what[sizeof error->text + 32];
  snprintf(what, sizeof what, "a way to read this PTX: %s", error->text);
  emu_refuse(what);
}

static void add_variables(const ptx_module *module, bool is_second_copy) {
  const ptx_variable *variable;
  for (size_t i = 0; (variable = ptx_module_variable_at(module, i)); i++) {
    if (variable->managed && is_second_copy)
      emu_refuse("__managed__ variables on two devices");
    emu_keep_initial_value(variable->address, variable->bytes);
    emu_area *area = variable->managed ? emu_area_at((uintptr_t)variable->address) : NULL;
    if (area)
      area->kind = EMU_AREA_PINNED;
  }
}

/* An object that has no usable PTX is left out, as NVIDIA's device runtime is. What it defines
 * then matters only once it is used. */
static void load(ptx_binary *binary, ptx_module **module) {
  ptx_text *texts = emu_zalloc(binary->fatbin_count, sizeof *texts);
  binary->text_count = 0;
  for (size_t i = 0; i < binary->fatbin_count; i++) {
    ptx_image text = ptx_fatbin_image(binary->fatbins[i], PTX_IMAGE_TEXT);
    if (!ptx_expand_image(&text))
      emu_refuse(
          "a way to read compressed PTX: install libzstd and liblz4, or give nvcc --no-compress");
    if (text.data)
      texts[binary->text_count++] = (ptx_text){"PTX", text.data, strnlen(text.data, text.bytes)};
  }
  if (!binary->text_count)
    emu_refuse(
        "a way to run code that has no PTX: give nvcc -arch=compute_90 or -arch=sm_90, or CMake "
        "-DCMAKE_CUDA_ARCHITECTURES=90");
  ptx_error error;
  *module = ptx_module_load(texts, binary->text_count, &error);
  free(texts);
  if (!*module)
    ptx_refuse_text(&error);
  ptx_module_attach(*module);
  add_variables(*module, binary->modules[0] && binary->modules[1]);
}

static ptx_module *module_of(ptx_binary *binary) {
  ptx_module **module = &binary->modules[emu_device_slot()];
  if (!*module)
    load(binary, module);
  return *module;
}

/* Under -rdc, nvcc makes each name that host code knows unique, so any text may be asked. */
ptx_kernel *ptx_binary_kernel(ptx_binary *binary, const char *name) {
  ptx_kernel *kernel = NULL;
  ptx_module *module = module_of(binary);
  for (size_t i = 0; !kernel && i < binary->text_count; i++)
    kernel = ptx_module_kernel(module, i, name);
  return kernel;
}

const ptx_variable *ptx_binary_variable(ptx_binary *binary, const char *name) {
  const ptx_variable *variable = NULL;
  ptx_module *module = module_of(binary);
  for (size_t i = 0; !variable && i < binary->text_count; i++)
    variable = ptx_module_variable(module, i, name);
  return variable;
}

uint32_t ptx_binary_registers(const ptx_binary *binary, const char *kernel) {
  return ptx_cubin_registers(ptx_fatbin_image(binary->wrapper->fatbin, PTX_IMAGE_CUBIN), kernel);
}
