#include "campaign/sanitizer_log.h"
#include "tests/support/support.h"

#define LINE(text) "========= " text "\n"
#define LOG(lines) LINE("COMPUTE-SANITIZER") lines LINE("") LINE("ERROR SUMMARY: 1 error")
#define WHERE LINE("    at scan+0x20 in my.cu:81") LINE("    by thread (32,0,0) in block (0,0,0)")

static const struct {
  const char *log;
  wc_verdict verdict;
  wc_fault_kind kind;
} logs[] = {
    {LOG(LINE("Invalid __global__ write of size 4 bytes") WHERE), WC_FAILED,
     WC_FAULT_OUT_OF_BOUNDS},
    {LOG(LINE("Invalid __shared__ read of size 4 bytes") WHERE), WC_FAILED, WC_FAULT_OUT_OF_BOUNDS},
    {LOG(LINE("Invalid __global__ read of size 16 bytes")
             WHERE LINE("    Access to 0x4 is misaligned")),
     WC_FAILED, WC_FAULT_MISALIGNED},
    {LOG(LINE("Warning: Race reported between Write access at scan+0x20 in my.cu:81")), WC_FAILED,
     WC_FAULT_RACE},
    {LOG(LINE("Barrier error detected. Divergent thread(s) in block.") WHERE), WC_FAILED,
     WC_FAULT_DIVERGENT_BARRIER},
    {LOG(LINE("Invalid __shared__ read of size 12 bytes") WHERE), WC_UNABLE, WC_FAULT_WRONG_RESULT},
};

START_TEST(a_finding_gets_its_kind_and_keeps_its_line) {
  wc_outcome outcome;
  ck_assert(wc_read_sanitizer_log(logs[_i].log, NULL, &outcome));
  ck_assert_int_eq(outcome.verdict, logs[_i].verdict);
  ck_assert_int_eq(outcome.kind, logs[_i].kind);
  assert_contains(outcome.message,
                  outcome.verdict == WC_FAILED ? "my.cu:81" : "the compiler's own");
}
END_TEST

START_TEST(a_clean_log_has_no_finding) {
  wc_outcome outcome;
  ck_assert(!wc_read_sanitizer_log(LINE("ERROR SUMMARY: 0 errors"), NULL, &outcome));
}
END_TEST

#define RACE(first, others)                                                                        \
  LINE("Error: Race reported between Write access at k+0x20 in /a/my.cu:" #first) others LINE("")
#define WITH(line) LINE("    and Read access at k+0x90 in /a/my.cu:" #line " [512 hazards]")

static const struct {
  const char *log, *left;
} suppressed[] = {{RACE(81, WITH(5) WITH(6)), NULL},
                  {RACE(5, WITH(81)), NULL},
                  {RACE(5, WITH(81) WITH(6)), "my.cu:6"},
                  {RACE(81, WITH(5)) RACE(7, WITH(8)), "my.cu:7"},
                  {LINE("Uninitialized __global__ memory read of size 4 bytes") WHERE, NULL},
                  {LINE("Invalid __global__ write of size 4 bytes") WHERE, "Invalid"}};

START_TEST(a_suppression_takes_only_findings_that_the_tool_goes_on_from) {
  wc_strings paths = {0};
  wc_strings_add(
      &paths,
      scratch_file("known.txt",
                   "race my.cu:81 a\nuninitialized-read my.cu:81 b\nout-of-bounds my.cu c\n"));
  wc_suppressions all = {0};
  wc_error error;
  ck_assert(wc_suppressions_load(&all, &paths, &error));
  wc_outcome outcome;
  ck_assert_int_eq(wc_read_sanitizer_log(suppressed[_i].log, &all, &outcome),
                   suppressed[_i].left != NULL);
  if (suppressed[_i].left)
    assert_contains(outcome.message, suppressed[_i].left);
  wc_suppressions_free(&all);
  wc_strings_free(&paths);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("sanitizer log", &tests);
  tcase_add_loop_test(tests, a_finding_gets_its_kind_and_keeps_its_line, 0, WC_COUNT(logs));
  tcase_add_loop_test(tests, a_suppression_takes_only_findings_that_the_tool_goes_on_from, 0,
                      WC_COUNT(suppressed));
  tcase_add_test(tests, a_clean_log_has_no_finding);
  return suite;
}
