/* Compiled subjects, kept under a hash of everything that went into them.
 *
 * An entry appears by rename and ends in a checksum, so runs may share a cache without locks, and a
 * damaged entry is only a miss. */
#ifndef WC_SUBJECT_CACHE_H
#define WC_SUBJECT_CACHE_H

#include "base/text.h"

#include <stdint.h>

/* Past this, the entries that were used longest ago are dropped. */
#define WC_CACHE_BYTES (UINT64_C(512) << 20)
/* The limit on a preprocessed source, and on a library. */
#define WC_BUILD_FILE_BYTES ((size_t)1 << 30)

/* Start from a zeroed one. The order of additions, and where each ends, are part of the key. */
typedef struct {
  uint64_t high, low;
} wc_cache_key;

void wc_key_add(wc_cache_key *key, const void *bytes, size_t length);
/* Adds the content of `path` if it is a regular file. */
void wc_key_add_file(wc_cache_key *key, const char *path);
/* Adds each argument, and the content of each that names a file. */
void wc_key_add_arguments(wc_cache_key *key, const wc_strings *arguments);

/* Each returns the entry's path, which the caller frees, or NULL. */
char *wc_cache_find(wc_cache_key key);
char *wc_cache_store(wc_cache_key key, const char *library, wc_error *error);

#endif
