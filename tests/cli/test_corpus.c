/* A case file's unknown names are ignored, so a change to a pair could turn a named edge of the
 * fuzzers' corpus into some other case that still passes. */
#include "case/case_file.h"
#include "pairs/pairs.h"
#include "subject/load_builtin.h"
#include "tests/support/support.h"
#include "worker/pool.h"

#include <glob.h>
#include <string.h>

static wc_plan plan = {.backend = WC_BACKEND_EMU};
static wc_worker worker;

static void start(void) {
  const wc_load_options load = {.pairs = wc_builtin_pairs, .build.backend = WC_BACKEND_EMU};
  wc_error error;
  ck_assert_msg(wc_load_builtin(&load, &plan.entries, &(wc_frontend_choice){0}, &error), "%s",
                error.text);
  worker = wc_worker_new(&plan, 0, 1, true);
}

static void stop(void) {
  wc_worker_free(&worker);
  wc_entries_free(&plan.entries);
}

static const wc_record *run_whole(const char *path) {
  wc_saved_case saved;
  wc_error error;
  ck_assert_msg(wc_case_file_load(path, &saved, &error), "%s", error.text);
  const wc_case *c = &saved.calls[0].c;
  const wc_entry *entry = wc_entries_find(&plan.entries, saved.calls[0].entry);
  ck_assert_msg(entry, "%s is of no built-in entry", path);
  const wc_shared_state *shared_state =
      wc_worker_run(&worker, (size_t)(entry - plan.entries.items), WC_MODE_EXACT, 0, c);
  ck_assert_msg(shared_state->outcome.verdict == WC_PASSED, "%s: %s", path,
                shared_state->outcome.message);
  for (size_t i = 0; i < c->setting_count; i++)
    ck_assert_msg(wc_record_find(&shared_state->record, c->settings[i].name),
                  "%s: nothing draws \"%s\"", path, c->settings[i].name);
  size_t given = 0;
  for (uint32_t i = 0; i < shared_state->record.array_count; i++)
    given += shared_state->record.arrays[i].given;
  ck_assert_msg(given == c->data_count, "%s has an array that the call does not take", path);
  wc_saved_case_free(&saved);
  return &shared_state->record;
}

/* The cases that a fuzzer found are called ENTRY-HASH. */
static bool is_named(const char *path) {
  const char *hash = strrchr(path, '-');
  return !hash || strspn(hash + 1, "0123456789abcdef") != 8;
}

START_TEST(every_value_of_a_named_edge_is_used) {
  glob_t files = {0};
  size_t named = 0;
  ck_assert_int_eq(glob("fuzz/corpus/*/*.case", 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc; i++)
    if (is_named(files.gl_pathv[i]))
      named += run_whole(files.gl_pathv[i])->draw_count > 0;
  ck_assert_uint_ge(named, 20);
  globfree(&files);
}
END_TEST

static const struct {
  const char *path, *told;
} stories[] = {
    {"fuzz/corpus/filter/overflow.case", "  stored = "}, /* told only after a refusal */
    {"fuzz/corpus/filter/overflow-graph.case", "  stored = "},
    {"fuzz/corpus/filter/more-copies-than-fit.case", "  stored = "},
    {"fuzz/corpus/set/full-pool.case", "insert 987654321\n  gives 2, 2\n"},
};

START_TEST(the_kernels_do_overflow_and_run_full) {
  assert_contains(run_whole(stories[_i].path)->call_log, stories[_i].told);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("corpus", &tests);
  tcase_add_checked_fixture(tests, start, stop);
  tcase_add_test(tests, every_value_of_a_named_edge_is_used);
  tcase_add_loop_test(tests, the_kernels_do_overflow_and_run_full, 0, WC_COUNT(stories));
  return suite;
}
