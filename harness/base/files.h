/* Whole files and folders. */
#ifndef WC_BASE_FILES_H
#define WC_BASE_FILES_H

#include "base/text.h"

/* Appends the file to `content`. One of more than `limit` bytes is an error. */
bool wc_read_file(const char *path, size_t limit, wc_text *content, wc_error *error);

/* Replaces the file atomically: on any error the earlier one is still whole. */
bool wc_write_file(const char *path, const void *bytes, size_t length, wc_error *error);

typedef struct {
  const char *path;
  const void *bytes;
  size_t length;
} wc_file;

/* The same for files that belong together: none is replaced until all are on the disk. */
bool wc_write_files(const wc_file *files, size_t count, wc_error *error);

/* Makes the folder and its parents, if they are not there. */
bool wc_make_folder(const char *path, wc_error *error);
void wc_remove_tree(const char *path);

/* Retry after signals and short transfers. False at an error or at the end of the input. */
bool wc_write_all(int fd, const void *bytes, size_t length);
bool wc_read_all(int fd, void *bytes, size_t length);

/* The path of `name` among the program's own files, in lib/warpcheck beside the program's bin/ or
 * in $WARPCHECK_LIB. The caller frees it. */
char *wc_library_path(const char *name);

/* dlopen, for a backend or a subject. If the process had a CUDA runtime in its global scope before
 * the first call, as after `import torch`, the library's own dependencies come before that. */
void *wc_open_cuda_library(const char *path, int flags);

#endif
