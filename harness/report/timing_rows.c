#include "report/timing_rows.h"

#include <string.h>

/* The subject is named only where there are several. */
char *wc_timing_label(const wc_timings *timings, const wc_timing_row *row) {
  bool several = false;
  for (size_t i = 0; i < timings->count; i++)
    several |= strcmp(timings->rows[i].entry->subject, row->entry->subject) != 0;
  const bool is_peer = row->entry->pair != timings->rows->entry->pair;
  const char *variant = is_peer ? row->entry->name : wc_entry_variant(row->entry);
  return wc_format("%s%s%s", several ? row->entry->subject : "", several ? ":" : "",
                   *variant ? variant : "default");
}

void wc_print_point(FILE *stream, const wc_timings *timings) {
  const wc_entry *entry = timings->rows->entry;
  fprintf(stream, "\n%.*s ", (int)entry->base_length, entry->name);
  for (size_t i = 0; i < timings->point->setting_count; i++)
    fprintf(stream, " %s=%s", timings->point->settings[i].name, timings->point->settings[i].text);
}
