#include "cli/commands.h"

#include "base/memory.h"
#include "base/process.h"
#include "cli/sweep.h"
#include "report/timings.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const wc_options *options;
  wc_machine machine;
  wc_worker worker;
  wc_result *results;
  wc_exit code;
} bench;

static bool are_variants(const wc_entry *a, const wc_entry *b) {
  return a->pair == b->pair && a->suffix == b->suffix;
}

/* The pair's scenario, with the user's settings in place of its own. */
static bool plan_sweep(const bench *b, const wc_pair *pair, wc_sweep *sweep, wc_case *users,
                       wc_error *error) {
  wc_strings words = {0};
  bool ok = wc_split_words(pair->bench ? pair->bench : "", &words, error);
  const size_t own = words.count;
  wc_strings_add_all(&words, &b->options->assignments);
  for (size_t i = 0; ok && i < words.count; i++) {
    ok = wc_sweep_add(sweep, words.items[i], error);
    words.items[i][strcspn(words.items[i], "=")] = '\0';
    if (i >= own)
      wc_case_set(users, words.items[i], "");
  }
  wc_strings_free(&words);
  return ok;
}

static wc_case with_defaults(const wc_case *point) {
  static const wc_setting defaults[] = {{"stream", "own"}, {"poison", "0xa5"}};
  wc_case c = wc_case_copy(point);
  for (size_t i = 0; i < WC_COUNT(defaults); i++)
    if (!wc_case_setting(&c, defaults[i].name))
      wc_case_set(&c, defaults[i].name, defaults[i].text);
  return c;
}

/* Checks the entry at this point, then times it. False if it has no figure. */
static bool measure(bench *b, size_t entry, const wc_case *told, const wc_case *users,
                    wc_timing *timing) {
  wc_result *result = &b->results[entry];
  const wc_board *board = wc_worker_run(&b->worker, entry, WC_MODE_MODEL, 0, told);
  const wc_timing checked = board->outcome.timing;
  if (board->outcome.verdict == WC_PASSED) {
    wc_tally_add(&result->tally, &board->tally);
    if (wc_check_settings(users, &board->record)) {
      wc_result_give_up(result,
                        &(wc_outcome){.verdict = WC_REJECTED, .message = "unknown setting"});
      b->code = wc_exit_worst(b->code, WC_EXIT_USAGE);
      return false;
    }
    board = wc_worker_run(&b->worker, entry, WC_MODE_TIME, 0, told);
  }
  if (board->outcome.verdict != WC_PASSED) {
    wc_worker_stop(&b->worker);
    b->code = wc_exit_worst(b->code,
                            wc_announce_case(b->options, &b->machine, entry, board, told, result));
    return false;
  }
  *timing = board->outcome.timing;
  timing->model_seconds = checked.model_seconds;
  timing->traffic = checked.traffic;
  return true;
}

static void bench_variants(bench *b, size_t first) {
  const wc_entries *entries = &b->options->plan.entries;
  wc_sweep sweep = {0};
  wc_case users = {0};
  wc_error error;
  wc_timing_row *rows = wc_zalloc(entries->count, sizeof *rows);
  const bool ok = plan_sweep(b, entries->items[first].pair, &sweep, &users, &error);
  if (!ok) {
    wc_warn("%s", error.text);
    b->code = wc_exit_worst(b->code, WC_EXIT_USAGE);
  }
  for (size_t p = 0; ok && p < wc_sweep_size(&sweep) && !wc_interrupted(); p++) {
    wc_case point = wc_sweep_point(&sweep, p), told = with_defaults(&point);
    size_t count = 0;
    for (size_t i = first; i < entries->count; i++) {
      rows[count].entry = &entries->items[i];
      count += are_variants(&entries->items[first], &entries->items[i]) && !b->results[i].reason &&
               !b->results[i].failure && measure(b, i, &told, &users, &rows[count].timing);
    }
    const wc_timings timings = {b->machine.name, &point, rows, count};
    (b->options->json ? wc_print_timings_json : wc_print_timings)(stdout, &timings);
    wc_case_free(&point);
    wc_case_free(&told);
  }
  free(rows);
  wc_case_free(&users);
  wc_sweep_free(&sweep);
}

wc_exit wc_bench_command(wc_options *options) {
  wc_plan *plan = &options->plan;
  bench b = {.options = options};
  if ((b.code = wc_prepare_out(options)) || (b.code = wc_choose_backend(options, &b.machine)))
    return b.code;
  if (plan->backend != WC_BACKEND_GPU) {
    wc_warn("bench needs a GPU, since the emulator's times say nothing about one%s%s",
            b.machine.remark[0] ? ": " : "", b.machine.remark);
    return WC_EXIT_NOT_PROVEN;
  }
  b.code = wc_load_entries(options, options->operands.items, options->operands.count);
  if (b.code)
    return b.code;
  wc_print_machine(options->json ? stderr : stdout, options, &b.machine);
  const double start = wc_now();
  plan->plain_memory = true;
  b.worker = wc_worker_new(plan, plan->devices[0], 1, false);
  b.results = wc_zalloc(plan->entries.count, sizeof *b.results);
  const wc_entry *entries = plan->entries.items;
  for (size_t i = 0; i < plan->entries.count; i++)
    if (entries[i].obstacle) {
      b.results[i].reason = wc_strdup(entries[i].obstacle);
      b.code = wc_exit_worst(b.code, wc_announce(stderr, options, &b.machine, i, &b.results[i]));
    }
  for (size_t i = 0; i < plan->entries.count; i++) {
    size_t first = 0;
    while (!are_variants(&entries[first], &entries[i]))
      first++;
    if (first == i && entries[i].pair)
      bench_variants(&b, i);
  }
  wc_worker_free(&b.worker);
  return wc_exit_worst(b.code, wc_conclude(options, &b.machine, b.results, wc_now() - start));
}
