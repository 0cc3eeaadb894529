#include "report/baseline.h"

#include "base/files.h"
#include "report/report.h"
#include "report/tree.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20 };

/* Medians differ from run to run by up to `least_noise`, however narrow their spreads are. */
static const double least_noise = 0.04, most_noise = 0.25;

static bool is_row(const json_t *row) {
  return *wc_text_at(row, "entry") && json_is_object(json_object_get(row, "settings")) &&
         (wc_real_at(row, "median_ms") > 0 || json_object_get(row, "g_ops_per_s"));
}

static bool add_value(json_t *rows, json_t *value, wc_error *error) {
  if (!json_object_get(value, "format"))
    return json_array_append(rows, value) == 0;
  if (wc_count_at(value, "format") > WC_REPORT_FORMAT)
    return wc_refuse(error, "it is a report of a later version of warpcheck");
  json_array_extend(rows, json_object_get(value, "timings"));
  return true;
}

static bool parse(const wc_text *text, json_t *rows, wc_error *error) {
  const char *at = wc_text_str(text), *end = at + text->length;
  while ((at += strspn(at, " \t\r\n")) < end) {
    json_error_t problem;
    json_t *value = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK, &problem);
    const bool ok =
        value ? add_value(rows, value, error)
              : wc_refuse(error, "after %zu rows, %s", json_array_size(rows), problem.text);
    json_decref(value);
    if (!ok)
      return false;
    at += problem.position;
  }
  WC_EACH (row, rows) {
    if (!is_row(row))
      return wc_refuse(error, "row %zu has no entry, settings and time", row_at + 1);
  }
  return json_array_size(rows) > 0 || wc_refuse(error, "it holds no timings");
}

json_t *wc_baseline_load(const char *path, wc_error *error) {
  wc_text text = {0};
  json_t *rows = json_array();
  const bool ok =
      wc_read_file(path, LARGEST_FILE, &text, error) &&
      (parse(&text, rows, error) ||
       wc_refuse(error, "%s is not the output of `bench --json`: %s", path, error->text));
  wc_text_free(&text);
  if (!ok)
    json_decref(rows);
  return ok ? rows : NULL;
}

static bool agree(const json_t *a, const json_t *b, const char *key) {
  return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static const json_t *earlier_row(const json_t *baseline, const json_t *row) {
  WC_EACH (old, baseline) {
    if (agree(old, row, "entry") && agree(old, row, "subject") && agree(old, row, "settings") &&
        agree(old, row, "device"))
      return old;
  }
  return NULL;
}

/* `rate` names one of a history's operations, and is "" for a single call. 0 if there is none. */
static double speed_of(const json_t *row, const char *rate) {
  if (*rate)
    return wc_real_at(json_object_get(row, "g_ops_per_s"), rate);
  return wc_real_at(row, "median_ms") > 0 ? 1 / wc_real_at(row, "median_ms") : 0;
}

static double spread_of(const json_t *row, const char *rate) {
  return *rate ? wc_real_at(json_object_get(row, "spreads"), rate) : wc_real_at(row, "spread");
}

typedef struct {
  const json_t *baseline;
  size_t compared, dropped, noisy, lacking;
} comparison;

static void tell_drop(comparison *c, const json_t *row, const json_t *peer, const char *rate,
                      double now, double before, double noise) {
  wc_text line = {0};
  const char *name = NULL;
  json_t *value = NULL;
  wc_text_printf(&line, "%s%s%s", wc_text_at(row, "entry"), *rate ? " " : "", rate);
  json_object_foreach(json_object_get(row, "settings"), name, value) {
    wc_text_printf(&line, " %s=%s", name, wc_text_of(value));
  }
  wc_text_printf(&line, " is %.3g times as fast as %s of %s, and was %.3g (noise %.0f%%)", now,
                 wc_text_at(peer, "entry"), wc_text_at(peer, "subject"), before, 100 * noise);
  wc_warn("slower: %s", line.data);
  wc_text_free(&line);
  c->dropped++;
}

/* When the table's first entry gets faster, the others' ratios to it fall. So a lower ratio counts
 * only if the entry itself is also slower than it was. */
static void compare_rate(comparison *c, const json_t *row, const json_t *peer, const char *rate,
                         bool leads) {
  const json_t *four[] = {row, peer, earlier_row(c->baseline, row), earlier_row(c->baseline, peer)};
  double speeds[WC_COUNT(four)], squares = 0;
  for (size_t i = 0; i < WC_COUNT(four); i++) {
    speeds[i] = speed_of(four[i], rate);
    squares += pow(spread_of(four[i], rate), 2);
  }
  if (speeds[0] <= 0 || speeds[1] <= 0)
    return;
  if (speeds[2] <= 0 || speeds[3] <= 0) {
    c->lacking += leads;
    return;
  }
  const double now = speeds[0] / speeds[1], before = speeds[2] / speeds[3];
  const double noise = least_noise + sqrt(squares);
  c->compared += leads;
  c->noisy += leads && noise > most_noise;
  if (now * (1 + noise) < before && (leads || speeds[0] * (1 + noise) < speeds[2]))
    tell_drop(c, row, peer, rate, now, before, noise);
}

static void compare_rows(comparison *c, const json_t *row, const json_t *peer, bool leads) {
  const char *rate = NULL;
  json_t *value = NULL;
  compare_rate(c, row, peer, "", leads);
  json_object_foreach(json_object_get(row, "g_ops_per_s"), rate, value) {
    compare_rate(c, row, peer, rate, leads);
  }
}

wc_exit wc_compare_with_baseline(FILE *stream, const json_t *rows, const json_t *baseline) {
  comparison c = {.baseline = baseline};
  const json_t *lead = NULL;
  WC_EACH (row, rows) {
    if (lead && agree(lead, row, "table") && agree(lead, row, "settings")) {
      compare_rows(&c, lead, row, true);
      compare_rows(&c, row, lead, false);
    } else
      lead = row;
  }
  fprintf(stream, "baseline: %zu ratios compared, %zu dropped, %zu too noisy, %zu not in it\n",
          c.compared, c.dropped, c.noisy, c.lacking);
  if (c.dropped)
    return WC_EXIT_FAULT;
  if (c.compared == 0)
    wc_warn("--baseline: both runs need an entry and a peer, with the same subjects, settings and "
            "model of GPU");
  else if (c.noisy)
    wc_warn("--baseline: noise of more than %.0f%% could hide a drop; is the GPU shared?",
            100 * most_noise);
  return c.compared == 0 || c.noisy ? WC_EXIT_NOT_PROVEN : WC_EXIT_PASS;
}
