#include "cli/commands.h"

#include "base/files.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "cli/pair_files.h"
#include "device/probe.h"
#include "tools/fuzz/instrument.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_gpu_backend(wc_error *reason) {
  char *path = wc_library_path(WC_GPU_LIBRARY);
  const bool found = access(path, R_OK) == 0;
  free(path);
  return found || wc_refuse(reason, "there is a GPU, but warpcheck was built without nvcc; "
                                    "install the CUDA toolkit and run `make`");
}

static wc_exit take_devices(wc_options *options, int32_t count, const char *kind,
                            const char *source) {
  wc_plan *plan = &options->plan;
  for (int32_t i = 0; options->all_devices && i < count && i < WC_MAX_DEVICES; i++) {
    plan->devices[i] = i;
    plan->device_count = (uint32_t)i + 1;
  }
  for (uint32_t i = 0; i < plan->device_count; i++)
    if (plan->devices[i] >= count) {
      wc_warn("there is no %s %d; %s %d", kind, plan->devices[i], source, count);
      return WC_EXIT_NOT_PROVEN;
    }
  return WC_EXIT_PASS;
}

static wc_exit take_gpu(wc_options *options, const wc_device_info *info, wc_machine *machine) {
  wc_plan *plan = &options->plan;
  plan->backend = options->load.build.backend = WC_BACKEND_GPU;
  options->load.build.architecture = 10 * info->major + info->minor;
  snprintf(machine->name, sizeof machine->name, "%s (sm_%d)", info->name,
           options->load.build.architecture);
  return take_devices(options, info->device_count, "GPU", "the driver finds");
}

static wc_exit take_emulator(wc_options *options) {
  const char *text = getenv("WARPCHECK_EMU_DEVICES");
  uint64_t count = 1;
  if (text && (wc_count_parse(text, &count) != WC_NUMBER_OK || count < 1 || count > WC_MAX_DEVICES))
    return wc_warn("WARPCHECK_EMU_DEVICES is not from 1 to %d", WC_MAX_DEVICES), WC_EXIT_USAGE;
  options->plan.backend = options->load.build.backend = WC_BACKEND_EMU;
  options->plan.emulated_devices = (int32_t)count;
  return take_devices(options, (int32_t)count, "emulated device", "WARPCHECK_EMU_DEVICES is");
}

/* A device past the first is a GPU, unless the emulator has been given several. */
static bool names_a_gpu(const wc_plan *plan) {
  return (plan->devices[0] != 0 || plan->device_count > 1) && !getenv("WARPCHECK_EMU_DEVICES");
}

wc_exit wc_choose_backend(wc_options *options, wc_machine *machine) {
  const bool automatic = strcmp(options->backend, "auto") == 0;
  const bool emulate = strcmp(options->backend, "emu") == 0;
  const int32_t device = options->plan.devices[0];
  wc_device_info info;
  wc_error reason = {""};
  *machine = (wc_machine){.name = "CPU emulator", .by_choice = emulate};
  if (!emulate && wc_probe_gpu(device, &info, &reason) && has_gpu_backend(&reason))
    return take_gpu(options, &info, machine);
  if (!emulate && (!automatic || names_a_gpu(&options->plan))) {
    wc_warn("a GPU is required, but %s", reason.text);
    return WC_EXIT_NOT_PROVEN;
  }
  snprintf(machine->remark, sizeof machine->remark, "%.500s", reason.text);
  return take_emulator(options);
}

void wc_print_machine(FILE *stream, const wc_options *options, const wc_machine *machine) {
  fprintf(stream, "backend %s: %s", wc_backend_name(options->plan.backend), machine->name);
  fprintf(stream, machine->remark[0] ? " (%s)\n" : "\n", machine->remark);
  fflush(stream);
}

static wc_exit load_subjects(wc_options *options, char *const *paths, size_t count) {
  wc_exit code = WC_EXIT_PASS;
  for (size_t i = 0; i < count || i == 0; i++) {
    wc_error error;
    if (!wc_load_subject(count ? paths[i] : WC_BUILTIN, &options->load, &options->plan.entries,
                         &error)) {
      wc_warn("%s", error.text);
      code = WC_EXIT_USAGE;
    }
  }
  if (code == WC_EXIT_PASS && options->plan.entries.count == 0) {
    wc_warn("no entry matches \"%s\"; `warpcheck list` shows the names", options->load.only);
    return WC_EXIT_NOT_PROVEN;
  }
  return code;
}

wc_exit wc_load_entries(wc_options *options, char *const *paths, size_t count) {
  wc_strings subjects = {0};
  wc_exit code = wc_load_pair_files(options, paths, count, &subjects);
  if (!code)
    code = load_subjects(options, subjects.items, subjects.count);
  if (options->load.build.emu.links_notes) /* the built-in kernels come without counters */
    wc_rebuild_builtin(&options->plan.entries, &options->load.build);
  wc_strings_free(&subjects);
  return code ? code : wc_check_pair_files_used(options);
}

wc_exit wc_find_entry(const wc_options *options, const char *name, size_t *index) {
  const wc_entries *entries = &options->plan.entries;
  const wc_entry *entry = wc_entries_find(entries, name), *first = entries->items;
  if (entry && !entry->skip_reason) {
    *index = (size_t)(entry - first);
    return WC_EXIT_PASS;
  }
  wc_suggestion suggestion = {.typed = name};
  for (size_t i = 0; i < entries->count; i++)
    wc_suggest(&suggestion, entries->items[i].name);
  if (first->skip_reason)
    wc_warn("%s cannot run: %s", first->subject, first->skip_reason);
  else
    wc_warn("%s has no entry %s on the backend %s%s", first->subject, name,
            wc_backend_name(options->plan.backend), suggestion.text);
  return WC_EXIT_NOT_PROVEN;
}

wc_exit wc_check_settings(const wc_case *settings, const wc_record *record) {
  for (size_t i = 0; i < settings->setting_count; i++) {
    const char *name = settings->settings[i].name;
    if (wc_record_uses(record, name))
      continue;
    wc_suggestion suggestion = {.typed = name};
    for (uint32_t d = 0; d < record->draw_count; d++)
      wc_suggest(&suggestion, record->draws[d].name);
    wc_warn("this entry has nothing called \"%s\" to set%s", name, suggestion.text);
    return WC_EXIT_USAGE;
  }
  return WC_EXIT_PASS;
}
