/* Follows the README and the tutorial in a folder that has only the build and the examples. A
 * block's fence says what to do with it:
 *
 *   LANGUAGE file=NAME  Save it under that name, or apply it to that file if it is a diff. If NAME
 *                       is an example, the block must be part of that file.
 *   console             Run it. It must print what it shows, where ... stands for any text.
 *   sh                  It builds or installs, which `make check` cannot do. So a stage of CI must
 *                       run each of its commands. */
#include "base/memory.h"
#include "base/process.h"
#include "tests/support/reading.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool starts(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* The lines that start with `mark`, without it, in `marked`; the others in `rest`. */
static void sort_lines(const char *block, const char *mark, wc_text *marked, wc_text *rest) {
  for (size_t length; *block; block += length) {
    length = strcspn(block, "\n") + 1;
    if (starts(block, mark))
      wc_text_add(marked, block + strlen(mark), length - strlen(mark));
    else
      wc_text_add(rest, block, length);
  }
}

static void apply(const char *name, const char *diff) {
  wc_text before = {0}, after = {0}, rest = {0};
  sort_lines(diff, "-", &before, &rest);
  sort_lines(diff, "+", &after, &rest);
  const char *start = content_of(name), *at = strstr(start, wc_text_str(&before));
  ck_assert_msg(at && before.length, "%s lacks %s", name, wc_text_str(&before));
  char *edited =
      wc_format("%.*s%s%s", (int)(at - start), start, wc_text_str(&after), at + before.length);
  scratch_file(name, edited);
  free(edited);
  wc_text_free(&before);
  wc_text_free(&after);
  wc_text_free(&rest);
}

static bool shows(const char *shown, const char *printed) {
  for (; !starts(shown, "..."); shown++, printed++)
    if (*shown != *printed || !*shown)
      return *shown == *printed;
  for (; *printed; printed++)
    if (shows(shown + 3, printed))
      return true;
  return false;
}

static void run(const char *block) {
  wc_text script = {0}, shown = {0}, printed = {0};
  sort_lines(block, "$ ", &script, &shown);
  wc_run_program((char *[]){"sh", "-c", script.data, NULL}, 0, &printed, &printed);
  ck_assert_msg(shows(wc_text_str(&shown), wc_text_str(&printed)), "%sprinted:\n%.2000s",
                script.data, wc_text_str(&printed));
  wc_text_free(&script);
  wc_text_free(&shown);
  wc_text_free(&printed);
}

/* `make TARGET` must be a stage in .ci/run, and any other command a line of check-wheel.sh. */
static void assert_run_by_ci(char *block, const char *root) {
  const char *stages = file_in(root, ".ci/run");
  assert_contains(stages, "\nstage check-wheel\n");
  while (*block) {
    const char *line = strsep(&block, "\n"), *comment = strstr(line, "  ");
    const char *command =
        kept(wc_format("%.*s", comment ? (int)(comment - line) : (int)strlen(line), line));
    const bool is_make = starts(command, "make ");
    const char *script = is_make ? stages : file_in(root, "python/check-wheel.sh");
    const char *wanted = kept(is_make ? wc_format("\nstage %s\n", command + strlen("make "))
                                      : wc_format("\n%s\n", command));
    assert_contains(script, wanted);
  }
}

static void take_file(const char *fence, const char *name, const char *block) {
  if (starts(name, "examples/"))
    assert_contains(content_of(name), block);
  else if (starts(fence, "diff "))
    apply(name, block);
  else
    scratch_file(name, block);
}

/* Returns the number of console blocks that it ran. */
static size_t follow(char *page, const char *root) {
  size_t transcripts = 0;
  for (char *rest = page; (rest = strstr(rest, "\n```"));) {
    rest += strlen("\n```");
    const char *fence = strsep(&rest, "\n"), *name = strstr(fence, "file=");
    char *block = rest;
    rest = strstr(block, "\n```\n");
    ck_assert_ptr_nonnull(rest);
    rest[1] = '\0';
    rest += strlen("\n```");
    if (name)
      take_file(fence, name + strlen("file="), block);
    else if (strcmp(fence, "sh") == 0)
      assert_run_by_ci(block, root);
    else {
      ck_assert_str_eq(fence, "console");
      if (starts(block, "$ pytest ")) /* python/tests/test_readme.py runs this one */
        continue;
      run(block);
      transcripts++;
    }
  }
  return transcripts;
}

/* A reader has `source` without nvcc. With it, `auto` is ptx. */
static const struct {
  const char *page, *frontend;
  size_t transcripts;
} readings[] = {{"README.md", "source", 2},
                {"README.md", "auto", 2},
                {"docs/tutorial.md", "source", 4},
                {"docs/tutorial.md", "auto", 4}};

START_TEST(a_page_does_what_it_says) {
  char *page = wc_strdup(content_of(readings[_i].page));
  const char *root = kept(getcwd(NULL, 0));
  setenv("PATH", kept(wc_format("%s:%s", build_path("bin"), getenv("PATH"))), 1);
  setenv("WARPCHECK_FRONTEND", readings[_i].frontend, 1);
  setenv("CUDA_VISIBLE_DEVICES", "", 1); /* the pages show the emulator */
  unsetenv("GITHUB_ACTIONS");
  ck_assert_int_eq(symlink(build_path("."), scratch_path("build")), 0);
  ck_assert_int_eq(symlink(path_in(root, "examples"), scratch_path("examples")), 0);
  ck_assert_int_eq(chdir(scratch_path(".")), 0);
  ck_assert_uint_ge(follow(page, root), readings[_i].transcripts);
  free(page);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("commands in the docs", &tests);
  tcase_add_loop_test(tests, a_page_does_what_it_says, 0, (int)WC_COUNT(readings));
  return suite;
}
