/* Runs each row of the litmus tables, by default and with strict checks, under several schedules.
 */
#include "tests/emu/driver.h"
#include "tests/support/tools.h"

#include <fnmatch.h>

enum { SCHEDULES = 12, MOST_ROWS = 512 };

typedef struct {
  wc_frontend frontend;
  char name[64], verdicts[2][32];
} row;

static row rows[MOST_ROWS];
static int row_count;

static char verdict[32], message[256];
static bool waived;

static void keep_first(const wc_finding *finding) {
  if (strcmp(verdict, "pass") != 0)
    return;
  snprintf(verdict, sizeof verdict, "%s",
           finding->unsupported ? "unsupported" : wc_fault_name(finding->kind));
  memcpy(message, finding->message, sizeof message);
}

static void note_waived(const wc_finding *finding) { waived = finding->strict_only; }

static bool is_expected(const row *asked, bool strict) {
  const char *expected = asked->verdicts[strict];
  if (strcmp(expected, "silent") == 0)
    return strcmp(verdict, "pass") == 0;
  char pattern[64];
  snprintf(pattern, sizeof pattern, "@(%s)", expected);
  const bool only_strict_fails = strcmp(asked->verdicts[1], "pass") != 0 && !strict;
  return fnmatch(pattern, verdict, FNM_EXTMATCH) == 0 &&
         (strcmp(verdict, "pass") != 0 || waived == only_strict_fails);
}

typedef struct {
  const row *asked;
  bool strict;
} task;

/* Prints each schedule whose verdict is not the table's. */
static int run_row(const void *argument) {
  const task *given = argument;
  const wc_backend_config config = {
      .strict = given->strict, .report = keep_first, .waived = note_waived};
  fixture *call = (fixture *)dlsym(open_fixtures(&config), given->asked->name);
  require(call, given->asked->name);
  wc_region region;
  wc_stream stream;
  REQUIRE_OK(device->map(&region, FIXTURE_BYTES));
  REQUIRE_OK(device->stream_create(&stream));
  for (uint64_t schedule = 0; schedule < SCHEDULES; schedule++) {
    strcpy(verdict, "pass");
    *message = 0;
    waived = false;
    run_schedule(&(trial){0}, call, &region, stream, schedule);
    if (!is_expected(given->asked, given->strict))
      printf("schedule %d%s: %s%s %s\n", (int)schedule, given->strict ? ", strict" : "", verdict,
             waived ? " (waived)" : "", message);
  }
  fflush(stdout);
  return 0;
}

START_TEST(a_litmus_test_has_its_verdicts_under_every_schedule) {
  const row *asked = &rows[_i];
  wc_text output = {0};
  for (int strict = 0; strict < 2; strict++)
    ck_assert(
        wc_process_ok(wc_run_function(run_row, &(task){asked, strict}, 60, &output, &output)));
  ck_assert_msg(!output.length, "%s on %s: %.600s", asked->name, wc_frontend_name(asked->frontend),
                output.data);
}
END_TEST

static void build_for_source(void) { build_fixtures("litmus.cu", WC_FRONTEND_SOURCE); }
static void build_for_ptx(void) { build_fixtures("litmus.cu", WC_FRONTEND_PTX); }
static void build_ptx_only(void) { build_fixtures("litmus_ptx.cu", WC_FRONTEND_PTX); }

/* A test case for the table's rows, whose kernels `build` compiles once. */
static void add_table(Suite *suite, const char *name, const char *table, wc_frontend frontend,
                      SFun build) {
  const int first = row_count;
  FILE *lines = fopen(table, "r");
  for (char line[512]; lines && fgets(line, sizeof line, lines) && row_count < MOST_ROWS;) {
    row *added = &rows[row_count];
    added->frontend = frontend;
    row_count += *line != '#' && sscanf(line, "%63s %31s %31s", added->name, added->verdicts[0],
                                        added->verdicts[1]) == 3;
  }
  if (!lines || fclose(lines) != 0)
    wc_die("cannot read %s", table);
  TCase *tests = tcase_create(name);
  tcase_set_timeout(tests, 120);
  tcase_add_unchecked_fixture(tests, build, NULL);
  tcase_add_loop_test(tests, a_litmus_test_has_its_verdicts_under_every_schedule, first, row_count);
  suite_add_tcase(suite, tests);
}

Suite *test_suite(void) {
  Suite *suite = suite_create("litmus tests");
  add_table(suite, "source", "tests/emu/litmus.tsv", WC_FRONTEND_SOURCE, build_for_source);
  if (has_nvcc()) {
    add_table(suite, "ptx", "tests/emu/litmus.tsv", WC_FRONTEND_PTX, build_for_ptx);
    add_table(suite, "ptx-only", "tests/emu/litmus_ptx.tsv", WC_FRONTEND_PTX, build_ptx_only);
  }
  return suite;
}
