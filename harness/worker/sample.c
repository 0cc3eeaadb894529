#include "worker/sample.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/mix.h"
#include "subject/user_pairs.h"
#include "worker/serve.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The file is a shared state, the plan, its entries, then jobs as a socket would carry them. Both
 * ends are the same program, so structs go as they are. */
typedef struct {
  char symbol[2 * WC_ENTRY_NAME_SIZE], library[PATH_MAX];
  char pair_library[PATH_MAX]; /* "" for a built-in pair */
  wc_traits traits;
} stored_entry;

static bool write_sample(int fd, const wc_sample *sample, const wc_shared_state *shared_state) {
  const wc_entries *entries = &sample->plan->entries;
  bool ok = wc_write_all(fd, shared_state, sizeof *shared_state) &&
            wc_write_all(fd, sample->plan, sizeof(wc_plan));
  for (const wc_entry *entry = entries->items; ok && entry < entries->items + entries->count;
       entry++) {
    stored_entry stored = {.traits = entry->traits};
    stored.traits.max_n = wc_max(wc_min(entry->traits.max_n, sample->largest), entry->traits.min_n);
    if (!entry->skip_reason) {
      char *symbol = wc_entry_symbol(entry, 0);
      snprintf(stored.symbol, sizeof stored.symbol, "%s", symbol);
      snprintf(stored.library, sizeof stored.library, "%s", entry->library);
      free(symbol);
      const wc_pair_file *file = wc_pair_file_of(entry->pair);
      snprintf(stored.pair_library, sizeof stored.pair_library, "%s", file ? file->library : "");
    }
    ok = wc_write_all(fd, &stored, sizeof stored);
  }
  for (size_t i = 0; ok && i < sample->job_count; i++)
    ok = wc_write_all(fd, &sample->jobs[i], sizeof(wc_job)) && wc_case_send(fd, sample->overrides);
  return ok;
}

wc_process_result wc_sample_run(const wc_sample *sample, const wc_strings *launcher, double seconds,
                                wc_shared_state *shared_state, wc_text *output) {
  memset(shared_state, 0, sizeof *shared_state);
  const int fd = memfd_create("warpcheck-sample", MFD_CLOEXEC);
  char *program = realpath("/proc/self/exe", NULL);
  if (fd < 0 || !program || !write_sample(fd, sample, shared_state))
    wc_die("cannot hand a sample of cases to a tool: %s", strerror(errno));
  char *path = wc_format("/proc/%ld/fd/%d", (long)getpid(), fd);
  wc_strings argv = {0};
  wc_strings_add_all(&argv, launcher);
  wc_strings_add(&argv, program);
  wc_strings_add(&argv, WC_SAMPLE_COMMAND);
  wc_strings_add(&argv, path);
  const wc_process_result result = wc_run_program(argv.items, seconds, output, output);
  if (pread(fd, shared_state, sizeof *shared_state, 0) != sizeof *shared_state)
    wc_die("cannot read what a sample of cases came to: %s", strerror(errno));
  close(fd);
  wc_strings_free(&argv);
  free(path);
  free(program);
  return result;
}

void wc_sample_serve(const char *path, const wc_pair *const *pairs) {
  const int fd = open(path, O_RDWR | O_CLOEXEC);
  wc_shared_state *shared_state =
      mmap(NULL, sizeof *shared_state, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  wc_plan plan;
  if (shared_state == MAP_FAILED || lseek(fd, sizeof *shared_state, SEEK_SET) < 0 ||
      !wc_read_all(fd, &plan, sizeof plan))
    wc_die("cannot read the sample %s", path);
  plan.settings = (wc_case){0};
  plan.plain_memory = true;
  plan.tier = WC_TIER_QUICK;
  plan.entries.items = wc_zalloc(plan.entries.count, sizeof(wc_entry));
  for (size_t i = 0; i < plan.entries.count; i++) {
    stored_entry stored;
    wc_error error;
    wc_entry *entry = &plan.entries.items[i];
    if (!wc_read_all(fd, &stored, sizeof stored) ||
        (stored.pair_library[0] && !wc_user_pairs_add_here(stored.pair_library, &error)) ||
        (stored.symbol[0] &&
         !wc_entry_of_symbol(wc_user_pairs_before(pairs), stored.symbol, entry, &error)))
      wc_die("cannot read the sample %s", path);
    entry->traits = stored.traits;
    entry->library = wc_strdup(stored.library);
  }
  wc_serve(&plan, &(wc_worker_options){plan.devices[0], 1, 1, true},
           &(wc_port){fd, shared_state, true});
}
