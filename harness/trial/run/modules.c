#include "trial/run/modules.h"

#include "base/files.h"
#include "base/memory.h"
#include "device/gpu/shim.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Old copies stay loaded, since CUDA's runtime is not made to be unloaded. */
enum { MOST_COPIES = 128, MOST_KEPT_BYTES = 256 << 20, LARGEST_LIBRARY = 1 << 30 };

void wc_modules_open(wc_modules *modules, const wc_entries *entries, const wc_backend *backend) {
  *modules = (wc_modules){.entries = entries,
                          .backend = backend,
                          .codes = wc_zalloc(entries->count, sizeof(wc_loaded_entry)),
                          .lock = PTHREAD_MUTEX_INITIALIZER};
}

void wc_modules_open_jittered(wc_modules *modules, const wc_entries *entries,
                              const wc_backend *backend) {
  wc_modules_open(modules, entries, backend);
  modules->jittered = modules->copying = true;
}

static const char *library_of(const wc_modules *modules, size_t index) {
  const wc_entry *entry = &modules->entries->items[index];
  return modules->jittered ? entry->jittered_library : entry->library;
}

/* The descriptor stays open, so that no later copy has the same path. */
static bool copy_library(const char *library, char *path, size_t room, wc_error *error) {
  wc_text content = {0};
  const int fd = memfd_create("warpcheck-subject", MFD_CLOEXEC);
  const bool copied = wc_read_file(library, LARGEST_LIBRARY, &content, error) &&
                      ((fd >= 0 && wc_write_all(fd, content.data, content.length)) ||
                       wc_refuse(error, "cannot copy %s: %s", library, strerror(errno)));
  wc_text_free(&content);
  snprintf(path, room, "/proc/self/fd/%d", fd);
  return copied;
}

static void *load(wc_modules *modules, const char *library, bool copying, wc_error *error) {
  char copy[32];
  if (copying && !copy_library(library, copy, sizeof copy, error))
    return NULL;
  void *module = wc_open_cuda_library(copying ? copy : library, RTLD_NOW);
  const wc_cuda_error attached = module ? modules->backend->attach(module) : WC_CUDA_SUCCESS;
  if (!module || attached) {
    wc_error_set(error, "%s", module ? modules->backend->error_name(attached) : dlerror());
    return NULL;
  }
  modules->copies++;
  modules->foreign |= !dlsym(module, WC_SHIM_SYMBOL);
  return module;
}

static void *open_library(wc_modules *modules, const char *library, wc_error *error) {
  for (size_t i = 0; i < modules->entries->count; i++)
    if (modules->codes[i].module && strcmp(library_of(modules, i), library) == 0)
      return modules->codes[i].module;
  return load(modules, library, modules->copying, error);
}

static void find_functions(const wc_entry *entry, wc_loaded_entry *code) {
  for (size_t i = 0; i < wc_function_count(entry->pair); i++) {
    char *symbol = wc_entry_symbol(entry, i);
    code->functions[i] = (wc_function)dlsym(code->module, symbol);
    free(symbol);
  }
  if (entry->host_function)
    code->functions[0] = entry->host_function;
}

const wc_loaded_entry *wc_modules_get(wc_modules *modules, size_t index, wc_error *error) {
  const wc_entry *entry = &modules->entries->items[index];
  wc_loaded_entry *code = &modules->codes[index];
  pthread_mutex_lock(&modules->lock);
  if (!code->module && (code->module = open_library(modules, library_of(modules, index), error)))
    find_functions(entry, code);
  modules->foreign |= entry->host_function != NULL;
  const bool loaded = code->module != NULL;
  pthread_mutex_unlock(&modules->lock);
  return loaded ? code : NULL;
}

bool wc_modules_can_copy(wc_modules *modules, size_t index) {
  if (modules->entries->items[index].host_function)
    return false;
  pthread_mutex_lock(&modules->lock);
  const bool emulated = modules->backend->set_multiprocessors != NULL;
  const bool ours = emulated || dlsym(modules->codes[index].module, WC_SHIM_SYMBOL);
  const bool has_room = modules->copies < MOST_COPIES && modules->kept_bytes < MOST_KEPT_BYTES;
  pthread_mutex_unlock(&modules->lock);
  return ours && has_room && !modules->backend->limits_changed();
}

bool wc_modules_copy(wc_modules *modules, size_t index, wc_loaded_entry *code, wc_error *error) {
  const wc_entry *entry = &modules->entries->items[index];
  pthread_mutex_lock(&modules->lock);
  *code = (wc_loaded_entry){.module = load(modules, entry->library, true, error)};
  pthread_mutex_unlock(&modules->lock);
  if (code->module)
    find_functions(entry, code);
  return code->module != NULL;
}

bool wc_modules_can_renew(const wc_modules *modules) {
  return !modules->foreign && modules->copies < MOST_COPIES;
}

void wc_modules_renew(wc_modules *modules) {
  memset(modules->codes, 0, modules->entries->count * sizeof(wc_loaded_entry));
  modules->copying = true;
}
