#include "report/caveats.h"

#include "base/json.h"
#include "base/mix.h"
#include "report/escape.h"
#include "report/tree.h"

#include <stdio.h>
#include <stdlib.h>

void wc_set_caveats(json_t *result, const wc_tally *tally) {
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
  tally->too_slow += wc_count_at(result, "too_slow");
  tally->largest_guarded = wc_max(tally->largest_guarded, wc_count_at(result, "guarded_n"));
}

static void add_line(wc_strings *lines, char *line) {
  wc_strings_add(lines, line);
  free(line);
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
  const wc_number_text slow = wc_count_text_at(result, "too_slow");
  if (wc_count_at(result, "too_slow"))
    add_line(lines, wc_format("skipped as too slow: %s", slow.text));
  const wc_number_text guarded = wc_count_text_at(result, "guarded_n");
  if (wc_count_at(result, "guarded_n"))
    add_line(lines,
             wc_format("a call with n=%s was checked for crashes and guards only", guarded.text));
}
