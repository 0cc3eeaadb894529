#include "report/caveats.h"

#include "base/json.h"
#include "base/mix.h"
#include "report/escape.h"
#include "report/tree.h"
#include "subject/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Compilers copy code, so several offsets may be one line. */
static void set_strict_places(json_t *result, const wc_tally *tally, const char *library) {
  wc_tally lines = {0};
  for (const wc_strict_place *known = tally->strict_places;
       known < tally->strict_places + tally->strict_count; known++) {
    wc_place place = {.site.line = known->line, .offset = known->offset};
    memcpy(place.site.file, known->file, sizeof known->file);
    char *file = NULL;
    uint32_t line = 0;
    const bool found = wc_place_line(library, &place, &file, &line);
    wc_tally_strict_place(&lines, 0, found ? file : "", found ? line : 0);
    free(file);
  }
  json_t *places = lines.strict_count ? json_array() : NULL;
  for (uint32_t i = 0; i < lines.strict_count; i++)
    json_array_append_new(places,
                          json_pack("{so so}", "file", wc_json_text(lines.strict_places[i].file),
                                    "line", wc_json_count(lines.strict_places[i].line)));
  if (places)
    json_object_set_new(result, "strict_only", places);
}

void wc_set_caveats(json_t *result, const wc_tally *tally, const char *library) {
  set_strict_places(result, tally, library);
  if (tally->approximate)
    json_object_set_new(result, "approximate_order", json_true());
  json_t *outputs = json_array();
  for (uint32_t i = 0; i < tally->outputs.count; i++) {
    const wc_output_note *note = &tally->outputs.items[i];
    if (note->ignored)
      json_array_append_new(outputs, json_pack("{so ss}", "output", wc_json_text(note->name),
                                               "part", note->compared ? "some" : "all"));
  }
  if (json_array_size(outputs))
    json_object_set(result, "not_compared", outputs);
  json_decref(outputs);
  if (tally->too_slow)
    json_object_set_new(result, "too_slow", wc_json_count(tally->too_slow));
  if (tally->largest_guarded)
    json_object_set_new(result, "guarded_n", wc_json_count(tally->largest_guarded));
}

void wc_tally_add_caveats(wc_tally *tally, const json_t *result) {
  WC_EACH (item, json_object_get(result, "not_compared")) {
    wc_output_note note = {.compared = wc_text_is(item, "part", "some"), .ignored = true};
    snprintf(note.name, sizeof note.name, "%s", wc_text_at(item, "output"));
    wc_output_notes_add(&tally->outputs, &note);
  }
  WC_EACH (place, json_object_get(result, "strict_only"))
    wc_tally_strict_place(tally, 0, wc_text_at(place, "file"),
                          (uint32_t)wc_count_at(place, "line"));
  tally->approximate |= json_is_true(json_object_get(result, "approximate_order"));
  tally->too_slow += wc_count_at(result, "too_slow");
  tally->largest_guarded = wc_max(tally->largest_guarded, wc_count_at(result, "guarded_n"));
}

static void add_line(wc_strings *lines, char *line) {
  wc_strings_add(lines, line);
  free(line);
}

static void tell_strict_places(const json_t *places, wc_strings *lines) {
  const size_t count = json_array_size(places);
  if (!count)
    return;
  wc_text line = {0};
  wc_text_printf(&line, "--strict would report %s%zu place%s",
                 count == WC_MAX_STRICT_PLACES ? "at least " : "", count, count == 1 ? "" : "s");
  const json_t *first = json_array_get(places, 0);
  const char *kind = wc_text_at(first, "kind"), *file = wc_text_at(first, "file");
  if (*kind)
    wc_text_printf(&line, "%s %s", count == 1 ? ":" : ", such as", kind);
  if (*kind && *file)
    wc_text_printf(&line, " at %s:%zu", file, (size_t)wc_count_at(first, "line"));
  add_line(lines, line.data);
}

void wc_tell_caveats(const json_t *result, wc_strings *lines) {
  if (!wc_text_is(result, "status", "pass"))
    return;
  WC_EACH (item, json_object_get(result, "not_compared"))
    add_line(lines, wc_format("%sthe output %s was not compared",
                              wc_text_is(item, "part", "some") ? "some of " : "",
                              wc_text_at(item, "output")));
  if (wc_count_at(result, "skipped") > wc_count_at(result, "cases"))
    wc_strings_add(lines, "over half of the cases were skipped");
  tell_strict_places(json_object_get(result, "strict_only"), lines);
  if (json_is_true(json_object_get(result, "approximate_order")))
    wc_strings_add(
        lines,
        "some cases synchronised or touched too much to follow exactly, which can hide a race");
  const wc_number_text slow = wc_count_text_at(result, "too_slow");
  if (wc_count_at(result, "too_slow"))
    add_line(lines, wc_format("skipped as too slow: %s", slow.text));
  const wc_number_text guarded = wc_count_text_at(result, "guarded_n");
  if (wc_count_at(result, "guarded_n"))
    add_line(lines,
             wc_format("a call with n=%s was checked for crashes and guards only", guarded.text));
}
