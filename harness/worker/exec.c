#include "worker/exec.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "model/c/c_model.h"
#include "subject/user_pairs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* After the shared state, the file has a header, the plan's settings, suppressions and entries.
 * Both ends are the same program, so structs go as they are. */
typedef struct {
  wc_plan plan;
  wc_worker_options options;
  int socket;
} header;

typedef struct {
  char symbol[2 * WC_ENTRY_NAME_SIZE], library[PATH_MAX]; /* "" for an entry that cannot run */
  char pair_library[PATH_MAX];                            /* "" for a built-in pair */
  char jittered_library[PATH_MAX];                        /* "" if there is none */
  wc_traits traits;
  bool is_model; /* in C; it follows in the file */
} stored_entry;

static wc_shared_state *map_shared_state(int file) {
  void *memory = mmap(NULL, sizeof(wc_shared_state), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED)
    wc_die("cannot map a worker's startup file: %s", strerror(errno));
  return memory;
}

static bool seek_header(int file) { return lseek(file, sizeof(wc_shared_state), SEEK_SET) >= 0; }

int wc_startup_file_new(wc_shared_state **shared_state) {
  const int file = memfd_create("warpcheck-worker", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, sizeof **shared_state) != 0)
    wc_die("cannot make a worker's startup file: %s", strerror(errno));
  *shared_state = map_shared_state(file);
  return file;
}

static bool write_entry(int file, const wc_entry *entry) {
  const wc_c_model *model = wc_c_model_of(entry->pair);
  stored_entry stored = {.traits = entry->traits, .is_model = model != NULL};
  if (!entry->skip_reason) {
    char *symbol = wc_entry_symbol(entry, 0);
    snprintf(stored.symbol, sizeof stored.symbol, "%s", symbol);
    snprintf(stored.library, sizeof stored.library, "%s", entry->library);
    if (entry->jittered_library)
      snprintf(stored.jittered_library, sizeof stored.jittered_library, "%s",
               entry->jittered_library);
    free(symbol);
    const wc_pair_file *pair = wc_pair_file_of(entry->pair);
    snprintf(stored.pair_library, sizeof stored.pair_library, "%s",
             pair && !model ? pair->library : "");
  }
  return wc_write_all(file, &stored, sizeof stored) && (!model || wc_c_model_send(file, model));
}

static bool read_entry(int file, const wc_pair *const *pairs, wc_entry *entry) {
  stored_entry stored;
  wc_error error;
  if (!wc_read_all(file, &stored, sizeof stored) ||
      (stored.is_model && !wc_c_model_receive(file)) ||
      (stored.pair_library[0] && !wc_user_pairs_add_here(stored.pair_library, &error)) ||
      (stored.symbol[0] &&
       !wc_entry_of_symbol(wc_user_pairs_before(pairs), stored.symbol, entry, &error)))
    return false;
  entry->traits = stored.traits;
  entry->library = wc_strdup(stored.library);
  entry->jittered_library = stored.jittered_library[0] ? wc_strdup(stored.jittered_library) : NULL;
  return true;
}

static bool write_startup(int file, const header *head) {
  bool ok = seek_header(file) && wc_write_all(file, head, sizeof *head) &&
            wc_case_send(file, &head->plan.settings) &&
            wc_suppressions_send(file, head->plan.suppressions);
  for (size_t i = 0; ok && i < head->plan.entries.count; i++)
    ok = write_entry(file, &head->plan.entries.items[i]);
  return ok;
}

static bool read_startup(int file, const wc_pair *const *pairs, header *head) {
  static wc_suppressions suppressions;
  wc_entries *entries = &head->plan.entries;
  bool ok = seek_header(file) && wc_read_all(file, head, sizeof *head) &&
            wc_case_receive(file, &head->plan.settings) &&
            wc_suppressions_receive(file, &suppressions);
  head->plan.suppressions = &suppressions;
  entries->items = ok ? wc_zalloc(entries->count, sizeof(wc_entry)) : NULL;
  for (size_t i = 0; ok && i < entries->count; i++)
    ok = read_entry(file, pairs, &entries->items[i]);
  return ok;
}

/* A copy that survives exec, and that the redirection of the standard streams cannot replace. */
static int inheritable(int descriptor) { return fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1); }

void wc_exec_worker(const wc_plan *plan, const wc_worker_options *options,
                    const wc_strings *launcher, int startup_file, int socket, int log_file) {
  const header head = {*plan, *options, inheritable(socket)};
  const int file = inheritable(startup_file), log = inheritable(log_file);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  char *program = realpath("/proc/self/exe", NULL), number[16];
  if (!program || head.socket < 0 || !write_startup(file, &head))
    wc_die("cannot hand the plan to a worker: %s", strerror(errno));
  snprintf(number, sizeof number, "%d", file);
  wc_strings argv = {0};
  wc_strings_add_all(&argv, launcher);
  wc_strings_add(&argv, program);
  wc_strings_add(&argv, WC_WORKER_COMMAND);
  wc_strings_add(&argv, number);
  free(program);
  wc_exec(argv.items);
}

void wc_serve_after_exec(const char *descriptor, const wc_pair *const *pairs) {
  const int file = (int)strtol(descriptor, NULL, 10);
  header head;
  if (file <= STDERR_FILENO || !read_startup(file, pairs, &head))
    wc_die("cannot read a worker's startup file from descriptor %s", descriptor);
  wc_serve(&head.plan, &head.options, &(wc_channel_end){head.socket, map_shared_state(file)});
}
