#include "tests/support/support.h"

#include "base/files.h"
#include "base/text.h"
#include "tests/support/reading.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { TEST_SECONDS = 300 };

static char scratch_root[] = "/tmp/warpcheck-test-XXXXXX";

const char *build_path(const char *name) {
  const char *build = getenv("WARPCHECK_BUILD");
  return kept(wc_format("%s/%s", build ? build : "build", name));
}

const char *scratch_path(const char *name) {
  const char *folder = kept(wc_format("%s/%ld", scratch_root, (long)getpid()));
  wc_error error;
  ck_assert_msg(wc_make_folder(folder, &error), "%s", error.text);
  return kept(wc_format("%s/%s", folder, name));
}

const char *scratch_bytes(const char *name, const void *content, size_t length) {
  const char *path = scratch_path(name);
  wc_error error;
  ck_assert_msg(wc_write_file(path, content, length, &error), "%s", error.text);
  return path;
}

const char *scratch_file(const char *name, const char *content) {
  return scratch_bytes(name, content, strlen(content));
}

Suite *new_suite(const char *name, TCase **tests) {
  Suite *suite = suite_create(name);
  *tests = tcase_create(name);
  tcase_set_timeout(*tests, TEST_SECONDS);
  suite_add_tcase(suite, *tests);
  return suite;
}

int main(void) {
  if (!mkdtemp(scratch_root))
    wc_die("cannot make a scratch folder in /tmp");
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  setenv("WARPCHECK_FRONTEND", "source", 1); /* nvcc takes seconds for each file */
  unsetenv("GITHUB_ACTIONS");                /* planted faults are not for the job's annotations */
  /* Tests send these, and nohup or a shell's & would have every child ignore them. */
  signal(SIGHUP, SIG_DFL);
  signal(SIGINT, SIG_DFL);
  SRunner *runner = srunner_create(test_suite());
  srunner_run_all(runner, CK_ENV);
  const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
  srunner_free(runner);
  wc_remove_tree(scratch_root);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
