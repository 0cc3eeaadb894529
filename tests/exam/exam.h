/* The harness's own exam: every planted fault must be caught and named, and no correct subject may
 * be flagged. The questions are the rows of the .tsv files in tests/faults. */
#ifndef WC_TESTS_EXAM_H
#define WC_TESTS_EXAM_H

#include "base/text.h"

#include <stdint.h>

#define FAULTS "tests/faults"
#define PTX_VERDICTS FAULTS "/on-ptx.txt"

enum { MOST_SEEDS = 100 };

typedef struct {
  char file[64], entry[128], row[64];
  char expected[64];    /* "pass", "-", a kind, or "kind|kind" */
  char smallest[24];    /* n, or "-" */
  uint32_t runs, right; /* of the expected kind, and as small as expected */
  uint32_t flagged;
  double seconds[MOST_SEEDS], sizes[MOST_SEEDS];
  char remark[160]; /* on a run that was not right */
  char reason[160]; /* why the ptx front end has a verdict of its own, or "" */
} question;

typedef struct {
  const char *build, *backend, *only;
  bool on_ptx; /* the emulator's front end is ptx, not source */
  uint32_t first_seed, seeds, jobs;
  size_t count;
  question *questions;
  char scratch[32];
} exam;

bool is_correct(const question *q);
/* The source for the emulator, or the library that `make` built from it for a GPU. */
char *subject_of(const exam *e, const question *q);
double median(double *values, size_t count);

/* Calls `task` with each chosen number below `count`, in a process of its own, `e->jobs` at a time.
 */
void in_parallel(const exam *e, size_t count, bool (*chosen)(const exam *, size_t),
                 void (*task)(const exam *, size_t));

/* The same faults, against one random diff with and without compute-sanitizer. */
bool take_baselines(const exam *e);

#endif
