#include "tests/emu/driver.h"
#include "tests/support/tools.h"

static const char *const language[] = {"launches", "shapes", "votes",  "shuffles", "atomics",
                                       "library",  "groups", "halves", "poisoned"};

START_TEST(device_code_gives_cudas_values) {
  assert_passes((trial){.file = "language.cu", .name = language[_i], .schedules = 24});
}
END_TEST

START_TEST(every_form_of_declaration_works) {
  assert_passes((trial){.file = "forms.cu", .name = "declarations", .schedules = 4});
  ck_assert_str_eq(run_trial((trial){.file = "forms.cu", .name = "greeting", .schedules = 1}),
                   "thread 0 of one\n");
}
END_TEST

START_TEST(clang_gives_the_same_values_and_findings) {
  static const planted rows[] = {{"neighbours", 1, "race", {"the store", "the load"}},
                                 {"volatile_payload", 1, "missing-fence", {"taken"}},
                                 {"vectors", 3, "misaligned", {"int2"}},
                                 {"bounds", 3, "out-of-bounds", {"memset"}},
                                 {"waiting", 2, "hang", {"the probe"}}};
  setenv("CXX", "clang++", 1);
  assert_passes((trial){.file = "forms.cu", .name = "declarations", .schedules = 2});
  for (size_t i = 0; i < WC_COUNT(language); i++)
    assert_passes((trial){.file = "language.cu", .name = language[i], .schedules = 4});
  for (int i = 0; i < (int)WC_COUNT(rows); i++)
    assert_row(rows, i, (trial){.file = "detectors.cu", .schedules = 4});
}
END_TEST

START_TEST(profiling_calls_and_unused_libraries_are_no_obstacle) {
  assert_passes((trial){.file = "toolkit.cu", .name = "profiled", .schedules = 1});
}
END_TEST

START_TEST(a_tile_of_several_warps_gives_cudas_values_and_orders_memory) {
  static const planted unsynced = {"wide_tiles", 1, "race", {"the letter", "the reading"}};
  assert_row(&unsynced, 0, (trial){.file = "toolkit.cu", .schedules = 24});
}
END_TEST

static const char *const calls[] = {"symbols", "graphs"};

START_TEST(runtime_calls_do_what_cuda_documents) {
  assert_passes((trial){.file = "runtime.cu", .name = calls[_i], .schedules = 8});
}
END_TEST

static const planted misuses[] = {
    {"configuration", 1, "crash", {"read_back(memory, stream) == 2"}},
    {"staging", 1, "crash", {"*pinned == 1"}},
    {"staging", 2, "out-of-bounds", {"writes 5 bytes", "cudaMemsetAsync"}},
    {"staging", 3, "bad-pointer", {"cudaMemsetAsync"}},
    {"legacy", 1, "wrong-stream", {"cudaMemset(own"}},
    {"two_kernels", 1, "hang", {"flag(*other)"}},
};

START_TEST(a_misused_call_shows_and_its_twin_passes) {
  assert_row(misuses, _i, (trial){.file = "runtime.cu", .schedules = 8});
}
END_TEST

static const planted captures[] = {
    {"captured", 1, "cudaErrorStreamCaptureUnjoined", {NULL}},
    {"captured", 2, "cudaErrorStreamCaptureInvalidated", {NULL}},
    {"captured", 3, "cudaErrorStreamCaptureInvalidated", {NULL}},
    {"captured", 4, "cudaErrorStreamCaptureInvalidated", {NULL}},
};

START_TEST(a_capture_fails_as_cudas_does) {
  assert_row(captures, _i, (trial){.file = "runtime.cu", .schedules = 4, .graph = true});
}
END_TEST

static const struct {
  const char *use, *name;
} lacking[] = {
    {"cg::this_grid().sync()", "grid_group::sync"},
    {"cg::tiled_partition<64>(cg::tiled_partition<128>(cg::this_thread_block())).sync()",
     "wide_tiles_of_a_tile"},
    {"cuda::atomic_ref<int4>(*p).store(p[1])", "atomics_of_other_sizes"},
};

START_TEST(a_library_feature_that_is_lacking_is_named) {
  char *text = wc_format("#include <cooperative_groups.h>\n#include <cuda/atomic>\n"
                         "namespace cg = cooperative_groups;\n__global__ void k(int4 *p) { %s; }\n",
                         lacking[_i].use);
  char *library = NULL;
  wc_error error;
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  ck_assert_int_eq(wc_build(scratch_file("k.cu", text), &(wc_build_options){0}, &library, &error),
                   WC_BUILD_NOT_RUN);
  assert_contains(error.text, lacking[_i].name);
  free(text);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("emulator semantics", &tests);
  tcase_add_loop_test(tests, device_code_gives_cudas_values, 0, WC_COUNT(language));
  tcase_add_loop_test(tests, runtime_calls_do_what_cuda_documents, 0, WC_COUNT(calls));
  tcase_add_loop_test(tests, a_misused_call_shows_and_its_twin_passes, 0, WC_COUNT(misuses));
  tcase_add_loop_test(tests, a_capture_fails_as_cudas_does, 0, WC_COUNT(captures));
  tcase_add_test(tests, every_form_of_declaration_works);
  tcase_add_test(tests, profiling_calls_and_unused_libraries_are_no_obstacle);
  tcase_add_test(tests, a_tile_of_several_warps_gives_cudas_values_and_orders_memory);
  tcase_add_loop_test(tests, a_library_feature_that_is_lacking_is_named, 0, WC_COUNT(lacking));
  if (has_clang())
    tcase_add_test(tests, clang_gives_the_same_values_and_findings);
  return suite;
}
