#include "tools/exec/results.h"

#include "base/process.h"
#include "report/escape.h"
#include "report/tree.h"
#include "tools/exec/findings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static json_t *add_result(json_t *results, const wc_program *program, const char *entry,
                          const char *status) {
  json_t *result =
      json_pack("{so so ss si si si s[] ss}", "subject", wc_json_text(program->name), "entry",
                wc_json_text(entry), "status", status, "cases", 0, "skipped", 0, "largest_n", 0,
                "traits", "frontend", wc_frontend_name(program->choice.frontend));
  json_array_append_new(results, result);
  return result;
}

static void add_unproven(json_t *results, const wc_program *program, const char *reason) {
  json_object_set_new(add_result(results, program, "main", "not-run"), "reason",
                      wc_json_text(reason));
}

json_t *wc_unstarted_results(const wc_program *program, const char *reason) {
  json_t *results = json_array();
  add_unproven(results, program, reason);
  return results;
}

/* The same command, with one schedule. */
static json_t *replay_of(const wc_strings *words, const char *seed) {
  wc_text command = {0};
  wc_add_word(&command, program_invocation_name);
  wc_text_printf(&command, " exec --seed %s", seed);
  bool is_ours = true;
  for (size_t i = 0; i < words->count; i++) {
    const char *word = words->items[i];
    is_ours &= strcmp(word, "--") != 0;
    if (!is_ours || (strstr(word, "--seed=") != word && strstr(word, "--schedules=") != word))
      wc_add_word(&command, word);
  }
  json_t *replay = json_string(command.data);
  wc_text_free(&command);
  return replay;
}

/* A finding's entry is named by its first line, so that a CI server can tell two apart. */
static void add_failure(json_t *results, const wc_session *session, const wc_program *program,
                        json_t *failure) {
  const json_t *source = json_array_get(json_object_get(failure, "sources"), 0);
  char *entry =
      source ? wc_format("%s:%zu", wc_text_at(source, "file"), (size_t)wc_count_at(source, "line"))
             : wc_format("main");
  const wc_number_text count = wc_count_text_at(failure, "count");
  json_object_set_new(failure, "case",
                      json_sprintf("seen %s time%s, first with seed %s", count.text,
                                   wc_count_at(failure, "count") == 1 ? "" : "s",
                                   wc_text_at(failure, "seed")));
  json_object_set_new(failure, "replay",
                      replay_of(&session->config->arguments, wc_text_at(failure, "seed")));
  json_object_set(add_result(results, program, entry, "fail"), "failure", failure);
  free(entry);
}

/* NULL if the program ended well, or for a cause that is not its own. */
static json_t *failure_of_ending(const wc_runs *runs, double timeout) {
  const int status = runs->ending.status;
  wc_error text;
  wc_fault_kind kind = WC_FAULT_WRONG_RESULT;
  if (!runs->ending.ended && runs->timed_out && !runs->was_advancing) {
    kind = WC_FAULT_HANG;
    wc_error_set(&text,
                 "the program did not end in %g s, and no thread of a kernel ended in the second "
                 "half of that",
                 timeout);
  } else if (WIFSIGNALED(status)) {
    kind = WC_FAULT_CRASH;
    wc_error_set(&text, "the program was ended by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status))
    wc_error_set(&text, "the program exited with code %d", WEXITSTATUS(status));
  else
    return NULL;
  return wc_new_failure(kind, text.text, runs->log->seed);
}

static void warn_of_limits(const wc_runs *runs, uint64_t unlisted) {
  const emu_program_log *log = runs->log;
  const wc_number_text bytes = wc_count_format(log->refused_bytes),
                       more = wc_count_format(unlisted);
  if (log->refused_bytes)
    wc_warn("an allocation of %s bytes got cudaErrorMemoryAllocation: an emulated device has 4 GiB "
            "of memory",
            bytes.text);
  if (unlisted)
    wc_warn("no more findings are listed, though others were made %s times", more.text);
  if (log->filled_queues)
    wc_warn("the queues filled up, so work before that point was not checked for races with work "
            "after it");
  if (log->unfinished && runs->ending.ended && !runs->ending.status)
    wc_warn("a process ended without its exit handlers, so the work that it had not waited for "
            "never ran");
  if (runs->ending.left_processes)
    wc_warn("the program left processes running, which were killed");
}

/* Why runs that found nothing prove nothing, or NULL. */
static const char *doubt_about(const wc_runs *runs, uint64_t unlisted) {
  if (wc_interrupted())
    return "it was interrupted";
  if (!runs->ending.ended)
    return runs->timed_out
               ? "it was too slow: its kernels were still making progress when --timeout ended"
               : "it was stopped from outside";
  if (unlisted)
    return "it made more findings than could be kept and matched with the suppressions";
  return runs->log->work.launches ? NULL : "it launched no kernel";
}

json_t *wc_program_results(const wc_session *session, const wc_program *program,
                           const wc_runs *runs) {
  const wc_program_findings found = wc_read_findings(runs->log, &session->suppressions);
  /* After a refusal, the program's failure is the emulator's doing. */
  const bool is_own_ending = !json_array_size(found.lacks) && !wc_interrupted();
  json_t *results = json_array(),
         *ending = is_own_ending ? failure_of_ending(runs, session->config->timeout) : NULL;
  if (ending)
    json_array_append_new(found.failures, ending);
  WC_EACH (failure, found.failures)
    add_failure(results, session, program, failure);
  WC_EACH (lack, found.lacks)
    add_unproven(results, program, wc_text_of(lack));
  const char *doubt = doubt_about(runs, found.unlisted);
  if (doubt && (!json_array_size(results) || (!runs->ending.ended && !ending)))
    add_unproven(results, program, doubt);
  if (!json_array_size(results))
    add_result(results, program, "main", "pass");
  json_t *first = json_array_get(results, 0);
  json_object_set_new(first, "cases", wc_json_count(runs->count));
  if (json_array_size(found.waived))
    json_object_set(first, "strict_only", found.waived);
  if (runs->log->approximate)
    json_object_set_new(first, "approximate_order", json_true());
  warn_of_limits(runs, found.unlisted);
  json_decref(found.failures);
  json_decref(found.lacks);
  json_decref(found.waived);
  return results;
}
