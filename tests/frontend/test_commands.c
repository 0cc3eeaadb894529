/* Each command on the ptx front end, with the real nvcc. */
#include "base/process.h"
#include "subject/build.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "tests/support/tools.h"

#include <stdio.h>
#include <stdlib.h>

#define PAIR "tests/frontend/triple.c"
#define ENTRIES "tests/frontend/entries.cu"

#define on_emulator(command, ...) warpcheck(command, "--backend=emu", "--seed=1", __VA_ARGS__)

static void set_up(void) { unsetenv("WARPCHECK_FRONTEND"); }

/* "entries.cu:12", of the line that ends in that comment. */
static const char *place_of(const char *comment) {
  const char *text = content_of(ENTRIES), *mark = kept(wc_format("// %s\n", comment));
  assert_contains(text, mark);
  return kept(wc_format("entries.cu:%d",
                        1 + occurrences(text, "\n") - occurrences(strstr(text, mark), "\n")));
}

static const struct {
  const char *entry, *status, *comment, *said;
} verdicts[] = {{"triple", "pass", NULL, NULL},
                {"triple_stray", "fail", "inlined", "\"out-of-bounds\""},
                {"triple_library", "not-run", "library", "lacks cublasCreate_v2,"},
                {"triple_variable", "not-run", "variable", "lacks framework::threads,"},
                {"triple_asserts", "fail", "asserts", "n > 64"},
                {"triple_peeks", "fail", "peeks", "\"bad-pointer\""},
                {"triple_exits", "fail", NULL, "\"crash\""}};

START_TEST(each_entry_gets_its_verdict_and_its_line) {
  const char *out = scratch_path("out");
  ran r = on_emulator("run", PAIR, ENTRIES, "--cases=20", "--shrink=0", "--out", out,
                      "--nvcc-flags=-lcublas");
  assert_exit(r, 1);
  json_t *report = read_report(out);
  ck_assert_str_eq(text_at(report, "frontend"), "ptx");
  for (size_t i = 0; i < WC_COUNT(verdicts); i++) {
    json_t *result = result_of(report, verdicts[i].entry);
    const char *text = kept(json_dumps(result, 0));
    ck_assert_msg(!strcmp(text_at(result, "status"), verdicts[i].status), "%.1500s", text);
    if (verdicts[i].said)
      assert_contains(text, verdicts[i].said);
    if (verdicts[i].comment)
      assert_contains(text, kept(wc_format("%s: ", place_of(verdicts[i].comment))));
  }
  const char *chain = kept(wc_format("from %s)", place_of("caller")));
  assert_contains(r.out, chain);
  assert_contains(content_of(scratch_path("out/junit.xml")), chain);
  assert_contains(content_of(scratch_path("out/report.html")), chain);

  r = warpcheck("replay", case_file_of(out, "triple_stray"), "--backend=emu");
  assert_exit(r, 1);
  assert_contains(r.out, chain);
}
END_TEST

START_TEST(eval_prints_what_the_ptx_computes) {
  const ran r = on_emulator("eval", "triple", scratch_file("in.txt", "1\n2\n5\n"), "pair=" PAIR,
                            "subject=" ENTRIES);
  assert_exit(r, 0);
  ck_assert_str_eq(r.out, "3\n6\n15\n");
  assert_contains(r.err, "frontend ptx");
}
END_TEST

START_TEST(cover_counts_the_threads_of_all_workers) {
  const ran r = on_emulator("cover", PAIR, ENTRIES, "--only=triple", "--cases=30", "--jobs=2",
                            "--out", scratch_path("out"));
  assert_exit(r, 0);
  assert_contains(r.out, kept(wc_format("%s: 1 of 2 branches not taken", place_of("one way"))));
  assert_contains(r.out, kept(wc_format("%s: not reached", place_of("never"))));
  assert_contains(r.out, kept(wc_format("%s: not reached", place_of("caller"))));
  ck_assert(!strstr(r.out, kept(wc_format("%s: ", place_of("always")))));
  const char *record = kept(wc_format("\nDA:%s,", strchr(place_of("one way"), ':') + 1));
  const char *trace = content_of(scratch_path("out/coverage.info"));
  assert_contains(trace, record);
  const uint64_t threads = strtoull(strstr(trace, record) + strlen(record), NULL, 10);
  ck_assert_uint_ge(threads, UINT64_C(30) * 64);
  ck_assert_uint_eq(threads % 64, 0);
}
END_TEST

START_TEST(fuzz_finds_a_compared_value_that_a_campaign_does_not) {
  assert_exit(on_emulator("run", PAIR, ENTRIES, "--only=triple_magic"), 0);
  const ran r = on_emulator("fuzz", PAIR, ENTRIES, "--only=triple_magic", "--cases=100000",
                            "--jobs=1", "--out", scratch_path("out"));
  assert_exit(r, 1);
  assert_contains(r.out, "1592594996");
}
END_TEST

#define SMALL_ENTRY                                                                                \
  "extern \"C\" cudaError_t wck_triple(const unsigned *in, unsigned *out, size_t n,\n"             \
  "                                    cudaStream_t stream) {\n"                                   \
  "  kernel<<<1, n, 0, stream>>>(in, out);\n"                                                      \
  "  return cudaGetLastError();\n"                                                                 \
  "}\n"

START_TEST(mutate_tells_a_killed_mutant_from_one_with_the_same_ptx) {
  const char *source =
      scratch_file("a.cu", "namespace {\n"
                           "template <class T> __device__ T unused(T x, T y) { return x + y; }\n"
                           "__device__ unsigned sum(unsigned x, unsigned y) { return x + y; }\n"
                           "__global__ void kernel(const unsigned *in, unsigned *out) {\n"
                           "  unsigned x = in[threadIdx.x], twice;\n"
                           "  asm(\"shl.b32 %0, %1, 1;\" : \"=r\"(twice) : \"r\"(x));\n"
                           "  out[threadIdx.x] = sum(x, twice);\n"
                           "}\n"
                           "}\n" SMALL_ENTRY);
  const ran r = on_emulator("mutate", PAIR, source, "--cases=12", "--out", scratch_path("out"),
                            "--mutants=*:@(sum:*|unused:*)");
  assert_exit(r, 0);
  assert_contains(r.out, "frontend ptx");
  json_t *ledger = json_load_file(scratch_path("out/mutation.json"), 0, NULL);
  ck_assert_int_gt(number_at(ledger, "totals.killed"), 0);
  ck_assert_int_gt(number_at(ledger, "totals.same-code"), 0);
  ck_assert_int_eq(number_at(ledger, "totals.survived"), 0);
  json_decref(ledger);
}
END_TEST

START_TEST(further_files_are_linked_and_are_in_the_key) {
  const char *source =
      scratch_file("a.cu", "extern __device__ unsigned factor();\n"
                           "static_assert(__CUDA_ARCH_LIST__ == 800);\n"
                           "__global__ void kernel(const unsigned *in, unsigned *out) {\n"
                           "  out[threadIdx.x] = factor() * in[threadIdx.x];\n"
                           "}\n" SMALL_ENTRY);
  const char *more = scratch_file("b.cu", "#include \"factor.h\"\n");
  const char *flags = kept(wc_format("-rdc=true %s -arch=sm_80 -Xfatbin -compress-all", more));
  for (int factor = 3; factor <= 4; factor++) {
    scratch_file("factor.h",
                 kept(wc_format("__device__ unsigned factor() { return %d; }", factor)));
    assert_exit(on_emulator("run", PAIR, source, "--cases=20", "--shrink=0", "--nvcc-flags", flags,
                            "--out", scratch_path("out")),
                factor != 3);
  }
}
END_TEST

START_TEST(start_up_code_runs_once_its_host_library_is_named) {
  const char *source =
      scratch_file("a.cu", "extern \"C\" unsigned enrol();\n"
                           "static const unsigned enrolled = enrol();\n"
                           "__global__ void kernel(const unsigned *in, unsigned *out) {\n"
                           "  out[threadIdx.x] = 3 * in[threadIdx.x];\n"
                           "}\n" SMALL_ENTRY);
  const char *out = scratch_path("out");
  ran r = on_emulator("run", PAIR, source, "--cases=5", "--out", out);
  assert_exit(r, 3);
  assert_contains(r.out, "start-up code: the emulator lacks enrol,");
  assert_contains(r.out, "give its -L and -l in --nvcc-flags");

  const char *library = scratch_file("framework.c", "unsigned enrol(void) { return 1; }");
  const char *const compile[] = {
      "cc", "-shared", "-fPIC", library, "-o", scratch_path("libframework.so"), NULL};
  wc_text said = {0};
  ck_assert(wc_process_ok(wc_run_program((char *const *)compile, 60, &said, &said)));
  wc_text_free(&said);
  r = on_emulator("run", PAIR, source, "--cases=5", "--out", out, "--nvcc-flags",
                  kept(wc_format("-L %s -lframework", scratch_path("."))));
  assert_exit(r, 0);
}
END_TEST

START_TEST(what_only_ptxas_refuses_does_not_compile) {
  const ran r = on_emulator("run", scratch_file("a.cu", "__global__ void kernel(float *p) {\n"
                                                        "  __shared__ float a[8192], b[8192];\n"
                                                        "  a[threadIdx.x] = b[blockIdx.x] = 1;\n"
                                                        "  __syncthreads();\n"
                                                        "  *p = a[blockIdx.y] * b[blockIdx.z];\n"
                                                        "}\n"));
  assert_exit(r, 2);
  assert_contains(r.err, "uses too much shared data");
}
END_TEST

START_TEST(faulty_inline_ptx_is_blamed_on_its_source_line) {
  const ran r = on_emulator("run", scratch_file("a.cu", "__global__ void kernel(int *p) {\n"
                                                        "  p[1] = 1;\n"
                                                        "  asm volatile(\"frob;\");\n"
                                                        "}\n"));
  assert_exit(r, 2);
  assert_contains(r.err, "/a.cu:3: ptxas error");
}
END_TEST

START_TEST(clang_can_be_the_host_compiler) {
  setenv("NVCC_CCBIN", "clang++", 1);
  const char *source =
      scratch_file("a.cu", "#ifndef __clang__\n#error the host compiler is not clang\n#endif\n"
                           "__global__ void kernel(const unsigned *in, unsigned *out) {\n"
                           "  out[threadIdx.x] = 3 * in[threadIdx.x];\n"
                           "}\n" SMALL_ENTRY);
  const ran r = on_emulator("run", PAIR, source, "--cases=5", "--out", scratch_path("out"));
  assert_exit(r, 0);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("commands on the ptx front end", &tests);
  tcase_add_checked_fixture(tests, set_up, NULL);
  if (!has_nvcc())
    exit(EXIT_SUCCESS);
  tcase_add_test(tests, each_entry_gets_its_verdict_and_its_line);
  tcase_add_test(tests, eval_prints_what_the_ptx_computes);
  tcase_add_test(tests, cover_counts_the_threads_of_all_workers);
  tcase_add_test(tests, mutate_tells_a_killed_mutant_from_one_with_the_same_ptx);
  tcase_add_test(tests, further_files_are_linked_and_are_in_the_key);
  tcase_add_test(tests, start_up_code_runs_once_its_host_library_is_named);
  tcase_add_test(tests, what_only_ptxas_refuses_does_not_compile);
  tcase_add_test(tests, faulty_inline_ptx_is_blamed_on_its_source_line);
  if (has_clang())
    tcase_add_test(tests, clang_can_be_the_host_compiler);
  if (has_libfuzzer())
    tcase_add_test(tests, fuzz_finds_a_compared_value_that_a_campaign_does_not);
  return suite;
}
