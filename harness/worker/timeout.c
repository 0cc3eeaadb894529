#include "worker/timeout.h"

#include "subject/user_pairs.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PATIENT_SECONDS = 120, MODEL_SECONDS = 20, LEAST_MODEL_SECONDS = 3 };

enum {
  MOST_LAUNCHES =
      256, /* past these, threads that end may be those of an endless loop on the host */
  /* Threads may take this many steps without one of them ending, however long that takes. */
  LEAST_STEPS = 1 << 24,
  STEPS_PER_ELEMENT = 256
};

static const double sample_period = 0.02, longest_period = 0.25;

static double elements_of(const wc_channel *channel) {
  const wc_record *record = &channel->shared_state->record;
  return fmax((double)record->size, (double)record->elements);
}

/* The default leaves room for a kernel that does all its work in one thread. */
double wc_time_limit(const wc_worker *worker, const wc_channel *channel, double timeout) {
  const wc_plan *plan = worker->plan;
  const wc_phase phase = channel->shared_state->phase;
  const double size = elements_of(channel);
  const double usual =
      10 + (plan->backend == WC_BACKEND_GPU ? fmin(size * 5e-7, 110) : fmin(size * 2e-5, 20));
  const double limit = timeout > 0 ? timeout : usual;
  if (phase == WC_PHASE_IDLE || phase == WC_PHASE_PRINTING)
    return INFINITY;
  if (phase == WC_PHASE_PAIR && wc_pair_file_of(plan->entries.items[channel->job.entry].pair))
    return plan->timeout > 0 ? fmax(plan->timeout, LEAST_MODEL_SECONDS)
                             : MODEL_SECONDS + size * 2e-6;
  return phase == WC_PHASE_SUBJECT ? limit : fmax(limit, PATIENT_SECONDS);
}

/* True if the process is on a core or is waiting for one. */
static bool is_runnable(pid_t process) {
  char path[32], line[128] = "";
  snprintf(path, sizeof path, "/proc/%d/stat", (int)process);
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
  fclose(file);
  return name_end && strncmp(name_end, ") R", 3) == 0;
}

/* A long gap between samples means that the supervisor itself was stopped or starved, so only a
 * part of it counts as the worker's sleep. */
static void sample(const wc_worker *worker, wc_channel *channel) {
  const wc_shared_state *shared_state = channel->shared_state;
  wc_phase_clock *clock = &channel->clock;
  const double now = wc_now(), since = shared_state->since;
  if (clock->since != since)
    *clock = (wc_phase_clock){.since = since};
  if (now - fmax(since, clock->sampled_at) < sample_period)
    return;
  const double cpu = wc_process_seconds(worker->pid);
  if (clock->sampled_at > 0) {
    const double passed = now - clock->sampled_at;
    const double computed = fmax(0, fmin(cpu - clock->cpu_then, passed));
    clock->cpu_used += computed;
    clock->used +=
        is_runnable(worker->pid) ? computed : fmax(computed, fmin(passed, longest_period));
  }
  clock->sampled_at = now;
  clock->cpu_then = cpu;
  const uint64_t exits = shared_state->work.exits, steps = shared_state->work.steps_since_exit;
  clock->exit_at = exits != clock->exits ? clock->used : clock->exit_at;
  clock->step_at = steps != clock->steps ? clock->used : clock->step_at;
  clock->exits = exits;
  clock->steps = steps;
}

/* Whether the emulator has been busy with kernels, and `at` is in the later half of the time used.
 */
static bool is_recent_work(const wc_channel *channel, double at) {
  const wc_phase_clock *clock = &channel->clock;
  return at > clock->used / 2 && clock->cpu_used > clock->used / 2 &&
         channel->shared_state->work.launches <= MOST_LAUNCHES;
}

static bool is_progressing(const wc_channel *channel) {
  return is_recent_work(channel, channel->clock.exit_at);
}

static bool has_steps_left(const wc_channel *channel) {
  return is_recent_work(channel, channel->clock.step_at) &&
         (double)channel->clock.steps < LEAST_STEPS + STEPS_PER_ELEMENT * elements_of(channel);
}

/* The time of a call may grow with the square of its size, so a class of sizes may take four times
 * as long as the one below. A short time says nothing, since it is mostly that of starting. */
static bool was_bound_to_be_slow(const wc_channel *channel, double limit) {
  enum { CLASSES_BELOW = 4, MOST_GROWTH = 16 };
  const wc_shared_state *shared_state = channel->shared_state;
  const uint32_t own = wc_size_class(shared_state->record.size);
  for (uint32_t below = 0; shared_state->paces && below <= CLASSES_BELOW && below <= own; below++) {
    const double seconds = shared_state->paces[channel->job.entry].seconds[own - below];
    if (seconds > 0.25 && seconds * fmin(4U << 2 * below, MOST_GROWTH) > limit)
      return true;
  }
  return false;
}

wc_timeliness wc_check_time(const wc_worker *worker, wc_channel *channel) {
  const wc_shared_state *shared_state = channel->shared_state;
  sample(worker, channel);
  const double used = channel->clock.used, patience = shared_state->patience;
  const double limit = wc_time_limit(worker, channel, worker->timeout);
  const bool in_call = shared_state->phase == WC_PHASE_SUBJECT;
  if (patience > 0 && shared_state->outcome.verdict == WC_PASSED && used > fmin(patience, limit) &&
      (in_call ? shared_state->record.guards_only || is_progressing(channel)
               : shared_state->phase == WC_PHASE_PAIR))
    return WC_TOO_SLOW;
  if (used <= limit)
    return WC_IN_TIME;
  if (in_call && (is_progressing(channel) || was_bound_to_be_slow(channel, limit)))
    return WC_TOO_SLOW;
  return in_call && has_steps_left(channel) && used < limit + PATIENT_SECONDS ? WC_IN_TIME
                                                                              : WC_OVERDUE;
}

bool wc_is_late(const wc_worker *worker, const wc_channel *channel) {
  return channel->clock.since == channel->shared_state->since && !is_progressing(channel) &&
         channel->clock.used > wc_time_limit(worker, channel, worker->timeout) / 2;
}

void wc_skip_slow_case(const wc_channel *channel) {
  wc_shared_state *shared_state = channel->shared_state;
  wc_pace *pace = shared_state->paces ? &shared_state->paces[channel->job.entry] : NULL;
  const uint64_t from = shared_state->record.size + 1;
  if (pace && shared_state->patience <= 0 && (!pace->too_slow_from || from < pace->too_slow_from))
    pace->too_slow_from = from;
  shared_state->tally.too_slow++;
  wc_shared_state_skip(
      shared_state,
      "the call is too slow: it was still making progress at the limit that --timeout sets");
}
