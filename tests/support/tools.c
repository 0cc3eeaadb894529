#include "tests/support/tools.h"

#include "base/process.h"
#include "subject/build.h"
#include "tools/fuzz/libfuzzer.h"

#include <stdio.h>
#include <stdlib.h>

static bool lacks(const char *reason) {
  const char *required = getenv("WARPCHECK_TEST_ALL");
  if (required && *required) {
    fprintf(stderr, "error: WARPCHECK_TEST_ALL is set, and some tests cannot run: %s\n", reason);
    exit(EXIT_FAILURE);
  }
  printf("note: some tests are left out: %s\n", reason);
  fflush(stdout); /* or each test's process would print it again */
  return false;
}

bool has_nvcc(void) {
  wc_error reason;
  return wc_ptx_compiler(&reason) || lacks(reason.text);
}

bool has_clang(void) {
  wc_text output = {0};
  const bool found =
      wc_process_ok(wc_run_program((char *[]){"clang++", "--version", NULL}, 0, &output, &output));
  wc_text_free(&output);
  return found || lacks("clang++ is not installed");
}

bool has_libfuzzer(void) {
  wc_error reason;
  return wc_libfuzzer_is_installed(&reason) || lacks(reason.text);
}
