#include "worker/blame.h"

#include "model/finish.h"
#include "subject/user_pairs.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

/* A case that breaks its pair is not saved to a file, so the message lists its draws. */
static void add_draws(wc_outcome *outcome, const wc_record *record) {
  const char *before = "; the case has";
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++)
    if (draw->role == WC_ROLE_OWN || draw->role == WC_ROLE_PATTERN) {
      const wc_setting setting = wc_draw_setting(draw);
      const size_t used = strlen(outcome->message);
      snprintf(outcome->message + used, sizeof outcome->message - used, "%s %s=%s", before,
               setting.name, setting.text);
      before = "";
    }
}

static void blame_by_phase(wc_shared_state *shared_state, const wc_pair *pair, wc_fault_kind kind,
                           const char *what) {
  wc_outcome *outcome = &shared_state->outcome;
  *outcome = (wc_outcome){.verdict = WC_FAILED, .kind = kind, .fatal = true};
  const char *who = "the call";
  if (shared_state->phase == WC_PHASE_PAIR || shared_state->phase == WC_PHASE_PRINTING) {
    outcome->verdict = WC_PAIR_ERROR;
    who = wc_pair_file_of(pair) ? "the pair or its model, not the subject,"
                                : "the model or the harness, not the subject,";
  } else if (shared_state->phase != WC_PHASE_SUBJECT) {
    outcome->verdict = WC_UNABLE;
    who = "a worker, while starting,";
  }
  snprintf(outcome->message, sizeof outcome->message, "%s %s", who, what);
  if (outcome->verdict == WC_PAIR_ERROR && wc_model_of(pair))
    snprintf(outcome->message, sizeof outcome->message, "%.200s: the model, not the kernel, %s%s",
             wc_model_of(pair)->place, what,
             kind == WC_FAULT_HANG ? "; if it is only slow, limit its sizes, as in n=1..4096" : "");
  if (outcome->verdict == WC_PAIR_ERROR)
    add_draws(outcome, &shared_state->record);
}

static void describe_death(int status, char *text, size_t room) {
  if (WIFEXITED(status))
    snprintf(text, room, "ended the process with exit(%d)", WEXITSTATUS(status));
  else if (WTERMSIG(status) == SIGABRT)
    snprintf(text, room, "aborted, as a failed assert or an uncaught exception does");
  else
    snprintf(text, room, "crashed: %s", strsignal(WTERMSIG(status)));
}

/* A kernel's fault never raises these signals. They come from a user, from the system when memory
 * runs out, or from a cluster's scheduler, which signals each process of a job that it ends. */
static bool came_from_outside(int status) {
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

uint32_t wc_blame(wc_worker *worker, uint32_t slot, int status, double overdue) {
  const bool killed = overdue == 0 && came_from_outside(status);
  char what[128];
  if (overdue > 0)
    snprintf(what, sizeof what, "did not end within %.3g s (--timeout sets the limit)", overdue);
  else
    describe_death(status, what, sizeof what);
  const wc_shared_state *reporter = NULL;
  for (uint32_t i = 0; i < worker->options.slots; i++)
    if (worker->channels[i].shared_state->reported)
      reporter = worker->channels[slot = i].shared_state;
  for (uint32_t i = 0; i < worker->options.slots; i++) {
    wc_shared_state *shared_state = worker->channels[i].shared_state;
    if (shared_state->reported)
      continue;
    if (reporter && !worker->channels[slot].busy) /* it could not start */
      shared_state->outcome = reporter->outcome;
    else if (reporter || (overdue > 0 && i != slot) || shared_state->phase == WC_PHASE_IDLE)
      shared_state->outcome.verdict = WC_ABANDONED;
    else if (killed)
      shared_state->outcome = (wc_outcome){
          .verdict = WC_UNABLE, .message = "a worker was killed from outside, perhaps for memory"};
    else
      blame_by_phase(shared_state, worker->plan->entries.items[worker->channels[i].job.entry].pair,
                     overdue > 0 ? WC_FAULT_HANG : WC_FAULT_CRASH, what);
  }
  return slot;
}
