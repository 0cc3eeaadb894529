#include "campaign/campaign.h"

#include "base/memory.h"
#include "base/mix.h"
#include "base/process.h"
#include "campaign/queue.h"
#include "shrink/triage.h"
#include "trial/draw/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { FIRST_BATCH = 4, LARGEST_BATCH = 512, GPU_JOBS = 4, LEAST_SHRINK_SECONDS = 3 };
enum { LARGE_SIZE = 1 << 20 };

static const double batch_seconds = 0.05;

typedef struct {
  wc_queue queue;
  uint64_t batch;
  double start;
  uint32_t running;
  bool finished;
  wc_recent_cases recent; /* what the worker ran before the entry's failure */
} entry_state;

typedef struct {
  const wc_plan *plan;
  const wc_watch *watch;
  wc_result *results;
  entry_state *states;
  wc_pace *paces; /* for each entry, in shared memory */
  double deadline;
  uint32_t jobs, running;
  size_t turn;
  /* The first `threaded` have several slots, and take only reentrant entries. */
  size_t worker_count, threaded;
  wc_worker *workers;
  wc_recent_cases *recent;
  double (*sent)[WC_MAX_JOBS]; /* when each slot got its job */
  wc_worker solo; /* reruns and shrinks a failing case with nothing else in its process */
} campaign;

static void start_workers(campaign *c) {
  const wc_plan *plan = c->plan;
  const bool gpu = plan->backend == WC_BACKEND_GPU;
  const uint32_t devices = plan->device_count, cores = wc_core_count();
  const uint64_t usual = gpu ? devices * (plan->tier == WC_TIER_HUGE ? 1 : wc_min(cores, GPU_JOBS))
                             : wc_min(cores, 32);
  c->jobs = (uint32_t)wc_min(WC_MAX_JOBS, wc_max(devices, plan->jobs ? plan->jobs : usual));
  /* Processes take turns on a GPU, so more than one for each seldom pays. Threads overlap. */
  const uint32_t processes = gpu && !plan->jobs ? devices : c->jobs;
  c->threaded = gpu && c->jobs > devices ? devices : 0;
  c->worker_count = c->threaded + processes;
  c->workers = wc_zalloc(c->worker_count, sizeof *c->workers);
  c->recent = wc_zalloc(c->worker_count, sizeof *c->recent);
  c->sent = wc_zalloc(c->worker_count, sizeof *c->sent);
  for (size_t i = 0; i < c->worker_count; i++)
    c->workers[i] = wc_worker_new(plan, plan->devices[i % devices],
                                  i < c->threaded ? (c->jobs + devices - 1) / devices : 1, false);
  c->paces = wc_share(plan->entries.count + 1, sizeof *c->paces);
  for (const wc_worker *worker = c->workers; worker < c->workers + c->worker_count; worker++)
    for (uint32_t slot = 0; slot < worker->options.slots; slot++)
      worker->channels[slot].shared_state->paces = c->paces;
  c->solo = wc_worker_new(plan, plan->devices[0], 1, true);
}

/* A batch ends after a case of a large fixed size, so that large cases spread over the workers. */
static uint64_t batch_size(const wc_plan *plan, const entry_state *state) {
  uint64_t count = 1, size = 0;
  for (uint64_t index = state->queue.next * plan->shards + plan->shard; count < state->batch;
       count++, index += plan->shards)
    if (wc_reach_of(plan->backend, index) ||
        (wc_fixed_size(plan->backend, plan->tier, index, &size) && size >= LARGE_SIZE))
      break;
  return count;
}

static bool send_batch(campaign *c, size_t entry) {
  const wc_plan *plan = c->plan;
  entry_state *state = &c->states[entry];
  const bool threads = c->threaded && plan->entries.items[entry].traits.reentrant;
  for (size_t w = threads ? 0 : c->threaded; w < (threads ? c->threaded : c->worker_count); w++)
    for (uint32_t slot = 0; slot < c->workers[w].options.slots; slot++) {
      if (c->workers[w].channels[slot].busy)
        continue;
      const wc_span span = wc_queue_take(&state->queue, batch_size(plan, state));
      const wc_job job = {entry, WC_MODE_RANDOM, span.first * plan->shards + plan->shard,
                          span.count, plan->shards};
      wc_worker_send(&c->workers[w], slot, &job, &plan->settings);
      c->sent[w][slot] = wc_now();
      state->start = state->start > 0 ? state->start : wc_now();
      state->running++;
      c->running++;
      return true;
    }
  return false;
}

/* Sends batches for one entry after another. Under a time limit the entries take turns instead, so
 * that each gets its share. */
static void dispatch(campaign *c) {
  const size_t count = c->plan->entries.count;
  for (size_t passed = 0; c->running < c->jobs && passed < count;) {
    const size_t entry = (c->turn + passed) % count;
    if (wc_queue_is_empty(&c->states[entry].queue))
      passed++;
    else if (!send_batch(c, entry))
      return;
    else if (c->plan->seconds > 0) {
      c->turn = entry + 1;
      passed = 0;
    }
  }
}

/* Counts what the channel finished, and returns the cases that it did not. */
static wc_span close_channel(campaign *c, wc_worker *worker, uint32_t slot) {
  wc_channel *channel = &worker->channels[slot];
  const wc_job *job = &channel->job;
  const uint64_t done = channel->shared_state->done;
  wc_tally_add(&c->results[job->entry].tally, &channel->shared_state->tally);
  for (uint64_t i = done - wc_min(done, WC_MAX_BEFORE); i < done; i++)
    wc_recent_cases_add(&c->recent[worker - c->workers], job->entry, job->first + i * job->stride);
  channel->busy = false;
  c->states[job->entry].running--;
  c->running--;
  return (wc_span){job->first / job->stride + done, job->count - done};
}

static void stop_entry(campaign *c, size_t entry, uint64_t position,
                       const wc_shared_state *shared_state, const wc_recent_cases *recent) {
  wc_result *result = &c->results[entry];
  entry_state *state = &c->states[entry];
  const uint64_t index = position * c->plan->shards + c->plan->shard;
  wc_queue_cut(&state->queue, position);
  if (shared_state->outcome.verdict != WC_FAILED)
    wc_result_give_up_at(result, &c->plan->entries.items[entry], &shared_state->outcome);
  else if (!result->failure || index < result->failure->index) {
    wc_failure_free(result->failure);
    result->failure = wc_failure_new(entry, shared_state, &c->plan->settings);
    result->failure->index = index;
    state->recent = *recent;
  }
}

/* With several cases in flight, any may have ended the worker: each runs again alone. Returns
 * whether one of them fails then, or crashes its model. */
static bool blame_alone(campaign *c, const wc_worker *worker, const wc_span *rest) {
  bool found = false;
  wc_worker_move(&c->solo, worker->options.device);
  for (uint32_t slot = 0; slot < worker->options.slots; slot++) {
    const wc_job *job = &worker->channels[slot].job;
    if (rest[slot].count == 0)
      continue;
    const wc_shared_state *shared_state =
        wc_worker_run(&c->solo, job->entry, WC_MODE_RANDOM,
                      rest[slot].first * job->stride + c->plan->shard, &c->plan->settings);
    if (shared_state->outcome.verdict == WC_FAILED ||
        shared_state->outcome.verdict == WC_PAIR_ERROR) {
      stop_entry(c, job->entry, rest[slot].first, shared_state, &(wc_recent_cases){0});
      found = true;
    }
  }
  wc_worker_refresh(&c->solo);
  return found;
}

/* Handles a job that ended early. The subject's state is then in doubt, so it is loaded afresh, and
 * the worker's unfinished cases go back to their queues. */
static void on_failure(campaign *c, wc_event event) {
  wc_worker *worker = event.worker;
  wc_recent_cases *recent = &c->recent[worker - c->workers];
  wc_span rest[WC_MAX_JOBS] = {{0}};
  uint32_t in_flight = 0;
  wc_worker_refresh(worker);
  for (uint32_t slot = 0; slot < worker->options.slots; slot++)
    if (worker->channels[slot].busy) {
      rest[slot] = close_channel(c, worker, slot);
      in_flight += rest[slot].count > 0;
      wc_queue_return(&c->states[worker->channels[slot].job.entry].queue, rest[slot]);
    }
  if (!(event.lost && in_flight > 1 && blame_alone(c, worker, rest))) {
    uint32_t guilty = event.slot;
    for (uint32_t slot = 0; event.lost && slot < worker->options.slots; slot++)
      if (rest[slot].count &&
          (!rest[guilty].count ||
           (worker->channels[slot].shared_state->outcome.verdict == WC_FAILED &&
            worker->channels[guilty].shared_state->outcome.verdict != WC_FAILED)))
        guilty = slot;
    const wc_channel *channel = &worker->channels[guilty];
    if (rest[guilty].count && channel->shared_state->outcome.verdict != WC_ABANDONED)
      stop_entry(c, channel->job.entry, rest[guilty].first, channel->shared_state, recent);
  }
  recent->count = 0;
}

static void handle(campaign *c, wc_event event) {
  const wc_channel *channel = &event.worker->channels[event.slot];
  const wc_verdict verdict = channel->shared_state->outcome.verdict;
  const bool stopped =
      channel->shared_state->stop && (verdict == WC_PASSED || verdict == WC_SKIPPED);
  if (event.lost || (channel->shared_state->done < channel->job.count && !stopped)) {
    on_failure(c, event);
    return;
  }
  wc_queue_return(&c->states[channel->job.entry].queue, close_channel(c, event.worker, event.slot));
  const double seconds = wc_now() - c->sent[event.worker - c->workers][event.slot];
  const double fitting = (double)channel->job.count * batch_seconds / fmax(seconds, 1e-6);
  c->states[channel->job.entry].batch =
      wc_max(1, wc_min(wc_min(2 * channel->job.count, LARGEST_BATCH), (uint64_t)fitting));
}

static void await_event(campaign *c) {
  const wc_event event = wc_workers_wait(c->workers, c->worker_count);
  if (event.worker)
    handle(c, event);
  c->watch->progress(c->watch->watcher, "checking");
}

static void finish(campaign *c, size_t entry) {
  wc_result *result = &c->results[entry];
  if (result->failure && c->states[entry].start > 0) {
    c->watch->progress(c->watch->watcher, "shrinking");
    const double left = fmax(c->deadline - wc_now(), LEAST_SHRINK_SECONDS);
    wc_triage(result->failure, &c->solo, &c->states[entry].recent,
              fmin(c->plan->shrink_seconds, left));
    result->tally.checked++;
  }
  wc_result_check_size(result, !wc_queue_is_empty(&c->states[entry].queue));
  result->seconds = c->states[entry].start > 0 ? wc_now() - c->states[entry].start : 0;
  c->states[entry].finished = true;
  c->watch->finished(c->watch->watcher, entry);
}

static bool finish_those_done(campaign *c) {
  bool all = true;
  for (size_t i = 0; i < c->plan->entries.count; i++) {
    const entry_state *state = &c->states[i];
    if (!state->finished && state->running == 0 && wc_queue_is_empty(&state->queue))
      finish(c, i);
    all &= state->finished;
  }
  return all;
}

/* When the time is up no case is begun, but those that are running get their usual timeout. */
static void drain(campaign *c) {
  for (const wc_worker *worker = c->workers; worker < c->workers + c->worker_count; worker++)
    for (uint32_t slot = 0; slot < worker->options.slots; slot++)
      worker->channels[slot].shared_state->stop = true;
  while (c->running && !wc_interrupted())
    await_event(c);
}

/* Stops the workers, but keeps a failure that one found just before Ctrl-C. */
static void shut_down(campaign *c) {
  for (wc_worker *worker = c->workers; worker < c->workers + c->worker_count; worker++) {
    wc_worker_stop(worker);
    for (uint32_t slot = 0; slot < worker->options.slots; slot++) {
      const wc_channel *channel = &worker->channels[slot];
      if (!channel->busy)
        continue;
      const wc_span rest = close_channel(c, worker, slot);
      const bool ended =
          channel->shared_state->phase == WC_PHASE_IDLE || channel->shared_state->reported;
      if (rest.count && ended && channel->shared_state->outcome.verdict == WC_FAILED)
        stop_entry(c, channel->job.entry, rest.first, channel->shared_state,
                   &c->recent[worker - c->workers]);
    }
  }
  for (size_t i = 0; i < c->plan->entries.count; i++) {
    if (c->states[i].finished)
      continue;
    if (wc_interrupted())
      wc_result_give_up(&c->results[i], &(wc_outcome){.message = "interrupted"});
    else
      c->results[i].cut_short =
          c->plan->cases != UINT64_MAX && !wc_queue_is_empty(&c->states[i].queue);
    finish(c, i);
  }
}

void wc_campaign(const wc_plan *plan, wc_result *results, const wc_watch *watch) {
  const size_t count = plan->entries.count;
  campaign c = {.plan = plan,
                .watch = watch,
                .results = results,
                .states = wc_zalloc(count, sizeof(entry_state)),
                .deadline = plan->seconds > 0 ? wc_now() + plan->seconds : INFINITY};
  const uint64_t own_cases =
      plan->cases / plan->shards + (plan->shard < plan->cases % plan->shards);
  for (size_t i = 0; i < count; i++) {
    const char *skip_reason = plan->entries.items[i].skip_reason;
    if (skip_reason)
      results[i].reason = wc_strdup(skip_reason);
    c.states[i].queue.end = results[i].reason || results[i].failure ? 0 : own_cases;
    c.states[i].batch = FIRST_BATCH;
  }
  start_workers(&c);
  while (!finish_those_done(&c) && !wc_interrupted() && wc_now() < c.deadline) {
    if (!wc_workers_are_late(c.workers, c.worker_count))
      dispatch(&c);
    await_event(&c);
  }
  drain(&c);
  shut_down(&c);

  for (size_t i = 0; i < c.worker_count; i++)
    wc_worker_free(&c.workers[i]);
  for (size_t i = 0; i < count; i++)
    wc_queue_free(&c.states[i].queue);
  wc_worker_free(&c.solo);
  munmap(c.paces, (count + 1) * sizeof *c.paces);
  free(c.workers);
  free(c.recent);
  free(c.sent);
  free(c.states);
}
