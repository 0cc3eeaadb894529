#include "worker/pool.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"
#include "subject/user_pairs.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 40, PATIENT_SECONDS = 120, MODEL_SECONDS = 20, LEAST_MODEL_SECONDS = 3 };

uint32_t wc_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

wc_worker wc_worker_new(const wc_plan *plan, int32_t device, uint32_t slots, bool quiet) {
  const uint32_t threads = plan->backend == WC_BACKEND_GPU ? wc_core_count() : 1;
  const wc_worker worker = {.plan = plan,
                            .options = {device, slots, threads, quiet},
                            .timeout = plan->timeout,
                            .channels = wc_zalloc(slots, sizeof(wc_channel))};
  for (uint32_t i = 0; i < slots; i++)
    worker.channels[i].shared_state = wc_share(1, sizeof(wc_shared_state));
  return worker;
}

static int stop(wc_worker *worker) {
  const int status = wc_reap(worker->pid);
  worker->pid = 0;
  for (uint32_t i = 0; i < worker->options.slots; i++)
    close(worker->channels[i].socket);
  return status;
}

void wc_worker_stop(wc_worker *worker) {
  if (worker->pid)
    stop(worker);
}

void wc_worker_refresh(wc_worker *worker) {
  wc_shared_state *shared_state = worker->channels[0].shared_state;
  shared_state->renew = shared_state->renewable;
  if (!shared_state->renew)
    wc_worker_stop(worker);
}

void wc_worker_move(wc_worker *worker, int32_t device) {
  if (worker->options.device != device)
    wc_worker_stop(worker);
  worker->options.device = device;
}

void wc_worker_free(wc_worker *worker) {
  wc_worker_stop(worker);
  for (uint32_t i = 0; i < worker->options.slots; i++)
    munmap(worker->channels[i].shared_state, sizeof(wc_shared_state));
  free(worker->channels);
}

static void start(wc_worker *worker) {
  const uint32_t slots = worker->options.slots;
  wc_port ports[WC_MAX_JOBS];
  signal(SIGPIPE, SIG_IGN);
  for (uint32_t i = 0; i < slots; i++) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      wc_die("cannot connect to a worker: %s", strerror(errno));
    worker->channels[i].socket = ends[0];
    ports[i] = (wc_port){ends[1], worker->channels[i].shared_state, false};
    ports[i].shared_state->reported = ports[i].shared_state->renewable =
        ports[i].shared_state->renew = false;
    wc_shared_state_enter(ports[i].shared_state, WC_PHASE_STARTING);
  }
  worker->pid = wc_fork();
  if (worker->pid == 0)
    wc_serve(worker->plan, &worker->options, ports);
  for (uint32_t i = 0; i < slots; i++)
    close(ports[i].socket);
}

void wc_worker_send(wc_worker *worker, uint32_t slot, const wc_job *job, const wc_case *overrides) {
  wc_channel *channel = &worker->channels[slot];
  wc_shared_state *shared_state = channel->shared_state;
  shared_state->done = 0;
  shared_state->device = worker->options.device;
  shared_state->tally = (wc_tally){0};
  shared_state->record.size = shared_state->record.draw_count = shared_state->record.array_count =
      0;
  channel->busy = true;
  channel->job = *job;
  if (!worker->pid)
    start(worker);
  wc_shared_state_enter(shared_state, WC_PHASE_STARTING);
  if (wc_write_all(channel->socket, job, sizeof *job)) /* if not, waiting finds the worker gone */
    wc_case_send(channel->socket, overrides);
}

/* The default leaves room for a kernel that does all its work in one thread. The emulator finds
 * nearly every hang by itself, so there it also leaves room for a slow and busy machine. */
static double time_limit(const wc_worker *worker, const wc_channel *channel, wc_phase phase) {
  const wc_record *record = &channel->shared_state->record;
  const double size = fmax((double)record->size, (double)record->elements);
  const double usual =
      worker->plan->backend == WC_BACKEND_GPU ? 10 + fmin(size * 5e-7, 110) : 10 + size * 2e-3;
  const double limit = worker->timeout > 0 ? worker->timeout : usual;
  if (phase == WC_PHASE_IDLE || phase == WC_PHASE_PRINTING)
    return INFINITY;
  const wc_plan *plan = worker->plan;
  if (phase == WC_PHASE_PAIR && wc_pair_file_of(plan->entries.items[channel->job.entry].pair))
    return plan->timeout > 0 ? fmax(plan->timeout, LEAST_MODEL_SECONDS)
                             : MODEL_SECONDS + size * 2e-6;
  return phase == WC_PHASE_SUBJECT ? limit : fmax(limit, PATIENT_SECONDS);
}

/* Such a case is not saved, so the message has what it takes to find the mistake. */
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

static void blame(wc_shared_state *shared_state, const wc_pair *pair, wc_fault_kind kind,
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

/* No fault of a kernel's sends these. A scheduler that ends a job signals each of its processes. */
static bool came_from_outside(int status) {
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

/* `overdue` is the limit that a slot passed, or 0 if the worker died. */
static wc_event lose(wc_worker *worker, uint32_t slot, double overdue) {
  const int status = stop(worker);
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
      blame(shared_state, worker->plan->entries.items[worker->channels[i].job.entry].pair,
            overdue > 0 ? WC_FAULT_HANG : WC_FAULT_CRASH, what);
  }
  return (wc_event){worker, slot, true};
}

bool wc_workers_are_late(const wc_worker *workers, size_t count) {
  const double now = wc_now();
  for (const wc_worker *worker = workers; worker < workers + count; worker++)
    for (const wc_channel *channel = worker->channels;
         channel < worker->channels + worker->options.slots; channel++)
      if (channel->busy && now - channel->shared_state->since >
                               time_limit(worker, channel, channel->shared_state->phase) / 2)
        return true;
  return false;
}

static double seconds_without_progress(const wc_worker *workers, size_t count) {
  double latest = 0;
  for (const wc_worker *worker = workers; worker < workers + count; worker++)
    for (uint32_t i = 0; i < worker->options.slots; i++)
      latest = fmax(latest, worker->channels[i].shared_state->since);
  return wc_now() - latest;
}

wc_event wc_workers_wait(wc_worker *workers, size_t count) {
  struct pollfd sockets[2 * WC_MAX_JOBS];
  wc_event events[2 * WC_MAX_JOBS];
  nfds_t busy = 0;
  const double quiet = seconds_without_progress(workers, count);
  for (wc_worker *worker = workers; worker < workers + count; worker++)
    for (uint32_t i = 0; i < worker->options.slots; i++) {
      const wc_channel *channel = &worker->channels[i];
      if (!channel->busy)
        continue;
      const double limit = time_limit(worker, channel, channel->shared_state->phase);
      if (quiet > limit && !channel->shared_state->reported)
        return lose(worker, i, limit);
      sockets[busy] = (struct pollfd){channel->socket, POLLIN, 0};
      events[busy++] = (wc_event){worker, i, false};
    }
  if (poll(sockets, busy, TICK_MS) > 0)
    for (nfds_t i = 0; i < busy; i++) {
      char byte;
      if (sockets[i].revents)
        return wc_read_all(sockets[i].fd, &byte, 1) ? events[i]
                                                    : lose(events[i].worker, events[i].slot, 0);
    }
  return (wc_event){0};
}

void wc_workers_finish(wc_worker *workers, size_t count) {
  for (wc_worker *worker = workers; worker < workers + count; worker++)
    while (worker->channels->busy) {
      const wc_event event = wc_workers_wait(workers, count);
      if (event.worker)
        event.worker->channels->busy = false;
      else if (wc_interrupted()) {
        wc_worker_stop(worker);
        worker->channels->shared_state->outcome =
            (wc_outcome){.verdict = WC_ABANDONED, .message = "interrupted"};
        worker->channels->busy = false;
      }
    }
}

const wc_shared_state *wc_worker_run(wc_worker *worker, size_t entry, wc_mode mode, uint64_t index,
                                     const wc_case *overrides) {
  wc_worker_send(worker, 0, &(wc_job){entry, mode, index, 1, 1}, overrides);
  wc_workers_finish(worker, 1);
  return worker->channels->shared_state;
}
