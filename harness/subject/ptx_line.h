/* Finding the line of the source that a line of nvcc's PTX came from. */
#ifndef WC_SUBJECT_PTX_LINE_H
#define WC_SUBJECT_PTX_LINE_H

#include <stddef.h>

/* A new string such as "/src/a.cu:12", or NULL if the PTX does not say. Lines count from 1. */
char *wc_source_of_ptx_line(const char *ptx, size_t number);

#endif
