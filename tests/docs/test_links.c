/* Every link in the manual leads to a file and a heading, and so does every mention of a page in
 * the code. */
#include "base/memory.h"
#include "base/process.h"
#include "tests/support/reading.h"

#include <ctype.h>
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

/* The anchor of a heading, as GitHub makes it: lower case, hyphens for blanks, no punctuation. */
static const char *anchor_of(const char *heading) {
  char *anchor = wc_strdup(heading + strspn(heading, "# ")), *to = anchor;
  for (const char *from = anchor; *from; from++)
    if (*from == ' ')
      *to++ = '-';
    else if (isalnum((unsigned char)*from) || *from == '-' || *from == '_')
      *to++ = (char)tolower((unsigned char)*from);
  *to = '\0';
  return kept(anchor);
}

/* The page without its code blocks, whose comments look like headings. */
static char *prose_of(const char *page) {
  wc_text prose = {0};
  char *text = wc_strdup(content_of(page)), *rest = text;
  bool in_code = false;
  for (const char *line; (line = strsep(&rest, "\n"));) {
    in_code ^= strncmp(line, "```", 3) == 0;
    wc_text_add(&prose, line, in_code ? 0 : strlen(line));
    wc_text_add(&prose, "\n", 1);
  }
  free(text);
  return prose.data;
}

static bool has_heading(const char *page, const char *anchor) {
  char *prose = prose_of(page), *rest = prose;
  bool found = false;
  for (const char *line; !found && (line = strsep(&rest, "\n"));)
    found = line[0] == '#' && strcmp(anchor_of(line), anchor) == 0;
  free(prose);
  return found;
}

/* `link` is PATH, PATH#ANCHOR or #ANCHOR, relative to the page. */
static bool resolves(const char *page, const char *link) {
  const char *slash = strrchr(page, '/'), *anchor = strchr(link, '#');
  const int folder = slash ? (int)(slash - page) + 1 : 0, length = (int)strcspn(link, "#");
  const char *target = length ? kept(wc_format("%.*s%.*s", folder, page, length, link)) : page;
  return access(target, F_OK) == 0 && (!anchor || has_heading(target, anchor + 1));
}

static const char *broken_links(const char *page) {
  wc_text broken = {0};
  for (const char *at = kept(prose_of(page)); (at = strstr(at, "]("));) {
    at += strlen("](");
    const char *link = kept(wc_format("%.*s", (int)strcspn(at, ")"), at));
    if (!strstr(link, "://") && !resolves(page, link)) {
      wc_text_add(&broken, " ", 1);
      wc_text_add(&broken, link, strlen(link));
    }
  }
  return broken.data ? kept(broken.data) : "";
}

START_TEST(every_link_resolves) {
  glob_t pages;
  ck_assert_int_eq(glob("{.,docs,docs/*}/*.md", GLOB_BRACE, NULL, &pages), 0);
  ck_assert_uint_gt(pages.gl_pathc, 10);
  for (size_t i = 0; i < pages.gl_pathc; i++) {
    const char *broken = broken_links(pages.gl_pathv[i]);
    ck_assert_msg(!*broken, "%s has broken links:%s", pages.gl_pathv[i], broken);
  }
  globfree(&pages);
}
END_TEST

START_TEST(a_missing_file_or_heading_is_noticed) {
  scratch_file("other.md", "## What `run` does\n```sh\n# comment\n```\n");
  const char *page = scratch_file("page.md", "# Top\n[a](#top) [b](other.md#what-run-does)\n"
                                             "[c](gone.md) [d](#gone) [e](other.md#comment)\n");
  ck_assert_str_eq(broken_links(page), " gone.md #gone other.md#comment");
}
END_TEST

START_TEST(every_page_that_the_code_names_exists) {
  static char search[] = "grep -rIoh 'docs/[a-z/-]*[.]md' .ci coverage examples fuzz gpu harness "
                         "mk packaging proofs python ref slurm tests";
  wc_text found = {0}, errors = {0};
  ck_assert(
      wc_process_ok(wc_run_program((char *[]){"sh", "-c", search, NULL}, 0, &found, &errors)));
  for (char *rest = found.data; *rest;) {
    const char *page = strsep(&rest, "\n");
    ck_assert_msg(access(page, F_OK) == 0, "the code names %s, which is gone", page);
  }
  wc_text_free(&found);
  wc_text_free(&errors);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("links in the docs", &tests);
  tcase_add_test(tests, every_link_resolves);
  tcase_add_test(tests, a_missing_file_or_heading_is_noticed);
  tcase_add_test(tests, every_page_that_the_code_names_exists);
  return suite;
}
