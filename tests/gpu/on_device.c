/* What only a GPU can show: the shim adds no waits, and jitter finds a race and keeps its seed. */
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "tests/support/support.h"

#include <stdlib.h>

#define ONE "tests/gpu/one_pair.c"
#define RACE "scan_exclusive_u32_next_tile_unsynced"
#define run(...)                                                                                   \
  warpcheck("run", "--backend=gpu", "--seed=1", "--out", scratch_path("out"), __VA_ARGS__)

static const char *kind_of(const char *entry) {
  return text_at(result_of(read_report(scratch_path("out")), entry), "failure.kind");
}

START_TEST(missing_waits_show_and_their_twins_pass_even_with_blocking_launches) {
  setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
  assert_exit(
      run(ONE, "tests/gpu/waits.cu", "--only=!(*twin*|*reuse)", "--cases=100", "--shrink=1"), 1);
  ck_assert_str_eq(kind_of("one_after_free_async"), "wrong-result");
  ck_assert_str_eq(kind_of("one_after_pooled_free"), "wrong-result");
  ck_assert_str_eq(kind_of("one_late_overrun"), "out-of-bounds");
  ck_assert_str_eq(kind_of("one_malloc_in_capture"), "cuda-error");
  ck_assert_str_eq(kind_of("one_default_stream"), "wrong-stream");
  assert_exit(run(ONE, "tests/gpu/waits.cu", "--only=*twin*", "--cases=60"), 0);
  assert_exit(run(ONE, "tests/gpu/waits.cu", "--only=*reuse", "--cases=1"), 0);
}
END_TEST

START_TEST(a_race_that_needs_jitter_says_so_and_replays) {
  const ran found = run("tests/faults/barriers.cu", "--only", RACE, "--shrink=2");
  assert_exit(found, 1);
  assert_contains(found.out, "jitter, which delays threads");
  ck_assert_str_eq(kind_of(RACE), "race");
  const char *saved = case_file_of(scratch_path("out"), RACE);
  assert_exit(warpcheck("replay", saved), 1);
  const ran without = warpcheck("replay", saved, "--jitter=off");
  assert_exit(without, 0);
  assert_contains(without.out, "It failed with jitter");
}
END_TEST

static const char *const crowded_flags[] = {"--nvcc-flags=-rdc=false", "--nvcc-flags=-rdc=true"};

START_TEST(jitter_leaves_a_full_block_its_registers) {
  const ran r =
      run(ONE, "tests/gpu/crowded.cu", crowded_flags[_i], "--jitter=always", "--cases=20");
  assert_exit(r, 0);
  ck_assert_str_eq(r.err, "");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("on a GPU", &tests);
  tcase_add_test(tests, missing_waits_show_and_their_twins_pass_even_with_blocking_launches);
  tcase_add_test(tests, a_race_that_needs_jitter_says_so_and_replays);
  tcase_add_loop_test(tests, jitter_leaves_a_full_block_its_registers, 0, 2);
  return suite;
}
