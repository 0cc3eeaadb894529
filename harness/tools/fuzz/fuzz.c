#include "tools/fuzz/fuzz.h"

#include "base/files.h"
#include "base/scalar.h"
#include "emu/guidance.h"
#include "session/steps.h"
#include "subject/paths.h"
#include "tools/fuzz/supervisor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { USUAL_SECONDS = 60 };

static bool choose_emulator(wc_session *session) {
  if (session->backend == WC_USE_GPU)
    return wc_warn("fuzz runs on the emulator alone; a case that it saves replays on a GPU"), false;
  session->backend = WC_USE_EMU;
  return true;
}

/* Makes subjects report their branches and comparisons, as emu/guidance.h describes. The compiler
 * stays the emulator's usual one, so that a finding replays on the ordinary build. */
static void instrument(wc_emu_variant *variant) {
  static const char *const hooks[] = {WC_GUIDANCE_HOOKS};
  wc_strings_add(&variant->compile_flags, "-fsanitize-coverage=trace-pc,trace-cmp");
  for (size_t i = 0; i < WC_COUNT(hooks); i++) {
    char *flag = wc_format("-Wl,--wrap=__sanitizer_cov_trace_%s", hooks[i]);
    wc_strings_add(&variant->link_flags, flag);
    free(flag);
  }
}

static wc_exit load_instrumented(wc_session *session) {
  const wc_exit code = wc_session_choose_backend(session);
  if (code)
    return code;
  wc_session_announce_backend(session);
  instrument(&session->load.build.emu);
  session->load.prefers_source = "it also follows host code";
  return wc_session_load(session, &session->config->paths);
}

wc_exit wc_fuzz_load(wc_session *session) {
  const wc_exit code = choose_emulator(session) ? wc_session_prepare_out(session) : WC_EXIT_USAGE;
  return code ? code : load_instrumented(session);
}

static double workers_cpu_seconds(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void note_rate(const wc_session *session, double seconds) {
  uint64_t runs = 0;
  for (size_t i = 0; i < session->plan.entries.count; i++)
    runs += session->results[i].tally.checked + session->results[i].tally.skipped;
  const wc_number_text count = wc_count_format(runs);
  const wc_number_text rate = wc_count_format((uint64_t)((double)runs / (seconds + 1e-9)));
  wc_session_note(session, "%s executions in %.1f CPU seconds (%s/s)", count.text, seconds,
                  rate.text);
}

wc_exit wc_fuzz_run(wc_session *session, const wc_fuzzer *fuzzer, wc_exit so_far) {
  wc_plan *plan = &session->plan;
  plan->cases = plan->cases ? plan->cases : UINT64_MAX;
  wc_session_start(session);
  if (plan->entries.count) {
    const double before = workers_cpu_seconds();
    const wc_watch watch = wc_session_watch(session);
    wc_session_note(session, "fuzzing, seed %" PRIu64, plan->seed);
    wc_fuzz(plan, fuzzer, session->results, &watch);
    wc_session_send(session, (wc_session_event){.kind = WC_SESSION_SUMMARY});
    note_rate(session, workers_cpu_seconds() - before);
  }
  return wc_session_finish(session, so_far);
}

/* Returns the folder's absolute path, which libFuzzer cannot take for a flag, or NULL. The caller
 * frees it. */
static char *make_corpus(const char *chosen) {
  wc_error error;
  char *path = chosen ? wc_absolute_path(chosen) : wc_temporary_folder("warpcheck-corpus-", &error);
  if (!path || (chosen && !wc_make_folder(chosen, &error)))
    wc_warn("%s%s", chosen ? "--corpus: " : "", error.text);
  else if (access(path, R_OK | W_OK | X_OK) != 0)
    wc_warn("cannot keep a corpus in %s: %s", path, strerror(errno));
  else
    return path;
  free(path);
  return NULL;
}

static wc_exit fuzz_with(wc_session *session, wc_fuzzer *fuzzer, const char *corpus) {
  wc_error error;
  const bool has_libfuzzer = wc_libfuzzer_load(&fuzzer->libfuzzer, &error);
  if (!has_libfuzzer)
    wc_warn("%s", error.text);
  const wc_exit code = wc_session_prepare_out(session);
  if (code)
    return code;
  if (!has_libfuzzer) { /* with no report, an earlier one would stand for this run */
    session->plan.backend = WC_BACKEND_EMU;
    return wc_session_finish(session, WC_EXIT_NOT_PROVEN);
  }
  wc_strings_add(&fuzzer->arguments, "warpcheck");
  wc_strings_add(&fuzzer->arguments, corpus);
  return wc_fuzz_run(session, fuzzer, load_instrumented(session));
}

wc_exit wc_fuzz_subjects(wc_session *session, const char *corpus) {
  if (!choose_emulator(session)) /* bad usage outranks a missing libFuzzer */
    return WC_EXIT_USAGE;
  if (session->plan.seconds == 0 && session->plan.cases == 0)
    session->plan.seconds = USUAL_SECONDS;
  char *folder = make_corpus(corpus);
  if (!folder)
    return WC_EXIT_USAGE;
  wc_fuzzer fuzzer = {.test = wc_fuzz_input};
  const wc_exit code = fuzz_with(session, &fuzzer, folder);
  if (!corpus)
    wc_remove_tree(folder);
  wc_strings_free(&fuzzer.arguments);
  free(folder);
  return code;
}
