/* Each process counts in a file that no living process shares, so the counters need no atomics. The
 * lock on a file lasts as long as its mapping, and the next process adds to what it finds there. */
#include "tools/cover/runtime/counters.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FILES = 65536, HEADER_BYTES = 4096 };

WC_COUNTERS_HIDDEN void dump_at_exit(void) __asm__("__wrap___gcov_exit");

static char stem[PATH_MAX];

/* Replaces gcov's dump at exit, which would count again what the files already hold. */
void dump_at_exit(void) {}

__attribute__((weak)) const char *wc_counts_folder(void) { return getenv(WC_COUNTS_VARIABLE); }

static size_t counter_count(void) { return (size_t)(wc_counters_end - wc_counters_start); }
static size_t counter_bytes(void) { return counter_count() * sizeof *wc_counters_start; }

/* The same for every copy of a module: its first page holds the build ID. */
static unsigned long long module_identity(void) {
  uint64_t hash = 0;
  for (size_t i = 0; i < HEADER_BYTES; i++)
    hash = (hash ^ wc_module_start[i]) * UINT64_C(0x100000001b3);
  return hash;
}

typedef struct {
  char text[PATH_MAX + 16];
} file_path;

static file_path path_of(unsigned number) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s.%u", stem, number);
  return path;
}

static int lock_free_file(void) {
  for (unsigned number = 0; number < MOST_FILES; number++) {
    const file_path path = path_of(number);
    const int fd = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
      return fd;
    close(fd);
  }
  return -1;
}

static void count_in_own_file(void) {
  const int fd = lock_free_file();
  if (fd < 0)
    return;
  /* With its blocks allocated, a full disk cannot end the process at a later store. */
  if (posix_fallocate(fd, 0, (off_t)counter_bytes()) == 0 &&
      mmap(wc_counters_start, counter_bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd,
           0) == MAP_FAILED)
    abort(); /* the old pages may be gone */
  close(fd);
}

/* After gcov's constructors, and before any that are measured. */
__attribute__((constructor(101))) static void start_counting(void) {
  const char *folder = wc_counts_folder();
  if (!folder || !counter_count())
    return;
  snprintf(stem, sizeof stem, "%s/%016llx", folder, module_identity());
  count_in_own_file();
  pthread_atfork(NULL, NULL, count_in_own_file);
}

/* It is empty if its process was killed just as it began. */
static bool add_file(int fd) {
  uint64_t block[512];
  ssize_t got = 0;
  size_t at = 0;
  while ((got = read(fd, block, sizeof block)) > 0)
    for (size_t i = 0; i < (size_t)got / sizeof *block && at < counter_count(); i++)
      wc_counters_start[at++] += block[i];
  close(fd);
  return got == 0 && (at == 0 || at == counter_count());
}

bool wc_gather_counts(void) {
  if (!stem[0] || mmap(wc_counters_start, counter_bytes(), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
    return false;
  bool whole = true;
  unsigned number = 0;
  for (;; number++) {
    const file_path path = path_of(number);
    const int fd = open(path.text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
      break;
    whole &= add_file(fd);
    unlink(path.text);
  }
  return whole && number > 0;
}

bool wc_write_counts(void) {
  const bool gathered = wc_gather_counts();
  wc_dump_counters();
  return gathered;
}
