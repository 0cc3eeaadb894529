#include "tools/bench/measure.h"

#include "base/memory.h"
#include "base/process.h"
#include "session/settings.h"
#include "session/steps.h"
#include "tools/bench/points.h"

#include <stdlib.h>
#include <string.h>

/* The point that one device is measuring. */
typedef struct {
  wc_point point;
  bool active; /* `entry` is being measured */
  size_t entry, count;
  wc_timing_row *rows;
} device_point;

typedef struct {
  wc_session *session;
  const wc_bench_options *options;
  size_t count; /* of devices that have a point */
  device_point devices[WC_MAX_DEVICES];
  wc_worker workers[WC_MAX_DEVICES];
} measurement;

static bool has_verdict(const wc_result *result) { return result->reason || result->failure; }

static bool choose_entries(measurement *m) {
  bool any = false;
  for (device_point *d = m->devices; d < m->devices + m->count; d++) {
    do
      d->active = wc_next_row(&m->session->plan.entries, &d->point, &d->entry);
    while (d->active && has_verdict(&m->session->results[d->entry]));
    any |= d->active;
  }
  return any;
}

/* Runs a case on each active device. Those whose case passed stay active. */
static void run_all(measurement *m, wc_mode mode) {
  const wc_result *results = m->session->results;
  for (size_t i = 0; i < m->count; i++)
    if ((m->devices[i].active &= !has_verdict(&results[m->devices[i].entry])))
      wc_worker_send(&m->workers[i], 0, &(wc_job){m->devices[i].entry, mode, 0, 1, 1},
                     &m->devices[i].point.overrides);
  wc_workers_finish(m->workers, m->count);
  for (size_t i = 0; i < m->count; i++) {
    device_point *d = &m->devices[i];
    const wc_shared_state *shared_state = m->workers[i].channels->shared_state;
    if (!d->active || shared_state->outcome.verdict == WC_PASSED)
      continue;
    d->active = false;
    wc_worker_stop(&m->workers[i]);
    if (!has_verdict(&results[d->entry]))
      wc_session_announce_case(m->session, d->entry, shared_state, &d->point.overrides);
  }
}

static void take_checked(measurement *m, device_point *d, const wc_shared_state *shared_state) {
  wc_result *result = &m->session->results[d->entry];
  d->rows[d->count] = (wc_timing_row){&m->session->plan.entries.items[d->entry],
                                      shared_state->outcome.timing, shared_state->outcome.rates};
  wc_tally_add(&result->tally, &shared_state->tally);
  wc_session_result_changed(m->session, d->entry); /* it may have just failed on another device */
  if (wc_check_settings(&d->point.users, &shared_state->record)) {
    wc_result_give_up(result, &(wc_outcome){.verdict = WC_REJECTED, .message = "unknown setting"});
    m->session->code = wc_exit_worst(m->session->code, WC_EXIT_USAGE);
    d->active = false;
  }
}

/* The model's time, the traffic and the figures stay those of the checked run. */
static void take_timed(wc_timing_row *row, const wc_outcome *timed) {
  const wc_timing_row checked = *row;
  row->timing = timed->timing;
  row->timing.model_seconds = checked.timing.model_seconds;
  row->timing.traffic = checked.timing.traffic;
  row->rates = timed->rates;
  row->rates.figure_count = checked.rates.figure_count;
  memcpy(row->rates.figures, checked.rates.figures, sizeof checked.rates.figures);
}

static void measure_round(measurement *m) {
  while (!wc_interrupted() && choose_entries(m)) {
    run_all(m, WC_MODE_MODEL);
    for (size_t i = 0; i < m->count; i++)
      if (m->devices[i].active)
        take_checked(m, &m->devices[i], m->workers[i].channels->shared_state);
    run_all(m, WC_MODE_TIME);
    for (size_t i = 0; i < m->count; i++)
      if (m->devices[i].active)
        take_timed(&m->devices[i].rows[m->devices[i].count++],
                   &m->workers[i].channels->shared_state->outcome);
  }
  for (device_point *d = m->devices; d < m->devices + m->count; d++) {
    const wc_timings timings = {m->session->device, &d->point.settings, d->rows, d->count};
    m->options->measured(m->options->context, &timings);
    wc_add_timings(m->session->timings, &timings);
    wc_point_free(&d->point);
    d->count = 0;
  }
}

void wc_measure_points(wc_session *session, const wc_bench_options *options) {
  const wc_plan *plan = &session->plan;
  measurement m = {.session = session, .options = options};
  wc_points points = {.entries = &plan->entries, .assignments = &session->settings};
  session->timings = json_array();
  for (uint32_t i = 0; i < plan->device_count; i++) {
    m.workers[i] = wc_worker_new(plan, plan->devices[i], 1, false);
    m.devices[i].rows = wc_zalloc(plan->entries.count, sizeof(wc_timing_row));
  }
  do {
    m.count = 0;
    while (m.count < plan->device_count && wc_next_point(&points, &m.devices[m.count].point))
      m.count++;
    measure_round(&m);
  } while (m.count && !wc_interrupted());
  for (uint32_t i = 0; i < plan->device_count; i++) {
    wc_worker_free(&m.workers[i]);
    free(m.devices[i].rows);
  }
  wc_points_free(&points);
  if (points.refused)
    session->code = wc_exit_worst(session->code, WC_EXIT_USAGE);
}
