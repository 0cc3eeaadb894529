/* Paths that are fit to hand to a tool. */
#ifndef WC_SUBJECT_PATHS_H
#define WC_SUBJECT_PATHS_H

/* The path from the root, with links left as they are. The caller frees it. */
char *wc_absolute_path(const char *path);

/* $TMPDIR if it is writable and neither a shell nor nvcc would interpret its name, else /tmp. */
const char *wc_temporary_root(void);

#endif
