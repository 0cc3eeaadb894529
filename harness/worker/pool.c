#include "worker/pool.h"

#include "base/files.h"
#include "base/memory.h"
#include "worker/blame.h"
#include "worker/exec.h"
#include "worker/timeout.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { TICK_MS = 40 };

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

wc_worker wc_worker_new_exec(const wc_plan *plan, int32_t device, const wc_strings *launcher,
                             double tool_seconds) {
  wc_worker worker = {.plan = plan,
                      .options = {device, 1, 1, true},
                      .timeout = plan->timeout,
                      .channels = wc_zalloc(1, sizeof(wc_channel)),
                      .exec = {.launcher = launcher, .tool_seconds = tool_seconds}};
  worker.exec.startup_file = wc_startup_file_new(&worker.channels->shared_state);
  worker.exec.log_file = memfd_create("warpcheck-log", MFD_CLOEXEC);
  if (worker.exec.log_file < 0)
    wc_die("cannot make a file for a worker's output: %s", strerror(errno));
  return worker;
}

/* ---- Stopping ---- */

static void disconnect(wc_worker *worker) {
  worker->pid = 0;
  for (uint32_t i = 0; i < worker->options.slots; i++)
    close(worker->channels[i].socket);
}

/* Returns the wait status. */
static int stop(wc_worker *worker) {
  const int status = wc_reap(worker->pid);
  disconnect(worker);
  return status;
}

void wc_worker_stop(wc_worker *worker) {
  if (worker->pid)
    stop(worker);
}

void wc_workers_terminate(wc_worker *workers, size_t count) {
  for (const wc_worker *worker = workers; worker < workers + count; worker++)
    if (worker->pid)
      kill(worker->pid, SIGTERM);
  for (wc_worker *worker = workers; worker < workers + count; worker++) {
    char byte;
    if (worker->pid)
      wc_read_all(worker->channels->socket, &byte, 1);
    wc_worker_stop(worker);
  }
}

static bool is_under_tool(const wc_worker *worker) { return worker->exec.tool_seconds > 0; }

static double tool_deadline(const wc_worker *worker) {
  return worker->exec.started + worker->exec.tool_seconds;
}

/* The worker exits at the end of its jobs, and only then does the tool print its summary. */
static void await_tool(wc_worker *worker) {
  shutdown(worker->channels->socket, SHUT_WR);
  worker->exec.result = wc_await_program(worker->pid, tool_deadline(worker));
  disconnect(worker);
}

wc_process_result wc_worker_close(wc_worker *worker, wc_text *output) {
  if (worker->pid)
    await_tool(worker);
  char block[16384];
  ssize_t got = 0;
  for (off_t at = 0; (got = pread(worker->exec.log_file, block, sizeof block, at)) > 0; at += got)
    wc_text_add(output, block, (size_t)got);
  return worker->exec.result;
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
  if (worker->exec.launcher) {
    close(worker->exec.startup_file);
    close(worker->exec.log_file);
  }
}

/* ---- Starting ---- */

/* Connects each slot and forks. Returns true in the child, which then has its `ends`. */
static bool fork_worker(wc_worker *worker, wc_channel_end *ends) {
  const uint32_t slots = worker->options.slots;
  for (uint32_t i = 0; i < slots; i++) {
    wc_shared_state *shared_state = worker->channels[i].shared_state;
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
      wc_die("cannot connect to a worker: %s", strerror(errno));
    worker->channels[i].socket = sockets[0];
    ends[i] = (wc_channel_end){sockets[1], shared_state};
    shared_state->reported = shared_state->renewable = shared_state->renew = false;
    shared_state->restart = false;
    wc_shared_state_enter(shared_state, WC_PHASE_STARTING);
  }
  worker->pid = wc_fork();
  for (uint32_t i = 0; worker->pid && i < slots; i++)
    close(ends[i].socket);
  return worker->pid == 0;
}

static void start_serving(wc_worker *worker) {
  wc_exec_state *exec = &worker->exec;
  wc_channel_end ends[WC_MAX_JOBS] = {{0}};
  signal(SIGPIPE, SIG_IGN);
  if (fork_worker(worker, ends)) {
    if (exec->launcher)
      wc_exec_worker(worker->plan, &worker->options, exec->launcher, exec->startup_file,
                     ends->socket, exec->log_file);
    wc_serve(worker->plan, &worker->options, ends);
  }
  if (is_under_tool(worker)) {
    exec->started = wc_now();
    exec->result.end = WC_PROCESS_INTERRUPTED; /* unless it gets to end by itself */
    /* A tool that hangs before it starts the worker must not block the sending of a large case. */
    const struct timeval limit = {.tv_sec = (time_t)ceil(exec->tool_seconds)};
    setsockopt(worker->channels->socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  }
}

void wc_worker_call(wc_worker *worker, void (*function)(void *context, wc_shared_state *),
                    void *context) {
  wc_channel_end end = {0};
  worker->channels->busy = true;
  if (!fork_worker(worker, &end))
    return;
  function(context, end.shared_state);
  wc_write_all(end.socket, "", 1);
  _exit(WC_EXIT_PASS);
}

/* If the job cannot be written, waiting finds the worker gone. */
static void send_job(wc_channel *channel) {
  wc_shared_state_enter(channel->shared_state, WC_PHASE_STARTING);
  if (wc_write_all(channel->socket, &channel->job, sizeof channel->job))
    wc_case_send(channel->socket, channel->overrides);
}

void wc_worker_send(wc_worker *worker, uint32_t slot, const wc_job *job, const wc_case *overrides) {
  wc_channel *channel = &worker->channels[slot];
  wc_shared_state *shared_state = channel->shared_state;
  shared_state->done = 0;
  shared_state->outcome.verdict = WC_PASSED;
  shared_state->device = worker->options.device;
  shared_state->tally = (wc_tally){0};
  shared_state->record.size = shared_state->record.draw_count = shared_state->record.array_count =
      0;
  shared_state->stop = shared_state->replacing = channel->finished = false;
  channel->busy = true;
  channel->job = *job;
  channel->overrides = overrides;
  if (!worker->pid)
    start_serving(worker);
  send_job(channel);
}

/* ---- Waiting ---- */

/* Starts a stopped worker again. Each slot goes on with the first case that it has not finished. */
static wc_event resume(wc_worker *worker) {
  wc_channel *const end = worker->channels + worker->options.slots;
  for (wc_channel *channel = worker->channels; channel < end; channel++)
    channel->finished |= channel->busy && channel->shared_state->phase == WC_PHASE_IDLE;
  start_serving(worker);
  for (wc_channel *channel = worker->channels; channel < end; channel++)
    if (channel->busy && !channel->finished)
      send_job(channel);
  return (wc_event){0};
}

static bool has_reported(const wc_worker *worker) {
  bool reported = false;
  for (uint32_t i = 0; i < worker->options.slots; i++)
    reported |= worker->channels[i].shared_state->reported;
  return reported;
}

/* `overdue` is the limit that the slot passed, or 0 if its socket has closed. */
static wc_event lose(wc_worker *worker, uint32_t slot, double overdue) {
  if (is_under_tool(worker)) {
    await_tool(worker);
    return (wc_event){worker, slot, true};
  }
  const int status = stop(worker);
  for (uint32_t i = 0; i < worker->options.slots; i++)
    if (worker->channels[i].shared_state->restart && !has_reported(worker))
      return resume(worker);
  return (wc_event){worker, wc_blame(worker, slot, status, overdue), true};
}

/* The case may have ended by itself just before its worker was stopped. */
static wc_event pass_over(wc_worker *worker, uint32_t slot) {
  const wc_channel *channel = &worker->channels[slot];
  const int status = stop(worker);
  if (has_reported(worker))
    return (wc_event){worker, wc_blame(worker, slot, status, 0), true};
  if (channel->clock.since == channel->shared_state->since || !channel->overrides)
    wc_skip_slow_case(channel);
  return channel->overrides ? resume(worker) : (wc_event){worker, slot, true};
}

bool wc_workers_are_late(const wc_worker *workers, size_t count) {
  for (const wc_worker *worker = workers; worker < workers + count; worker++)
    for (const wc_channel *channel = worker->channels;
         channel < worker->channels + worker->options.slots; channel++)
      if (channel->busy && wc_is_late(worker, channel))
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
      wc_channel *channel = &worker->channels[i];
      if (!channel->busy)
        continue;
      if (channel->finished)
        return (wc_event){worker, i, false};
      if (is_under_tool(worker) && wc_now() > tool_deadline(worker))
        return lose(worker, i, 0);
      const wc_timeliness timeliness = is_under_tool(worker) || channel->shared_state->reported
                                           ? WC_IN_TIME
                                           : wc_check_time(worker, channel);
      if (timeliness == WC_TOO_SLOW)
        return pass_over(worker, i);
      /* The shrinker tries cases under a shorter limit, but the user's is the one to state. */
      if (timeliness == WC_OVERDUE && quiet > wc_time_limit(worker, channel, worker->timeout))
        return lose(worker, i,
                    fmax(wc_time_limit(worker, channel, worker->timeout),
                         wc_time_limit(worker, channel, worker->plan->timeout)));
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
