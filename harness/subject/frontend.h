/* The two ways in which the emulator gets a kernel; docs/emulator.md compares them. */
#ifndef WC_SUBJECT_FRONTEND_H
#define WC_SUBJECT_FRONTEND_H

#include <stdbool.h>

/* As a choice, AUTO leaves it to each subject. Of an entry, it means that the entry is not for the
 * emulator. */
typedef enum { WC_FRONTEND_AUTO, WC_FRONTEND_SOURCE, WC_FRONTEND_PTX } wc_frontend;

/* Holds the default of --frontend. */
#define WC_FRONTEND_VARIABLE "WARPCHECK_FRONTEND"

#define WC_GET_NVCC "install the CUDA toolkit, or run `make toolkit` in warpcheck's sources"
/* Ends each refusal of the source front end. */
#define WC_TRY_PTX "try --frontend ptx, which needs nvcc (" WC_GET_NVCC ")"

const char *wc_frontend_name(wc_frontend frontend);
bool wc_frontend_from_name(const char *name, wc_frontend *frontend);

#endif
