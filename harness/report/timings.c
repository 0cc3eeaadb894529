#include "report/timings.h"

#include "base/json.h"
#include "report/rates.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

static double rate_of(const wc_timing *timing) { return (double)timing->traffic / timing->seconds; }

void wc_print_timings(FILE *stream, const wc_timings *timings) {
  if (timings->count == 0)
    return;
  const wc_timing_row *rows = timings->rows, *end = rows + timings->count;
  if (rows->rates.rate_count) {
    wc_print_rates(stream, timings);
    return;
  }
  wc_print_point(stream, timings);
  fprintf(stream, "  (copy ceiling %.0f GB/s)\n  %-12s %10s %7s %7s %8s  %s\n",
          rows->timing.copy_rate * 1e-9, "variant", "median ms", "spread", "GB/s", "ceiling",
          "times as fast as");
  for (const wc_timing_row *row = rows; row < end; row++) {
    const wc_timing *timing = &row->timing;
    char *label = wc_timing_label(timings, row);
    fprintf(stream, "  %-12s %10.4f %6.1f%% %7.0f %7.0f%%  ", label, timing->seconds * 1e3,
            timing->spread * 100, rate_of(timing) * 1e-9,
            rate_of(timing) / timing->copy_rate * 100);
    free(label);
    const char *comma = "";
    for (const wc_timing_row *peer = rows; peer < end; peer++) {
      label = wc_timing_label(timings, peer);
      if (peer != row) {
        fprintf(stream, "%s%s %.2f", comma, label, peer->timing.seconds / timing->seconds);
        comma = ", ";
      }
      free(label);
    }
    if (timing->model_seconds > 0) /* a pair may judge a long input without its model */
      fprintf(stream, "%sC model %.3g", comma, timing->model_seconds / timing->seconds);
    fputc('\n', stream);
  }
  fflush(stream);
}

static json_t *ratios_json(const wc_timings *timings, const wc_timing_row *row) {
  json_t *ratios = json_object();
  for (const wc_timing_row *peer = timings->rows; peer < timings->rows + timings->count; peer++) {
    char *label = wc_timing_label(timings, peer);
    json_t *key = wc_json_text(label);
    if (peer != row)
      json_object_set_new(ratios, json_string_value(key),
                          wc_json_real(peer->timing.seconds / row->timing.seconds));
    json_decref(key);
    free(label);
  }
  return ratios;
}

static json_t *timing_json(const wc_timings *timings, const wc_timing_row *row) {
  const wc_timing *timing = &row->timing;
  return json_pack("{so so so so so so so}", "median_ms", wc_json_real(timing->seconds * 1e3),
                   "spread", wc_json_real(timing->spread), "gb_per_s",
                   wc_json_real(rate_of(timing) * 1e-9), "ceiling_gb_per_s",
                   wc_json_real(timing->copy_rate * 1e-9), "share_of_ceiling",
                   wc_json_real(rate_of(timing) / timing->copy_rate), "times_variant",
                   ratios_json(timings, row), "times_model",
                   timing->model_seconds > 0 ? wc_json_real(timing->model_seconds / timing->seconds)
                                             : json_null());
}

void wc_add_timings(json_t *rows, const wc_timings *timings) {
  for (const wc_timing_row *row = timings->rows; row < timings->rows + timings->count; row++) {
    const wc_entry *lead = timings->rows->entry;
    json_t *line =
        json_pack("{so ss ss# so so}", "subject", wc_json_text(row->entry->subject), "entry",
                  row->entry->name, "table", lead->name, (int)lead->base_length, "device",
                  wc_json_text(timings->device), "settings", wc_settings_json(timings->point));
    json_object_update_new(line, row->rates.rate_count ? wc_rates_json(&row->rates)
                                                       : timing_json(timings, row));
    json_array_append_new(rows, line);
  }
}

void wc_print_timings_json(FILE *stream, const wc_timings *timings) {
  json_t *rows = json_array();
  wc_add_timings(rows, timings);
  for (size_t i = 0; i < json_array_size(rows); i++) {
    json_dumpf(json_array_get(rows, i), stream, JSON_REAL_PRECISION(5));
    fputc('\n', stream);
  }
  json_decref(rows);
  fflush(stream);
}
