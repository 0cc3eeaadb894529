#include "base/files.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool wc_read_file(const char *path, size_t limit, wc_text *content, wc_error *error) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return wc_refuse(error, "cannot read %s: %s", path, strerror(errno));
  char block[65536];
  size_t total = 0;
  for (size_t got = sizeof block; got == sizeof block && total <= limit; total += got) {
    got = fread(block, 1, sizeof block, file);
    wc_text_add(content, block, got);
  }
  const int cause = ferror(file) ? errno : 0;
  fclose(file);
  if (cause)
    return wc_refuse(error, "cannot read %s: %s", path, strerror(cause));
  if (total > limit)
    return wc_refuse(error, "%s is larger than the limit of %zu bytes", path, limit);
  return true;
}

/* A name for a temporary file beside `path`. A process id would not be unique, since machines and
 * containers may share a folder. */
static char *draft_name(const char *path) {
  uint64_t random = 0;
  if (getrandom(&random, sizeof random, GRND_NONBLOCK) < 0)
    random = (uint64_t)time(NULL);
  return wc_format("%s.%ld-%" PRIx64 ".tmp", path, (long)getpid(), random);
}

/* Returns 0 or the errno. Exceeding `ulimit -f` gives an error, and does not kill the process. */
static int write_draft(const char *draft, const wc_file *file) {
  struct sigaction before;
  sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &before);
  const int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  int cause = fd >= 0 && wc_write_all(fd, file->bytes, file->length) && fsync(fd) == 0 ? 0 : errno;
  if (fd >= 0 && close(fd) != 0 && !cause)
    cause = errno;
  sigaction(SIGXFSZ, &before, NULL);
  return cause;
}

bool wc_write_files(const wc_file *files, size_t count, wc_error *error) {
  char **drafts = wc_zalloc(count, sizeof *drafts);
  const char *path = NULL;
  int cause = 0;
  for (size_t i = 0; !cause && i < count; i++) {
    drafts[i] = draft_name(path = files[i].path);
    cause = write_draft(drafts[i], &files[i]);
  }
  for (size_t i = 0; i < count && drafts[i]; i++) {
    if (!cause && rename(drafts[i], path = files[i].path) != 0)
      cause = errno;
    if (cause)
      unlink(drafts[i]);
    free(drafts[i]);
  }
  free(drafts);
  return !cause || wc_refuse(error, "cannot write %s: %s", path, strerror(cause));
}

bool wc_write_file(const char *path, const void *bytes, size_t length, wc_error *error) {
  return wc_write_files(&(wc_file){path, bytes, length}, 1, error);
}

bool wc_make_folder(const char *path, wc_error *error) {
  char *prefix = wc_strdup(path);
  for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(prefix, 0777); /* a failure here shows in the last step */
    *slash = '/';
  }
  free(prefix);
  struct stat status;
  if (mkdir(path, 0777) != 0 && errno != EEXIST)
    return wc_refuse(error, "cannot make the folder %s: %s", path, strerror(errno));
  if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
    return wc_refuse(error, "%s is not a folder", path);
  return true;
}

static int remove_entry(const char *path, const struct stat *status, int flag, struct FTW *walk) {
  (void)status, (void)flag, (void)walk;
  remove(path);
  return 0;
}

void wc_remove_tree(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

bool wc_write_all(int fd, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t step = write(fd, (const char *)bytes + done, length - done);
    if (step < 0 && errno != EINTR)
      return false;
    done += step > 0 ? (size_t)step : 0;
  }
  return true;
}

bool wc_read_all(int fd, void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    const ssize_t step = read(fd, (char *)bytes + done, length - done);
    if (step == 0 || (step < 0 && errno != EINTR))
      return false;
    done += step > 0 ? (size_t)step : 0;
  }
  return true;
}

char *wc_library_path(const char *name) {
  const char *chosen = getenv("WARPCHECK_LIB");
  if (chosen && *chosen)
    return wc_format("%s/%s", chosen, name);
  char *program = realpath("/proc/self/exe", NULL);
  if (!program)
    wc_die("cannot find the program's own folder: %s", strerror(errno));
  char *path = wc_format("%s/lib/warpcheck/%s", dirname(dirname(program)), name);
  free(program);
  return path;
}

void *wc_open_cuda_library(const char *path, int flags) {
  static int binding = -1; /* a worker's first call, for its backend, comes before it has threads */
  if (binding < 0)
    binding = dlsym(RTLD_DEFAULT, "cudaMalloc") && !dlsym(RTLD_DEFAULT, "wc_backend_table")
                  ? RTLD_DEEPBIND
                  : 0;
  return dlopen(path, flags | binding);
}
