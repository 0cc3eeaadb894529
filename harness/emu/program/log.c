#include "emu/program/log.h"

#include "base/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FRAMES = 40 };

emu_program_log *emu_log;
static char program_path[PATH_MAX]; /* the loader has no name for the program itself */

void emu_open_log(void) {
  const char *path = getenv(EMU_LOG_VARIABLE);
  if (!path)
    return;
  const int file = open(path, O_RDWR | O_CLOEXEC);
  emu_log = file < 0 ? MAP_FAILED
                     : mmap(NULL, sizeof *emu_log, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (emu_log == MAP_FAILED) {
    fprintf(stderr, "warpcheck: cannot open the log of findings, %s: %s\n", path, strerror(errno));
    _exit(WC_EXIT_NOT_PROVEN);
  }
  close(file);
  if (!realpath("/proc/self/exe", program_path))
    program_path[0] = '\0';
}

static void locate(const void *pc, emu_logged_address *address) {
  Dl_info unused;
  struct link_map *module = NULL;
  if (!pc || !dladdr1(pc, &unused, (void **)&module, RTLD_DL_LINKMAP))
    return;
  snprintf(address->module, sizeof address->module, "%.1023s",
           *module->l_name ? module->l_name : program_path);
  address->offset = (uintptr_t)pc - module->l_addr;
}

/* A library may have been loaded by a path relative to this process's folder. */
static void resolve_paths(emu_logged_address *addresses, size_t count) {
  for (emu_logged_address *address = addresses; address < addresses + count; address++) {
    char path[PATH_MAX];
    if (realpath(address->module, path))
      snprintf(address->module, sizeof address->module, "%.1023s", path);
  }
}

/* A site may lie in a function of the toolkit's, such as the template cudaMalloc<T>. Its callers
 * then have the user's line. */
static void locate_callers(const wc_site *site, emu_logged_address *callers) {
  void *frames[MOST_FRAMES];
  const int count = site->pc && !site->on_device ? backtrace(frames, MOST_FRAMES) : 0;
  int at = 0;
  while (at < count && frames[at++] != site->pc)
    continue;
  for (int i = 0; i < EMU_LOG_CALLERS && at + i < count; i++)
    locate(frames[at + i], &callers[i]);
}

static uint64_t hash_place(uint64_t hash, const char *file, uint64_t position) {
  for (; *file; file++)
    hash = emu_mix(hash + (uint8_t)*file);
  return emu_mix(hash + position);
}

static uint64_t signature_of(const emu_log_record *record) {
  const wc_finding *finding = &record->finding;
  const bool by_words =
      !finding->site_count || finding->unsupported || finding->kind == WC_FAULT_CUDA_ERROR;
  uint64_t hash = hash_place(1, by_words ? finding->message : "",
                             (uint64_t)finding->kind << 1 | finding->strict_only);
  for (uint32_t i = 0; i < finding->site_count; i++) {
    hash = hash_place(hash, finding->sites[i].file, finding->sites[i].line);
    hash = hash_place(hash, record->addresses[i].module, record->addresses[i].offset);
  }
  for (uint32_t i = 0; i < EMU_LOG_CALLERS; i++)
    hash = hash_place(hash, record->callers[i].module, record->callers[i].offset);
  return hash | 1;
}

/* Two processes may both add the same record. Its reader joins them. */
wc_counter *emu_log_finding(const wc_finding *finding) {
  static emu_log_record fresh;
  memset(&fresh, 0, sizeof fresh);
  fresh.finding = *finding;
  fresh.seed = emu_log->seed;
  for (uint32_t i = 0; i < finding->site_count; i++)
    locate(finding->sites[i].pc, &fresh.addresses[i]);
  locate_callers(&finding->sites[0], fresh.callers);
  const uint64_t signature = signature_of(&fresh);
  for (uint64_t i = 0; i < emu_log->records_taken && i < EMU_LOG_RECORDS; i++)
    if (emu_log->signatures[i] == signature)
      return &emu_log->records[i].count;
  const uint64_t index = emu_log->records_taken++;
  if (index >= EMU_LOG_RECORDS)
    return &emu_log->unrecorded;
  resolve_paths(fresh.addresses, WC_MAX_SITES);
  resolve_paths(fresh.callers, EMU_LOG_CALLERS);
  memcpy(&emu_log->records[index], &fresh, sizeof fresh);
  emu_log->signatures[index] = signature;
  return &emu_log->records[index].count;
}
