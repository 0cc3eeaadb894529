#include "tests/support/program.h"
#include "tests/support/reading.h"

#include <stdlib.h>

static const struct {
  const char *arguments[6];
  int code;
  const char *words;
} misuses[] = {
    {{"rnu"}, 2, "did you mean run?"},
    {{"k.cu"}, 2, "did you mean `warpcheck run k.cu`?"},
    {{"k.case"}, 2, "did you mean `warpcheck replay k.case`?"},
    {{"/bin/sh"}, 2, "did you mean `warpcheck exec /bin/sh`?"},
    {{"--seed=1", "run"}, 2, "comes before --seed=1"},
    {{"run", "--sede=1"}, 2, "did you mean --seed?"},
    {{"run", "--seed"}, 2, "needs a value"},
    {{"run", "--seed=-1"}, 2, "not a whole number"},
    {{"run", "--cases=0"}, 2, "--cases"},
    {{"run", "--time=nan"}, 2, "seconds"},
    {{"run", "--tier=big"}, 2, "quick, standard and huge"},
    {{"run", "--shard=0/2"}, 2, "needs --seed"},
    {{"run", "--shard=2/2", "--seed=1"}, 2, "0 <= I < N"},
    {{"run", "--traits=graf"}, 2, "did you mean graph?"},
    {{"run", "--traits=inplace,graph,reentrant"}, 2, "by blanks, and choose from inplace graph"},
    {{"run", "--json"}, 2, "run takes no --json"},
    {{"run", "absent.cu"}, 2, "cannot read absent.cu"},
    {{"run", "Makefile"}, 2, "a .cu file or a .so"},
    {{"run", "--out=Makefile/x"}, 2, "--out"},
    {{"run", "--only=scan_inclusive_u32", "patern=ones"}, 2, "nothing called \"patern\""},
    {{"run", "--only=nothing*"}, 3, "no entry matches"},
    {{"run", "--backend=gpu"}, 3, "a GPU is required"},
    {{"run", "--device=0,1"}, 3, "a GPU is required"},
    {{"run", "examples/histogram/right.cu"}, 2, "name its pair"},
    {{"build", "examples/histogram/pair.c", "--out=absent/pair.so"}, 2, "is a pair"},
    {{"run", "--tier=huge"}, 3, "needs a GPU"},
    {{"bench"}, 3, "needs a GPU"},
    {{"replay"}, 2, "takes a .case file"},
    {{"eval", "scan_inclusive_u32"}, 2, "an entry and a file"},
};

START_TEST(misuse_gets_its_exit_code_and_its_cause) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const ran r = run_warpcheck(misuses[_i].arguments);
  assert_exit(r, misuses[_i].code);
  assert_contains(r.err, misuses[_i].words);
}
END_TEST

static const char *const commands[] = {"run", "replay", "eval", "list", "bench", "build"};

START_TEST(every_command_has_help) {
  const ran r = warpcheck(commands[_i], "--help");
  assert_exit(r, 0);
  assert_contains(r.out, commands[_i]);
  assert_contains(r.out, "--backend");
}
END_TEST

START_TEST(help_groups_the_options_by_command_and_explains_each_once) {
  const char *help = warpcheck("--help").out;
  assert_contains(help, "\nOptions of exec:\n  --schedules N ");
  assert_contains(help, "\nOptions of merge:\n  as above: --out --help\n");
  ck_assert_int_eq(occurrences(help, "\n  --seed N "), 1);
}
END_TEST

START_TEST(the_help_of_one_command_says_nothing_of_the_others) {
  const char *help = (_i ? warpcheck("help", "exec") : warpcheck("exec", "--help")).out;
  assert_contains(help, "\n  --seed N ");
  assert_lacks(help, "--cases");
  assert_lacks(help, "SUBJECT");
  ck_assert_int_eq(occurrences(help, "Options of "), 1);
}
END_TEST

START_TEST(repeated_options_add_up) {
  const char *out = scratch_path("out");
  const ran r =
      warpcheck("run", "--backend=emu", "--only=scan_inclusive_u32", "--only=scan_inclusive_u64",
                "--traits=max-n=9", "--traits=min-n=2", "--cases=20", "--out", out);
  assert_exit(r, 0);
  ck_assert_int_eq(number_at(result_of(read_report(out), "scan_inclusive_u32"), "largest_n"), 9);
  ck_assert_int_eq(number_at(result_of(read_report(out), "scan_inclusive_u64"), "cases"), 20);
}
END_TEST

START_TEST(a_run_that_cannot_start_leaves_no_earlier_pass_standing) {
  const char *out = scratch_path("out");
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  ran r = warpcheck("run", "--only=scan_inclusive_u32", "--cases=5", "--out", out);
  assert_exit(r, 0);
  assert_exit(warpcheck("run", "--only=scan_inclusive_u32", "nn=5", "--out", out), 2);
  ck_assert_int_eq(number_at(read_report(out), "exit"), 2);
  r = warpcheck("run", "--backend=gpu", "--out", out);
  assert_exit(r, 3);
  ck_assert_uint_eq(json_array_size(json_object_get(read_report(out), "results")), 0);
}
END_TEST

START_TEST(list_prints_only_names) {
  const ran r = warpcheck("list", "--backend=emu", "--only=scan_*_affine");
  assert_exit(r, 0);
  ck_assert_str_eq(r.out, "scan_exclusive_affine\nscan_inclusive_affine\n");
}
END_TEST

#define ENTRY "extern \"C\" int wck_scan_inclusive_u32() { return 0; }\n"

static const struct {
  const char *source;
  int code;
  const char *words;
} subjects[] = {
    {"int x = ;", 2, "does not compile"},
    {"int wck_scan_inclusive_u32() { return 0; }", 2, "extern \"C\""},
    {"extern \"C\" void wck_scan_inclusive_u23() {}", 2, "did you mean"},
    {ENTRY "extern \"C\" const char wck_traits[] = \"fast\";", 2, "unknown trait"},
    {ENTRY "extern \"C\" const char *const wck_traits = \"graph\";", 2, "wck_traits[]"},
    {ENTRY "extern \"C\" const char wck_traits_scan_inclusive_u64[] = \"\";", 2, "names no entry"},
    {ENTRY "static int x = (__builtin_trap(), 1);", 2, "start-up code"},
    {"int nothing;", 3, "exports no entry point"},
    {"#include <cub/cub.cuh>\n" ENTRY, 3, "NOT RUN  scan_inclusive_u32"},
};

START_TEST(a_subject_that_cannot_be_checked_says_why) {
  const ran r = warpcheck("run", "--backend=emu", scratch_file("k.cu", subjects[_i].source));
  assert_exit(r, subjects[_i].code);
  assert_contains(r.code == 2 ? r.err : r.out, subjects[_i].words);
}
END_TEST

START_TEST(a_subject_that_is_no_cuda_text_says_what_it_is) {
  static const char wide[] = "\xff\xfei\0n\0t\0", binary[] = "\x7f\x01\0\0\x90";
  ran r = warpcheck("run", "--backend=emu", scratch_bytes("wide.cu", wide, sizeof wide - 1));
  assert_exit(r, 2);
  assert_contains(r.err, "it is UTF-16; save it as UTF-8");
  r = warpcheck("run", "--backend=emu", scratch_bytes("binary.cu", binary, sizeof binary - 1));
  assert_exit(r, 2);
  assert_contains(r.err, "it has NUL bytes");
  r = warpcheck("run", "--backend=emu", scratch_file("k.cuh", ENTRY));
  assert_exit(r, 2);
  assert_contains(r.err, "give a .cu file that includes it");
}
END_TEST

START_TEST(traits_that_are_not_exported_draw_a_warning) {
  const char *file = scratch_file("k.cu", ENTRY "const char wck_traits[] = \"inplace\";");
  ran r = warpcheck("list", "--backend=emu", file);
  assert_contains(r.err, "wck_traits is not exported");
  r = warpcheck("list", "--backend=emu", "tests/cli/misbehaving.cu");
  ck_assert_str_eq(r.err, "");
}
END_TEST

START_TEST(a_fault_outranks_a_subject_that_does_not_compile) {
  const ran r = warpcheck("run", "--backend=emu", scratch_file("k.cu", "int x = ;"),
                          "examples/scan_tile_bug.cu", "--out", scratch_path("out"));
  assert_exit(r, 1);
}
END_TEST

START_TEST(a_shared_library_needs_a_gpu) {
  const ran r = warpcheck("run", "--backend=emu", build_path("lib/warpcheck/kernels-emu/scan.so"));
  assert_exit(r, 3);
  assert_contains(r.out, "runs only on a GPU");
}
END_TEST

START_TEST(build_replaces_a_library_and_nothing_else) {
  const char *source = scratch_file("k.cu", ENTRY), *library = scratch_file("k.so", "");
  const char *const kept[] = {source, scratch_file("short", "x"), scratch_path("")};
  for (size_t i = 0; i < WC_COUNT(kept); i++) {
    const ran r = warpcheck("build", source, "--backend=emu", "--out", kept[i]);
    assert_exit(r, 2);
    assert_contains(r.err, "is no library");
  }
  assert_exit(warpcheck("build", source, "--backend=emu", "--out", library), 0);
  assert_exit(warpcheck("build", source, "--backend=emu", "--out", library), 0);
}
END_TEST

START_TEST(a_merge_of_nothing_names_no_backend) {
  const ran r = warpcheck("merge", scratch_path("absent"));
  assert_exit(r, 3);
  ck_assert_str_eq(r.out, "");
}
END_TEST

/* Where there is no GPU, the refusal is what there is to test. */
START_TEST(bench_times_every_variant_at_every_point_or_refuses) {
  const ran r = warpcheck("bench", "--json", "--only=select_less_f32*", "n=2^10..2^11",
                          "selectivity=0.5", "--repetitions=3");
  if (strstr(r.err, "backend gpu")) {
    assert_exit(r, 0);
    assert_contains(r.out, "\"times_variant\": {\"flags\": ");
    assert_contains(r.out, ", \"cub\": ");
    assert_contains(r.out, "\"n\": \"2048\"");
  } else {
    assert_exit(r, 3);
    ck_assert_str_eq(r.out, "");
  }
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("usage", &tests);
  tcase_add_loop_test(tests, misuse_gets_its_exit_code_and_its_cause, 0, WC_COUNT(misuses));
  tcase_add_loop_test(tests, every_command_has_help, 0, WC_COUNT(commands));
  tcase_add_test(tests, help_groups_the_options_by_command_and_explains_each_once);
  tcase_add_loop_test(tests, the_help_of_one_command_says_nothing_of_the_others, 0, 2);
  tcase_add_test(tests, repeated_options_add_up);
  tcase_add_test(tests, a_run_that_cannot_start_leaves_no_earlier_pass_standing);
  tcase_add_test(tests, list_prints_only_names);
  tcase_add_loop_test(tests, a_subject_that_cannot_be_checked_says_why, 0, WC_COUNT(subjects));
  tcase_add_test(tests, a_fault_outranks_a_subject_that_does_not_compile);
  tcase_add_test(tests, a_subject_that_is_no_cuda_text_says_what_it_is);
  tcase_add_test(tests, traits_that_are_not_exported_draw_a_warning);
  tcase_add_test(tests, a_shared_library_needs_a_gpu);
  tcase_add_test(tests, build_replaces_a_library_and_nothing_else);
  tcase_add_test(tests, a_merge_of_nothing_names_no_backend);
  tcase_add_test(tests, bench_times_every_variant_at_every_point_or_refuses);
  return suite;
}
