/* A fault that a device reports while it runs a subject, with the places involved. */
#ifndef WC_BASE_FINDING_H
#define WC_BASE_FINDING_H

#include "base/fault.h"

#include <stdint.h>

enum { WC_MAX_SITES = 6 };

/* One place in the subject's code that a finding involves. */
typedef struct {
  const void *pc; /* a return address inside the subject, or NULL if unknown */
  bool on_device; /* else host code, and block and thread mean nothing */
  uint32_t block[3], thread[3];
  char action[96]; /* what happens there: "writes 4 bytes", "waits at __syncthreads (31 more)" */
  /* A place in PTX has no pc. It has its innermost line outside the toolkit, or an empty `file`,
   * and the other lines on the way there: "in scan.cuh:12, from scan.cuh:80, from main.cu:7". */
  char file[256];
  uint32_t line;
  char chain[320];
} wc_site;

/* A count that several processes may add to. Only C code does. */
#ifdef __cplusplus
typedef uint64_t wc_counter;
#else
typedef _Atomic uint64_t wc_counter;
#endif

typedef struct {
  bool unsupported; /* no fault: the subject needs what `message` names, and the backend lacks it */
  bool strict_only; /* it breaks a rule of CUDA, but is harmless on the GPUs of today */
  wc_fault_kind kind;
  char message[256]; /* one line, with no address in it, so that it is the same on every run */
  uint64_t key;      /* the same for its repeats in one process, or 0 */
  uint32_t site_count;
  wc_site sites[WC_MAX_SITES];
} wc_finding;

#endif
