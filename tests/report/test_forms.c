/* junit.xml, report.html and what GitHub Actions is told. `make check-junit` has the schema. */
#include "report/escape.h"
#include "report/forms.h"
#include "report/not_checked.h"
#include "report/timings.h"
#include "tests/report/reading.h"

#include <unistd.h>

#define HOSTILE "<img src=\"x\">&'\n::warning::y,\x1b%0A\xff"
#define HOSTILE_MARKUP "&#60;img src=&#34;x&#34;&#62;&#38;&#39;\\n::warning::y,\\x1b%0A\xEF\xBF\xBD"

static void assert_is_text(const char *text) {
  json_t *valid = json_string(text);
  ck_assert_msg(valid, "not UTF-8: %.3000s", text);
  json_decref(valid);
  assert_lacks(text, "<img");
  assert_lacks(text, "\x1b");
  assert_lacks(text, "\n::warning");
}

static void enter_github(void) {
  setenv("GITHUB_ACTIONS", "true", 1);
  setenv("GITHUB_STEP_SUMMARY", scratch_file("summary", "earlier\n"), 1);
}

START_TEST(a_failure_is_told_in_every_form) {
  const char *out = scratch_path("out");
  enter_github();
  const ran r =
      warpcheck("run", TILE_BUG, "--backend=emu", "--seed=1", "--traits=max-n=5000", "--out", out);
  assert_exit(r, 1);
  assert_contains(r.out, "\n::error file=" TILE_BUG ",line=");
  assert_contains(r.out, "title=scan_exclusive_u32%3A wrong-result::out[256]: expected 1, got 0");
  const char *summary = content_of(scratch_path("summary"));
  assert_contains(summary, "earlier\n<h3>warpcheck run: Failed</h3>");
  assert_contains(summary, "replay: ");
  const char *junit = file_in(out, "junit.xml");
  assert_contains(junit, "tests=\"1\" failures=\"1\" errors=\"0\"");
  assert_contains(junit, "<failure type=\"wrong-result\" message=\"out[256]: expected 1, got 0");

  static const char *const in_order[] = {
      "<h1>Failed</h1>",
      "<h2>Entries",
      "out[256]</td><td class=\"n pass\">1</td><td class=\"n fail\">0<",
      "in = 0 everywhere but in[255] = 1",
      "cudaError_t wck_scan_exclusive_u32(",
      " replay ",
      "<h2>Sizes and patterns",
      "<h2>Not checked",
      "A GPU.",
      "GPU architecture",
      "because of the trait max-n=5000",
      "for lack of the trait graph"};
  const char *html = file_in(out, "report.html"), *at = html;
  for (size_t i = 0; i < WC_COUNT(in_order); i++) {
    assert_contains(at, in_order[i]);
    at = strstr(at, in_order[i]);
  }
  ck_assert(!strstr(html, "<script") && !strstr(html, "src=") && !strstr(html, "url("));
  ck_assert_int_eq(occurrences(html, "href="), occurrences(html, "href=\"#"));
}
END_TEST

START_TEST(a_race_is_shown_at_both_of_its_lines) {
  const char *out = scratch_path("out");
  const ran r = warpcheck("run", "tests/faults/chained.cu", "--only=scan_exclusive_u32_no_fence",
                          "--backend=emu", "--seed=3", "--shrink=0", "--out", out);
  assert_exit(r, 1);
  assert_lacks(r.out, "::error");
  const json_t *failure =
      json_object_get(result_of(read_report(out), "scan_exclusive_u32_no_fence"), "failure");
  ck_assert_uint_eq(json_array_size(json_object_get(failure, "sources")), 2);
  WC_EACH (source, json_object_get(failure, "sources")) {
    const size_t row = wc_count_at(source, "line") - wc_count_at(source, "first_line");
    assert_contains(wc_text_of(json_array_get(json_object_get(source, "lines"), row)), ".payload");
  }
  ck_assert_int_eq(occurrences(file_in(out, "report.html"), "class=\"here\""), 2);
}
END_TEST

START_TEST(a_hostile_file_name_stays_text_and_still_replays) {
  const char *out = scratch_path("o" HOSTILE),
             *file = scratch_file(HOSTILE ".cu", content_of(TILE_BUG));
  enter_github();
  setenv("GITHUB_WORKSPACE", kept(realpath(scratch_path(""), NULL)), 1);
  const ran r = warpcheck("run", file, "--backend=emu", "--shrink=0", "--out", out);
  assert_exit(r, 1);
  ck_assert_int_eq(occurrences(r.out, "\n::"), 1);
  assert_lacks(r.out, "\x1b");
  assert_contains(
      r.out,
      "\n::error file=<img src=\"x\">&'%0A%3A%3Awarning%3A%3Ay%2C\\x1b%250A\xEF\xBF\xBD.cu,");
  const char *const texts[] = {file_in(out, "junit.xml"), file_in(out, "report.html"),
                               content_of(scratch_path("summary"))};
  for (size_t i = 0; i < WC_COUNT(texts); i++) {
    assert_is_text(texts[i]);
    assert_contains(texts[i], HOSTILE_MARKUP ".cu");
  }
  ck_assert_int_eq(
      run_in_shell(text_at(result_of(read_report(out), "scan_exclusive_u32"), "failure.replay")),
      1);
}
END_TEST

START_TEST(an_error_about_a_hostile_name_is_no_command) {
  const ran r = warpcheck("run", "--backend=emu", "a\n  ::add-mask::b.cu");
  assert_exit(r, 2);
  assert_contains(r.err, "\n\\  ::add-mask");
}
END_TEST

START_TEST(any_word_survives_a_shell) {
  static const char *const words[] = {"", "a b", "$(x)`y`", "-\n%s\\n'!", "\xff\xc3\xa9\t.cu"};
  for (size_t i = 0; i < WC_COUNT(words); i++) {
    wc_text command = {0};
    wc_text_printf(&command, "test \"$WANTED\" =");
    wc_add_word(&command, words[i]);
    ck_assert(!wc_has_controls(command.data));
    setenv("WANTED", words[i], 1);
    ck_assert_msg(run_in_shell(command.data) == 0, "%s", command.data);
    wc_text_free(&command);
  }
}
END_TEST

/* Every string but those that choose what is shown. */
static void poison(json_t *value) {
  const char *key = NULL;
  json_t *member = NULL;
  if (json_is_string(value))
    json_string_set(value, "<img src=x>\n::warning::\x1b\n\n# \xEF\xBF\xBF");
  WC_EACH (item, value)
    poison(item);
  json_object_foreach(value, key, member) {
    if (strcmp(key, "status") != 0)
      poison(member);
  }
}

static const char *form_of(void (*add)(wc_text *, const json_t *), const json_t *report) {
  wc_text text = {0};
  add(&text, report);
  return kept(text.data);
}

static const wc_pair pair = {.name = "select_less"};
static const wc_entry variants[] = {
    {.name = "select_less_f32", .base_length = 15, .pair = &pair, .subject = "builtin"},
    {.name = "select_less_f32_cub", .base_length = 15, .pair = &pair, .subject = "builtin"}};

/* At n = 2^20 the first variant reaches the ceiling of 2,000 GB/s, and the second half of it. */
static void add_point(json_t *report, int power, const char *selectivity, bool operations) {
  wc_case point = {0};
  wc_case_set_number(&point, "n", UINT64_C(1) << power);
  wc_case_set(&point, "selectivity", selectivity);
  wc_timing_row rows[2];
  for (int i = 0; i < 2; i++) {
    rows[i] = (wc_timing_row){.entry = &variants[i],
                              .timing = {.seconds = 1e-3 * (i + 1),
                                         .copy_rate = 2e12,
                                         .traffic = (uint64_t)power * 100000000}};
    if (operations)
      rows[i].rates = (wc_rates){
          .rate_count = 2, .rates = {{"insert", 5e9, 0}, {"lookup", 9e9, 0}}, .random_reads = 3e10};
  }
  wc_add_timings(json_object_get(report, "timings"), &(wc_timings){"a GPU", &point, rows, 2});
  wc_case_free(&point);
}

static json_t *new_bench(void) {
  return json_pack("{ss ss si s[]}", "command", "bench", "backend", "gpu", "exit", 0, "timings");
}

START_TEST(bench_is_plotted_against_size_and_selectivity_under_its_ceiling) {
  json_t *report = new_bench();
  for (int power = 10; power <= 20; power += 5) {
    add_point(report, power, "0.1", false);
    add_point(report, power, "0.9", false);
  }
  const char *html = form_of(wc_add_html, report);
  assert_contains(html, "Against n<");
  assert_contains(html, "Against selectivity<");
  ck_assert_int_eq(occurrences(html, "<svg"), 2 + 3);
  ck_assert_int_eq(occurrences(html, "copy ceiling 2000 GB/s"), 2 + 3);
  ck_assert_int_eq(occurrences(html, "<circle"), 24); /* each of 12 rows, in two plots */
  assert_contains(html, "select_less_f32_cub: 1000 GB/s at n = 1048576");

  /* The point that reaches the ceiling lies on its line, at the right end. */
  char *after = NULL;
  const char *line = strstr(html, "class=\"ceiling\" d=\"M");
  ck_assert_ptr_nonnull(line);
  const double y = strtod(strchr(line + strlen("class=\"ceiling\" d"), ' '), &after);
  assert_contains(
      html, kept(wc_format("cx=\"%.1f\" cy=\"%.1f\" r=\"3\"><title>select_less_f32: 2000 GB/s",
                           strtod(after + 1, NULL), y)));
  json_decref(report);
}
END_TEST

START_TEST(a_single_point_gets_bars) {
  json_t *report = new_bench();
  add_point(report, 20, "0.5", _i);
  const char *html = form_of(wc_add_html, report);
  ck_assert_int_eq(occurrences(html, "<rect"), _i ? 4 : 2);
  assert_contains(html, _i ? "random-read ceiling 30 G operations/s" : "copy ceiling 2000 GB/s");
  json_decref(report);
}
END_TEST

START_TEST(no_string_of_a_report_becomes_markup_or_a_command) {
  const char *out = scratch_path("out");
  warpcheck("run", TILE_BUG, MISBEHAVING, "absent.cu", "--only=scan_ex*|*_declines_all",
            "--backend=emu", "--cases=20", "--shrink=0", "--out", out);
  json_t *report = read_report(out);
  json_object_set_new(report, "timings", json_array());
  add_point(report, 10, "0.5", false);
  poison(report);
  void (*const forms[])(wc_text *, const json_t *) = {wc_add_junit, wc_add_html, wc_add_summary};
  for (size_t i = 0; i < WC_COUNT(forms); i++) {
    const char *text = form_of(forms[i], report);
    assert_is_text(text);
    assert_lacks(text, "\n# ");
    assert_lacks(text, "\xEF\xBF\xBF");
  }
  const char *commands = form_of(wc_add_annotations, report);
  ck_assert_int_eq(occurrences(commands, "\n"), 2);
  ck_assert_int_eq(occurrences(commands, "::error "), 2);
}
END_TEST

static const struct {
  const char *operand, *verdict, *words;
  int code;
} unproven[] = {{"absent.cu", "<h1>Could not check", "cannot read absent.cu", 2},
                {"--backend=gpu", "<h1>Not proven", "a GPU is required", 3},
                {"--sanitize", "<h1>Not proven", "needs a GPU", 3}};

START_TEST(what_is_not_proven_is_green_in_no_form) {
  const char *out = scratch_path("out");
  enter_github();
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const ran r = warpcheck("run", "builtin", "--backend=emu", "--only=topk_f32", "--cases=5",
                          unproven[_i].operand, "--out", out);
  assert_exit(r, unproven[_i].code);
  ck_assert_int_eq(number_at(read_report(out), "exit"), unproven[_i].code);
  assert_contains(file_in(out, "report.html"), unproven[_i].verdict);
  assert_contains(file_in(out, "report.html"), unproven[_i].words);
  assert_contains(file_in(out, "junit.xml"), "errors=\"1\"");
  assert_contains(r.out, "::error title=");
  assert_lacks(content_of(scratch_path("summary")), "Passed");
}
END_TEST

START_TEST(a_replay_that_cannot_start_leaves_no_earlier_pass_standing) {
  const char *out = scratch_path("out"), *file = "tests/cli/format-1.case";
  ran r = warpcheck("replay", file, "builtin", "--backend=emu", "--out", out);
  assert_exit(r, 0);
  assert_contains(file_in(out, "report.html"), "<h1>Passed");
  r = warpcheck("replay", file, "absent.cu", "--backend=emu", "--out", out);
  assert_exit(r, 2);
  assert_contains(file_in(out, "report.html"), "<h1>Could not check");
}
END_TEST

static const char *const bad_questions[] = {"subject=absent.cu", "column=absent", "--backend=gpu"};

START_TEST(an_eval_that_cannot_start_leaves_no_earlier_pass_standing) {
  const char *out = scratch_path("out"), *file = scratch_file("numbers", "1\n2\n");
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  ran r = warpcheck("eval", "scan_inclusive_u32", file, "--out", out);
  assert_exit(r, 0);
  r = warpcheck("eval", "scan_inclusive_u32", file, bad_questions[_i], "--out", out);
  ck_assert_int_ge(r.code, WC_EXIT_USAGE);
  ck_assert_int_eq(number_at(read_report(out), "exit"), r.code);
  assert_contains(file_in(out, "junit.xml"), "errors=\"1\"");
}
END_TEST

START_TEST(the_picture_counts_each_case_by_size_and_pattern) {
  const char *out = scratch_path("out");
  const ran r = warpcheck("run", "--backend=emu", "--only=scan_inclusive_u32", "--cases=12", "n=5",
                          "pattern=runs", "--out", out);
  assert_exit(r, 0);
  json_t *result = result_of(read_report(out), "scan_inclusive_u32");
  ck_assert_str_eq(text_at(result, "tried.sizes"), "0 0 0 12");
  ck_assert_str_eq(text_at(result, "tried.patterns.runs"), "0 0 0 12");
  ck_assert_uint_eq(json_object_size(json_object_get(json_object_get(result, "tried"), "patterns")),
                    1);
  const char *html = file_in(out, "report.html");
  assert_contains(html, "<th>runs</th><td></td><td></td><td></td><td class=\"h2\" title=\"12\">");
  assert_contains(html, "Any n but 5.");
}
END_TEST

START_TEST(a_gpu_report_names_its_architecture_as_the_only_one) {
  json_t *report = json_pack("{ss ss s[{ss ss si}]}", "backend", "gpu", "device", "Card (sm_90)",
                             "results", "entry", "filter", "status", "pass", "skipped", 3);
  wc_set_not_checked(report);
  const char *html = form_of(wc_add_html, report);
  assert_contains(html, "Any GPU but this: Card (sm_90)");
  assert_contains(html, "that the subject declined");
  json_decref(report);
}
END_TEST

START_TEST(a_summary_that_is_nearly_full_gets_only_the_verdict) {
  enter_github();
  ck_assert_int_eq(truncate(scratch_path("summary"), (1 << 20) - 300), 0);
  const char *const arguments[] = {"merge", "tests/compatibility", NULL};
  ran r = run_warpcheck(arguments);
  ck_assert_str_eq(r.err, "");
  for (int i = 0; i < 2; i++)
    r = run_warpcheck(arguments);
  assert_exit(r, 1);
  assert_contains(r.err, "cannot add to the step summary");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("forms", &tests);
  tcase_add_test(tests, a_failure_is_told_in_every_form);
  tcase_add_test(tests, a_race_is_shown_at_both_of_its_lines);
  tcase_add_test(tests, a_hostile_file_name_stays_text_and_still_replays);
  tcase_add_test(tests, an_error_about_a_hostile_name_is_no_command);
  tcase_add_test(tests, any_word_survives_a_shell);
  tcase_add_test(tests, bench_is_plotted_against_size_and_selectivity_under_its_ceiling);
  tcase_add_loop_test(tests, a_single_point_gets_bars, 0, 2);
  tcase_add_test(tests, no_string_of_a_report_becomes_markup_or_a_command);
  tcase_add_loop_test(tests, what_is_not_proven_is_green_in_no_form, 0, WC_COUNT(unproven));
  tcase_add_test(tests, a_replay_that_cannot_start_leaves_no_earlier_pass_standing);
  tcase_add_loop_test(tests, an_eval_that_cannot_start_leaves_no_earlier_pass_standing, 0,
                      WC_COUNT(bad_questions));
  tcase_add_test(tests, the_picture_counts_each_case_by_size_and_pattern);
  tcase_add_test(tests, a_gpu_report_names_its_architecture_as_the_only_one);
  tcase_add_test(tests, a_summary_that_is_nearly_full_gets_only_the_verdict);
  return suite;
}
