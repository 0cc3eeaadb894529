#include "tools/bench/measure.h"

#include "base/memory.h"
#include "base/process.h"
#include "tools/bench/points.h"

#include <stdlib.h>
#include <string.h>

/* One device's share. */
typedef struct {
  wc_point point;
  bool active; /* `entry` is being measured */
  size_t entry, count;
  wc_timing_row *rows;
} station;

typedef struct {
  const wc_bench *bench;
  size_t count; /* of stations that have a point */
  station stations[WC_MAX_DEVICES];
  wc_worker workers[WC_MAX_DEVICES];
  wc_exit code;
} crew;

static bool is_settled(const wc_result *result) { return result->reason || result->failure; }

static bool choose_entries(crew *c) {
  bool any = false;
  for (station *s = c->stations; s < c->stations + c->count; s++) {
    do
      s->active = wc_next_row(&c->bench->options->plan.entries, &s->point, &s->entry);
    while (s->active && is_settled(&c->bench->results[s->entry]));
    any |= s->active;
  }
  return any;
}

/* The stations whose case passed stay active. */
static void run_all(crew *c, wc_mode mode) {
  const wc_bench *b = c->bench;
  for (size_t i = 0; i < c->count; i++)
    if ((c->stations[i].active &= !is_settled(&b->results[c->stations[i].entry])))
      wc_worker_send(&c->workers[i], 0, &(wc_job){c->stations[i].entry, mode, 0, 1, 1},
                     &c->stations[i].point.overrides);
  wc_workers_finish(c->workers, c->count);
  for (size_t i = 0; i < c->count; i++) {
    station *s = &c->stations[i];
    const wc_shared_state *shared_state = c->workers[i].channels->shared_state;
    if (!s->active || shared_state->outcome.verdict == WC_PASSED)
      continue;
    s->active = false;
    wc_worker_stop(&c->workers[i]);
    if (!is_settled(&b->results[s->entry]))
      c->code =
          wc_exit_worst(c->code, wc_announce_case(b->options, b->machine, s->entry, shared_state,
                                                  &s->point.overrides, &b->results[s->entry]));
  }
}

static void take_checked(crew *c, station *s, const wc_shared_state *shared_state) {
  wc_result *result = &c->bench->results[s->entry];
  s->rows[s->count] = (wc_timing_row){&c->bench->options->plan.entries.items[s->entry],
                                      shared_state->outcome.timing, shared_state->outcome.rates};
  wc_tally_add(&result->tally, &shared_state->tally);
  if (wc_check_settings(&s->point.users, &shared_state->record)) {
    wc_result_give_up(result, &(wc_outcome){.verdict = WC_REJECTED, .message = "unknown setting"});
    c->code = wc_exit_worst(c->code, WC_EXIT_USAGE);
    s->active = false;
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

static void measure_stations(crew *c) {
  while (!wc_interrupted() && choose_entries(c)) {
    run_all(c, WC_MODE_MODEL);
    for (size_t i = 0; i < c->count; i++)
      if (c->stations[i].active)
        take_checked(c, &c->stations[i], c->workers[i].channels->shared_state);
    run_all(c, WC_MODE_TIME);
    for (size_t i = 0; i < c->count; i++)
      if (c->stations[i].active)
        take_timed(&c->stations[i].rows[c->stations[i].count++],
                   &c->workers[i].channels->shared_state->outcome);
  }
  for (station *s = c->stations; s < c->stations + c->count; s++) {
    c->bench->measured(c->bench->watcher, &(wc_timings){c->bench->machine->name, &s->point.settings,
                                                        s->rows, s->count});
    wc_point_free(&s->point);
    s->count = 0;
  }
}

wc_exit wc_measure_points(const wc_bench *bench) {
  const wc_plan *plan = &bench->options->plan;
  crew c = {.bench = bench};
  wc_points points = {.options = bench->options};
  for (uint32_t i = 0; i < plan->device_count; i++) {
    c.workers[i] = wc_worker_new(plan, plan->devices[i], 1, false);
    c.stations[i].rows = wc_zalloc(plan->entries.count, sizeof(wc_timing_row));
  }
  do {
    c.count = 0;
    while (c.count < plan->device_count && wc_next_point(&points, &c.stations[c.count].point))
      c.count++;
    measure_stations(&c);
  } while (c.count && !wc_interrupted());
  for (uint32_t i = 0; i < plan->device_count; i++) {
    wc_worker_free(&c.workers[i]);
    free(c.stations[i].rows);
  }
  wc_points_free(&points);
  return wc_exit_worst(c.code, points.refused ? WC_EXIT_USAGE : WC_EXIT_PASS);
}
