/* What the usual ways of testing a kernel make of the planted scan and select faults. */
#include "tests/exam/exam.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { METHODS = 2, PLAIN_SECONDS = 3, SANITIZED_SECONDS = 8, CANNOT_RUN = 3 };

typedef struct {
  bool ran, caught;
  double seconds;
} verdict;

static verdict *verdicts; /* shared with the tasks */

static bool applies(const exam *e, size_t task) {
  const question *q = &e->questions[task % e->count];
  return !is_correct(q) && (!strncmp(q->entry, "scan_", 5) || !strncmp(q->entry, "select_", 7));
}

static void diff_once(const exam *e, size_t task) {
  question *q = &e->questions[task % e->count];
  const bool sanitized = task >= e->count;
  char *argv[] = {
      "compute-sanitizer", "--error-exitcode", "1", wc_format("%s/tests/exam/plain_diff", e->build),
      subject_of(e, q),    q->entry,           NULL};
  wc_text output = {0};
  const double start = wc_now();
  const wc_process_result result = wc_run_program(
      argv + (sanitized ? 0 : 3), e->jobs / 4.0 + (sanitized ? SANITIZED_SECONDS : PLAIN_SECONDS),
      &output, &output);
  verdicts[task] = (verdict){.ran = result.end != WC_PROCESS_MISSING && result.code != CANNOT_RUN,
                             .caught = !wc_process_ok(result),
                             .seconds = wc_now() - start};
  if (!verdicts[task].ran || result.end == WC_PROCESS_TIMED_OUT)
    fprintf(stderr, "%s %s\n", q->entry, verdicts[task].ran ? "timed out" : wc_text_str(&output));
}

bool take_baselines(const exam *e) {
  static const char *const methods[METHODS] = {"one random diff at n = 2^20",
                                               "the same under compute-sanitizer"};
  verdicts = mmap(NULL, METHODS * e->count * sizeof *verdicts, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (verdicts == MAP_FAILED)
    wc_die("out of host memory");
  in_parallel(e, METHODS * e->count, applies, diff_once);
  bool all_ran = true;
  double *times = wc_zalloc(e->count, sizeof *times);
  for (size_t method = 0; method < METHODS; method++) {
    uint32_t faults = 0, caught = 0;
    for (size_t i = 0; i < e->count; i++) {
      const verdict *v = &verdicts[method * e->count + i];
      if (!applies(e, i))
        continue;
      all_ran &= v->ran;
      caught += v->caught;
      times[faults++] = v->seconds;
    }
    printf("%s: caught %u of %u faults, in a median of %.2f s\n", methods[method], caught, faults,
           median(times, faults));
  }
  free(times);
  return all_ran;
}
