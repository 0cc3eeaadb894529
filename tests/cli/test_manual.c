/* The man page and the completion against --help, and --version against a stand-in driver. */
#include "base/process.h"
#include "device/targets.h"
#include "tests/support/program.h"
#include "tests/support/reading.h"
#include "trial/plan.h"

#include <stdlib.h>
#include <string.h>

/* The first word after `start`, on each line of the help that begins with it. */
static wc_strings words_after(const char *start, const char *help) {
  wc_strings words = {0};
  for (const char *at = help; (at = strstr(at, start));) {
    at += strlen(start);
    char *word = wc_format("%.*s", (int)strcspn(at, " \n"), at);
    wc_strings_add(&words, word);
    free(word);
  }
  ck_assert_uint_gt(words.count, 0);
  return words;
}

/* The usage lines end at the first empty line after them. */
static wc_strings commands(void) {
  const char *usage = strstr(warpcheck("--help").out, "Usage:");
  char *lines = wc_format("%.*s", (int)(strstr(usage, "\n\n") - usage), usage);
  const wc_strings names = words_after("\n  warpcheck ", lines);
  free(lines);
  return names;
}

/* The man page's source, without roff's escapes for a hyphen and for nothing. */
static const char *manual(void) {
  static wc_text plain;
  wc_text_free(&plain);
  for (const char *at = content_of(build_path("share/man/man1/warpcheck.1")); *at; at++)
    if (at[0] == '\\' && at[1] == '&')
      at++;
    else if (at[0] != '\\' || at[1] != '-')
      wc_text_add(&plain, at, 1);
  return wc_text_str(&plain);
}

static void assert_all_in(const char *text, const char *before, wc_strings words,
                          const char *after) {
  for (size_t i = 0; i < words.count; i++) {
    char *wanted = wc_format("%s%s%s", before, words.items[i], after);
    assert_contains(text, wanted);
    free(wanted);
  }
  wc_strings_free(&words);
}

START_TEST(the_man_page_has_every_command_and_option) {
  const char *page = manual();
  assert_all_in(page, ".TP\n\\fB", commands(), "\\fR");
  assert_all_in(page, ".TP\n\\fB--", words_after("\n  --", warpcheck("--help").out), "\\fR");
  assert_contains(page, "warpcheck " WC_VERSION);
  assert_contains(page, "\\fBreplay\\fR \\fIFILE.case [SUBJECT]\\fR\nrerun one saved case");
  assert_contains(page, "\\fB--warmup\\fR \\fIN\\fR\ncalls before the timed ones");
  assert_contains(page, "\\fB--json\\fR\nprint JSON lines, not a table\n.br\nFor bench.\n");
}
END_TEST

/* What bash offers for the last word of `line`, each between line breaks. */
static const char *offers(const char *line) {
  static const char script[] =
      "source packaging/completion/warpcheck; IFS=' ' read -ra COMP_WORDS <<<\"warpcheck $2\"\n"
      "[[ ${2:- } != *' ' ]] || COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
      "_warpcheck \"$1\"; echo; ((${#COMPREPLY[@]} == 0)) || printf '%s\\n' \"${COMPREPLY[@]}\"";
  static wc_text out;
  const char *argv[] = {"bash", "-c", script, "bash", build_path("bin/warpcheck"), line, NULL};
  wc_text_free(&out);
  ck_assert(wc_process_ok(wc_run_program((char *const *)argv, 0, &out, &out)));
  return wc_text_str(&out);
}

START_TEST(completion_offers_every_command_and_its_options) {
  assert_all_in(offers(""), "\n", commands(), "\n");
  wc_strings names = commands();
  for (size_t i = 0; i < names.count; i++) {
    if (names.items[i][0] == '-')
      continue;
    char *line = wc_format("%s --", names.items[i]);
    assert_all_in(offers(line), "\n--",
                  words_after("\n  --", warpcheck(names.items[i], "--help").out), "\n");
    free(line);
  }
  wc_strings_free(&names);
}
END_TEST

static const struct {
  const char *line, *offered;
} completions[] = {
    {"rep", "\nreplay\n"},
    {"run --backend ", "\nauto\ngpu\nemu\n"},
    {"run --tier = s", "\nstandard\n"},
    {"run --tier =", "\nquick\nstandard\nhuge\n"},
    {"run --js", "\n"},
    {"bench --js", "\n--json\n"},
    {"run --strict --stri", "\n--strict\n"},
    {"run --only set_ran", "\nset_random\nset_ranked\n"},
    {"eval multiselect_f", "\nmultiselect_f32\nmultiselect_f64\n"},
    {"run my_", "\n"},
};

START_TEST(completion_knows_values_and_entries) {
  ck_assert_str_eq(offers(completions[_i].line), completions[_i].offered);
}
END_TEST

static const char two_gpus[] =
    "#include <stdio.h>\n"
    "int cuInit(unsigned flags) { return 0; }\n"
    "int cuDeviceGetCount(int *count) { return *count = 2, 0; }\n"
    "int cuDeviceGet(int *device, int number) { return *device = number, 0; }\n"
    "int cuDeviceGetName(char *name, int room, int d) { return sprintf(name, \"Card %d\", d), 0; "
    "}\n"
    "int cuDeviceGetAttribute(int *value, int what, int d) { return *value = what == 75 ? 8 : d, "
    "0; }";

static void use_two_gpus(void) {
  wc_text out = {0};
  const char *argv[] = {"cc",    "-shared",
                        "-fPIC", scratch_file("driver.c", two_gpus),
                        "-o",    scratch_path("libcuda.so.1"),
                        NULL};
  ck_assert_msg(wc_process_ok(wc_run_program((char *const *)argv, 0, &out, &out)), "%s", out.data);
  wc_text_free(&out);
  scratch_file(WC_GPU_LIBRARY, "");
  setenv("LD_LIBRARY_PATH", scratch_path("."), 1);
  setenv("WARPCHECK_LIB", scratch_path("."), 1);
}

START_TEST(version_names_the_backends_and_each_gpu) {
  use_two_gpus();
  const ran r = warpcheck("--version");
  assert_exit(r, 0);
  assert_contains(r.out, "\nbackend emu: not installed");
  assert_contains(r.out,
                  "\nbackend gpu: installed\nGPU 0: Card 0 (sm_80)\nGPU 1: Card 1 (sm_81)\n");
}
END_TEST

/* The GPU is an sm_81. */
static const struct {
  const char *archs;
  bool runs;
} targets[] = {{"81\n", true},     {"80 90\n", true}, {"75\n", true},   {"90\n", false},
               {"75 90\n", false}, {"86\n", false},   {"80a\n", false}, {"81a 90\n", true}};

START_TEST(a_tree_with_no_code_for_the_gpu_names_gpu_archs) {
  use_two_gpus();
  scratch_file(WC_GPU_TARGETS, targets[_i].archs);
  const char *remedy = "has no code for the Card 1; build it again with GPU_ARCHS=81";
  ck_assert_int_eq(occurrences(warpcheck("--version").out, remedy), !targets[_i].runs);
  const ran r = warpcheck("run", "--backend=gpu", "--device=1", "--out", scratch_path("out"));
  assert_exit(r, 3);
  ck_assert_int_eq(occurrences(r.err, remedy), !targets[_i].runs);
}
END_TEST

START_TEST(version_says_why_there_is_no_gpu) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const ran r = warpcheck("--version");
  assert_exit(r, 0);
  ck_assert_ptr_eq(strstr(r.out, "warpcheck " WC_VERSION "\nbackend emu: installed\n"), r.out);
  assert_contains(r.out, "\nGPU: none (");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("manual", &tests);
  tcase_add_test(tests, the_man_page_has_every_command_and_option);
  tcase_add_test(tests, completion_offers_every_command_and_its_options);
  tcase_add_loop_test(tests, completion_knows_values_and_entries, 0, (int)WC_COUNT(completions));
  tcase_add_test(tests, version_names_the_backends_and_each_gpu);
  tcase_add_loop_test(tests, a_tree_with_no_code_for_the_gpu_names_gpu_archs, 0, WC_COUNT(targets));
  tcase_add_test(tests, version_says_why_there_is_no_gpu);
  return suite;
}
