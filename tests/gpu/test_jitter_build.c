/* Rewriting PTX, and building the jittered library. The builds need nvcc, but no GPU. */
#include "subject/jitter_ptx.h"
#include "tests/subject/building.h"
#include "tests/support/tools.h"

#include <stdio.h>
#include <unistd.h>

#define SLEEP "nanosleep.u32"
#define HEADER ".version 8.0\n.target sm_90\n.address_size 64\n"

/* Owns the strings of a test, so that they are no leaks. */
static const char *keep(char *text) {
  static wc_strings all;
  wc_strings_add(&all, text);
  free(text);
  return all.items[all.count - 1];
}

static const char *rewritten(const char *ptx, wc_jitter_options options, size_t delays) {
  wc_text text = {0};
  options.resource_usage = options.resource_usage ? options.resource_usage : "";
  ck_assert_uint_eq(wc_jitter_ptx(ptx, &options, &text), delays);
  return keep(text.data);
}

static const struct {
  const char *body;
  size_t delays;
} bodies[] = {
    {"ld.shared.u32 %r1, [%r2];", 1},
    {"@!%p1 st.global.v2.u32 [%rd1], {%r1, %r2};", 1},
    {"ld.u32 %r1, [%rd1]; atom.add.u32 %r1, [%rd1], 1; red.shared::cta.add.u32 [%r1], 1;", 3},
    {"bar.sync 0; barrier.cluster.wait; mbarrier.arrive.shared.b64 _, [%r1];", 3},
    {"cp.async.ca.shared.global [%r1], [%rd1], 4;", 1},
    {"ld.param.u32 %r1, [p]; st.local.u32 [%rd1], 0; ld.const.u32 %r1, [c];", 0},
    {"ld.global.nc.u32 %r1, [%rd1]; st.param::func.b32 [p], 0; add.u32 %r1, %r1, 1;", 0},
    {"// st.u32 [%rd1], 0; }\n/* bar.sync 0; } */ .pragma \"st.u32 x; }\";", 0},
    {".loc 1 2 3, function_name $L__f, inlined_at 1 4 5\nst.u32 [%rd1], 0;", 1},
    {"{ .reg .pred p; again: st.u32 [%rd1], 0; @p bra again; } st.u32 [%rd1], 0;", 2},
    {"ld.shared.u32 %r1, [a]; ld.shared.u32 %r2, [b];", 1},
    {"ld.shared.u32 %r1, [a]; $L__BB0_1: ld.shared.u32 %r2, [b];", 2},
    {"ld.volatile.u32 %r1, [a]; ld.volatile.u32 %r2, [b]; st.u32 [a], 0; st.u32 [b], 0;", 4}};

START_TEST(delays_go_before_what_other_threads_can_see) {
  const char *ptx = keep(wc_format(HEADER ".entry k()\n{\n%s\nret;\n}\n", bodies[_i].body));
  const char *text = rewritten(ptx, (wc_jitter_options){0}, bodies[_i].delays);
  ck_assert(!strstr(text, SLEEP) == !bodies[_i].delays);
  for (const char *original = ptx; *original; original++, text++) /* it only inserts */
    ck_assert_ptr_nonnull(text = strchr(text, *original));
}
END_TEST

START_TEST(a_guard_and_a_pragma_stay_with_their_instruction) {
  const char *load = ".pragma \"used_bytes_mask 7\";\n@%p1 ld.shared.u32 %r1, [a];";
  const char *text =
      rewritten(keep(wc_format(".entry k() { %s }", load)), (wc_jitter_options){0}, 1);
  assert_contains(strstr(text, SLEEP), load);
}
END_TEST

START_TEST(only_function_bodies_are_rewritten) {
  const char *ptx = HEADER ".extern .func f();\n.global .u32 a[2] = {1, 2};\n.file 1 \".entry {\"\n"
                           ".func g() { st.u32 [a], 0; }\n.entry k() { st.u32 [a], 0; }\n";
  assert_contains(rewritten(ptx, (wc_jitter_options){0}, 2), "f();\n.global .u32 a[2] = {1, 2};");
  assert_contains(rewritten(ptx, (wc_jitter_options){.kernels_only = true}, 1),
                  "g() { st.u32 [a], 0; }");
  rewritten(".entry k() { /* never closed", (wc_jitter_options){0}, 0);
}
END_TEST

#define ASSEMBLED(name, count)                                                                     \
  "ptxas info    : Compiling entry function '" name "' for 'sm_90'\n"                              \
  "ptxas info    : Used " #count " registers\n"

static const struct {
  const char *usage, *header, *limit;
} limits[] = {{ASSEMBLED("k2", 100) ASSEMBLED("k", 59), "", ".maxnreg 64\n{"},
              {ASSEMBLED("k", 10), "", ".maxnreg 32\n{"},
              {ASSEMBLED("k", 70) ASSEMBLED("k", 64), "", ".maxnreg 64\n{"},
              {ASSEMBLED("k", 24) "nvlink info    : Function properties for 'k':\n"
                                  "nvlink info    : used 52 registers\n",
               "", ".maxnreg 56\n{"},
              {ASSEMBLED("k", 40), ".maxnreg 41 ", "k() .maxnreg 41 {"},
              {ASSEMBLED("k", 255), "", "k() {"},
              {ASSEMBLED("other", 40), "", "k() {"}};

START_TEST(a_kernel_keeps_its_occupancy) {
  const char *ptx = keep(wc_format(".entry k() %s{ ret; }", limits[_i].header));
  assert_contains(rewritten(ptx, (wc_jitter_options){.resource_usage = limits[_i].usage}, 0),
                  limits[_i].limit);
}
END_TEST

static bool mentions(const char *library, const char *text) {
  wc_text content = {0};
  wc_error error;
  ck_assert_msg(wc_read_file(library, WC_BUILD_FILE_BYTES, &content, &error), "%s", error.text);
  const bool found = memmem(content.data, content.length, text, strlen(text));
  wc_text_free(&content);
  return found;
}

static ino_t inode_of(const char *path) {
  struct stat status;
  ck_assert_int_eq(stat(path, &status), 0);
  return status.st_ino;
}

/* Returns the jittered library, or NULL. */
static const char *build(const char *source, const char *flags, const char **plain) {
  wc_build_options options = {.backend = WC_BACKEND_GPU, .architecture = 90};
  char *library = NULL, *jittered = NULL;
  wc_error error;
  ck_assert(wc_split_words(flags, &options.nvcc_flags, &error));
  ck_assert_msg(wc_build_with_jitter(source, &options, &library, &jittered, &error) == WC_BUILD_OK,
                "%.3000s", error.text);
  ck_assert_int_eq(count_files(scratch_path("tmp")), 0);
  wc_strings_free(&options.nvcc_flags);
  *plain = keep(library);
  return jittered ? keep(jittered) : NULL;
}

START_TEST(a_subject_of_two_files_gets_a_cached_twin_and_stays_as_it_was) {
  const char *source = scratch_file("a $b.cu", "__device__ void put(int *to);\n"
                                               "__global__ void k(int *to) { put(to); }\n"
                                               "extern \"C\" void wck_k() { k<<<1, 1>>>(0); }\n");
  const char *other = scratch_file("put.cu", "__device__ void put(int *to) { *to = 1; }\n");
  const char *flags = keep(wc_format("-rdc=true -Xfatbin=-compress=false %s", other)),
             *plain = NULL;
  const char *jittered = build(source, flags, &plain);
  ck_assert(jittered && exports(jittered, "wck_k") && mentions(jittered, SLEEP));
  ck_assert(!mentions(plain, SLEEP));
  const ino_t first = inode_of(jittered);
  ck_assert_uint_eq(inode_of(build(source, flags, &plain)), first);
}
END_TEST

START_TEST(a_subject_that_cannot_have_jitter_runs_without) {
  const char *plain = NULL;
  const char *source = scratch_file("a.cu", "__device__ int wc_jitter;\n"
                                            "__global__ void k() { wc_jitter = 1; }\n");
  ck_assert_ptr_null(build(source, "", &plain));
  ck_assert_ptr_nonnull(plain);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("building with jitter", &tests);
  tcase_add_checked_fixture(tests, use_private_folders, NULL);
  tcase_add_loop_test(tests, delays_go_before_what_other_threads_can_see, 0, WC_COUNT(bodies));
  tcase_add_test(tests, a_guard_and_a_pragma_stay_with_their_instruction);
  tcase_add_test(tests, only_function_bodies_are_rewritten);
  tcase_add_loop_test(tests, a_kernel_keeps_its_occupancy, 0, WC_COUNT(limits));
  if (has_nvcc()) {
    tcase_add_test(tests, a_subject_of_two_files_gets_a_cached_twin_and_stays_as_it_was);
    tcase_add_test(tests, a_subject_that_cannot_have_jitter_runs_without);
  }
  return suite;
}
