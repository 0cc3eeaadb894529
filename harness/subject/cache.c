#include "subject/cache.h"

#include "base/files.h"
#include "base/memory.h"
#include "subject/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { KEY_DIGITS = 32, DRAFT_SECONDS = 600 };

void wc_key_add(wc_cache_key *key, const void *bytes, size_t length) {
  const XXH128_hash_t part = XXH3_128bits(bytes, length);
  const uint64_t chain[] = {key->high, key->low, part.high64, part.low64};
  const XXH128_hash_t whole = XXH3_128bits(chain, sizeof chain);
  *key = (wc_cache_key){whole.high64, whole.low64};
}

void wc_key_add_file(wc_cache_key *key, const char *path) {
  struct stat status;
  wc_text content = {0};
  wc_error ignored; /* the tool that needs the file reports it */
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
    wc_read_file(path, WC_BUILD_FILE_BYTES, &content, &ignored);
  wc_key_add(key, content.data, content.length);
  wc_text_free(&content);
}

void wc_key_add_arguments(wc_cache_key *key, const wc_strings *arguments) {
  for (size_t i = 0; i < arguments->count; i++) {
    wc_key_add(key, arguments->items[i], strlen(arguments->items[i]));
    wc_key_add_file(key, arguments->items[i]);
  }
}

static char *chosen_folder(void) {
  static const char *const places[][2] = {
      {"WARPCHECK_CACHE", ""}, {"XDG_CACHE_HOME", "/warpcheck"}, {"HOME", "/.cache/warpcheck"}};
  for (size_t i = 0; i < WC_COUNT(places); i++) {
    const char *base = getenv(places[i][0]);
    if (base && *base) {
      char *path = wc_format("%s%s", base, places[i][1]);
      char *folder = wc_absolute_path(path);
      free(path);
      return folder;
    }
  }
  return NULL;
}

/* Code is loaded from this folder, so one that another user made or can write to will not do. */
static char *fallback_folder(bool create) {
  char *folder = wc_format("%s/warpcheck-cache-%ld", wc_temporary_root(), (long)geteuid());
  if (create)
    mkdir(folder, 0700);
  struct stat status;
  if (lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
      !(status.st_mode & (S_IWGRP | S_IWOTH)))
    return folder;
  free(folder);
  return NULL;
}

static char *entry_path(const char *folder, wc_cache_key key) {
  return wc_format("%s/%016" PRIx64 "%016" PRIx64 ".so", folder, key.high, key.low);
}

/* Takes over `folder`, which may be NULL. */
static char *find_in(char *folder, wc_cache_key key) {
  if (!folder)
    return NULL;
  char *path = entry_path(folder, key);
  free(folder);
  wc_text content = {0};
  wc_error ignored;
  bool whole =
      wc_read_file(path, WC_BUILD_FILE_BYTES, &content, &ignored) && content.length > sizeof key;
  if (whole) {
    wc_key_add(&key, content.data, content.length - sizeof key);
    whole = memcmp(&key, content.data + content.length - sizeof key, sizeof key) == 0;
  }
  wc_text_free(&content);
  if (!whole) {
    free(path);
    return NULL;
  }
  utimensat(AT_FDCWD, path, NULL, 0);
  return path;
}

char *wc_cache_find(wc_cache_key key) {
  char *path = find_in(chosen_folder(), key);
  return path ? path : find_in(fallback_folder(false), key);
}

typedef struct {
  char name[KEY_DIGITS + sizeof ".so"];
  time_t used;
  uint64_t bytes;
} entry;

static int newest_first(const void *a, const void *b) {
  const time_t first = ((const entry *)a)->used, second = ((const entry *)b)->used;
  return (first < second) - (first > second);
}

/* Removes only names that the cache makes, since the folder may hold the user's files too. */
static void trim(const char *folder, const char *spared, uint64_t spared_bytes) {
  DIR *list = opendir(folder);
  if (!list)
    return;
  entry *entries = wc_zalloc(1, sizeof *entries);
  size_t count = 0;
  for (const struct dirent *item; (item = readdir(list));) {
    const char *name = item->d_name, *suffix = name + strspn(name, "0123456789abcdef");
    struct stat status;
    if (suffix != name + KEY_DIGITS || strcmp(name, spared) == 0 ||
        fstatat(dirfd(list), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
      continue;
    if (strcmp(suffix, ".so") == 0) {
      entries = wc_resize(entries, count + 1, sizeof *entries);
      entries[count] = (entry){.used = status.st_mtime, .bytes = (uint64_t)status.st_size};
      memcpy(entries[count++].name, name, sizeof entries->name);
    } else if (fnmatch(".so.*.tmp", suffix, 0) == 0 && time(NULL) - status.st_mtime > DRAFT_SECONDS)
      unlinkat(dirfd(list), name, 0); /* its writer was killed */
  }
  qsort(entries, count, sizeof *entries, newest_first);
  uint64_t total = spared_bytes;
  for (size_t i = 0; i < count; i++)
    if ((total += entries[i].bytes) > WC_CACHE_BYTES)
      unlinkat(dirfd(list), entries[i].name, 0);
  free(entries);
  closedir(list);
}

/* Takes over `folder`, which may be NULL. */
static char *store_in(char *folder, wc_cache_key key, const wc_text *content, wc_error *error) {
  if (!folder)
    return NULL;
  char *path = entry_path(folder, key);
  if (wc_make_folder(folder, error) && wc_write_file(path, content->data, content->length, error))
    trim(folder, path + strlen(folder) + 1, content->length);
  else {
    free(path);
    path = NULL;
  }
  free(folder);
  return path;
}

char *wc_cache_store(wc_cache_key key, const char *library, wc_error *error) {
  wc_text content = {0};
  char *path = NULL;
  if (wc_read_file(library, WC_BUILD_FILE_BYTES, &content, error)) {
    wc_cache_key checksum = key;
    wc_key_add(&checksum, content.data, content.length);
    wc_text_add(&content, &checksum, sizeof checksum); /* loaders ignore what follows an ELF file */
    wc_error_set(error, "there is no folder for the cache");
    path = store_in(chosen_folder(), key, &content, error);
    path = path ? path : store_in(fallback_folder(true), key, &content, error);
    if (!path)
      wc_error_set(error, "%s; set WARPCHECK_CACHE to a writable folder", error->text);
  }
  wc_text_free(&content);
  return path;
}
