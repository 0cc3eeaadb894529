#include "tests/emu/driver.h"

static const planted faults[] = {
    {"neighbours", 1, "race", {"__shared__ ring", "the store", "the load"}},
    {"neighbours", 2, "race", {"the load", "the reuse"}},
    {"neighbours", 3, "race", {"of memory", "block 1 thread", "block 0 thread"}},
    {"lanes", 1, "race", {"__shared__ bytes"}},
    {"lanes", 2, "race", {"thread 16"}},
    {"histogram", 1, "race", {"cleared", "counted"}},
    {"histogram", 2, "race", {"counted"}},
    {"scopes", 1, "race", {"block scope"}},
    {"plain_payload", 1, "missing-fence", {"taken", "given"}},
    {"plain_payload", 2, "missing-fence", {"taken", "given"}},
    {"plain_payload", 3, "missing-fence", {"taken", "given"}},
    {"volatile_payload", 1, "missing-fence", {"taken", "given", "writes the flag"}},
    {"volatile_payload", 2, "missing-fence", {"taken", "given"}},
    {"volatile_payload", 3, "missing-fence", {"taken", "given"}},
    {"last_block", 1, "missing-fence", {"of memory"}},
    {"released", 1, "missing-fence", {"memory[1] = 7"}},
    {"locked", 1, "missing-fence", {"memory[1]++"}},
    {"barriers", 1, "divergent-barrier", {"one side", "the other side"}},
    {"masks", 1, "wrong-mask", {"the few", "the rest", "0xffffffff"}},
    {"masks", 2, "wrong-mask", {"lane 7", "the few"}},
    {"waiting", 1, "hang", {"loops here", "waits at __syncthreads (31 more)"}},
    {"waiting", 2, "hang", {"the probe"}},
    {"counted_spin", 1, "hang", {"loops here"}},
    {"bounds", 1, "out-of-bounds", {"offset 128 of __shared__ first", "thread 31"}},
    {"bounds", 2, "out-of-bounds", {"reads 4 bytes at offset -4 of memory"}},
    {"bounds", 3, "out-of-bounds", {"writes 13 bytes", "memset"}},
    {"bounds", 4, "out-of-bounds", {"reads 13 bytes", "memcpy"}},
    {"bounds", 5, "out-of-bounds", {"far outside"}},
    {"other_bounds", 1, "out-of-bounds", {"which has 127 bytes"}},
    {"other_bounds", 2, "out-of-bounds", {"offset 32 of table"}},
    {"other_bounds", 3, "out-of-bounds", {"a kernel's own allocation"}},
    {"vectors", 1, "misaligned", {"16-byte alignment and is off by 8", "the vector"}},
    {"vectors", 3, "misaligned", {"8-byte alignment"}},
    {"vectors", 2, "misaligned", {"atomicAdd"}},
    {"cache_hints", 1, "bad-pointer", {"__ldg takes only global"}},
    {"cache_hints", 2, "bad-pointer", {"__ldcg takes only global"}},
    {"cache_hints", 3, "bad-pointer", {"__stcs takes only global"}},
    {"cache_hints", 4, "bad-pointer", {"__stcg takes only global"}},
    {"pointers", 1, "bad-pointer", {"the host's"}},
    {"pointers", 2, "bad-pointer", {"the host's"}},
    {"pointers", 3, "bad-pointer", {"null"}},
    {"pointers", 4, "bad-pointer", {"host code reads memory", "on the host"}},
    {"pointers", 5, "bad-pointer", {"cudaFree"}},
    {"crashes", 1, "crash", {"assertion failed: fault != 1"}},
    {"crashes", 2, "crash", {"the trap"}},
    {"crashes", 3, "crash", {"stack overflow"}},
    {"crashes", 4, "crash", {"division", "7 / (fault - 4)"}},
    {"crashes", 5, "unsupported", {"shifts"}},
    {"crashes", 6, "unsupported", {"casts of a float"}},
    {"streams", 1, "wrong-stream", {"the memset"}},
    {"streams", 2, "wrong-stream", {"after the caller's stream fills it", "the launch"}},
    {"streams", 3, "wrong-stream", {"before the caller's stream reads it", "the launch"}},
    {"streams", 4, "wrong-stream", {"own allocation", "cudaMemsetAsync(own"}},
};

START_TEST(a_planted_fault_is_named_and_its_twin_passes) {
  assert_row(faults, _i, (trial){.file = "detectors.cu", .schedules = 24});
}
END_TEST

static const planted idioms[] = {
    {"idioms", 1, "race", {"memory[0] = 1"}},
    {"idioms", 2, "race", {"atomicCAS"}},
    {"idioms", 3, "uninitialized-read", {"__shared__ padding"}},
    {"idioms", 4, "block-order", {"loops here"}},
    {"fresh_memory", 1, "uninitialized-read", {"byte 4 of the subject's own allocation"}},
};

START_TEST(a_harmless_idiom_is_reported_only_when_strict) {
  const planted *row = &idioms[_i];
  assert_row(idioms, _i, (trial){.file = "detectors.cu", .schedules = 24, .strict = true});
  assert_passes(
      (trial){.file = "detectors.cu", .name = row->name, .fault = row->fault, .schedules = 24});
}
END_TEST

static const trial correct[] = {
    {.name = "tagged_halves", .schedules = 100},
    {.name = "older_signal", .schedules = 100},
    {.name = "honest_loop", .schedules = 4},
    {.name = "grid_barrier", .schedules = 8},
    {.name = "long_chain", .schedules = 8},
    {.name = "streams", .fault = 5, .schedules = 8},
    {.name = "streams", .schedules = 8, .graph = true},
};

START_TEST(a_suspicious_but_correct_kernel_passes) {
  trial asked = correct[_i];
  asked.file = "detectors.cu";
  assert_passes(asked);
}
END_TEST

START_TEST(a_list_of_sixteen_thousand_threads_is_checked) {
  static const planted row = {"linked", 1, "missing-fence", {"keys[head]"}};
  assert_row(&row, 0, (trial){.file = "detectors.cu", .schedules = 4});
}
END_TEST

START_TEST(some_schedule_starves_a_block_past_a_warps_look_back) {
  static const planted row = {"starved", 0, "crash", {"ahead < 33"}};
  assert_caught(&row, (trial){.file = "detectors.cu", .schedules = 40});
}
END_TEST

START_TEST(a_seed_decides_the_schedule_whatever_ran_before) {
  enum { LINE = 9, SCHEDULES = 16 };
  trial asked = {
      .file = "detectors.cu", .name = "arrival_order", .schedules = SCHEDULES, .print = true};
  char *all = wc_format("%s", run_trial(asked));
  ck_assert_uint_eq(strlen(all), (size_t)LINE * SCHEDULES);
  size_t distinct = 0;
  for (const char *line = all; *line; line += LINE)
    distinct += memmem(all, strlen(all), line, LINE) == line;
  ck_assert_uint_ge(distinct, SCHEDULES - 2);
  asked.first_schedule = asked.schedules = SCHEDULES / 2;
  ck_assert_str_eq(run_trial(asked), all + LINE * SCHEDULES / 2);
  free(all);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("emulator detectors", &tests);
  tcase_add_loop_test(tests, a_planted_fault_is_named_and_its_twin_passes, 0, WC_COUNT(faults));
  tcase_add_loop_test(tests, a_harmless_idiom_is_reported_only_when_strict, 0, WC_COUNT(idioms));
  tcase_add_loop_test(tests, a_suspicious_but_correct_kernel_passes, 0, WC_COUNT(correct));
  tcase_add_test(tests, a_list_of_sixteen_thousand_threads_is_checked);
  tcase_add_test(tests, some_schedule_starves_a_block_past_a_warps_look_back);
  tcase_add_test(tests, a_seed_decides_the_schedule_whatever_ran_before);
  return suite;
}
