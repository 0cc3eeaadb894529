#include "report/suppressed.h"

#include "report/tree.h"

#include <stdlib.h>

void wc_set_suppressions(json_t *report, const wc_suppressions *all) {
  if (!all->count)
    return;
  json_t *lines = json_array();
  for (size_t i = 0; i < all->count; i++) {
    const wc_suppression *item = &all->items[i];
    json_array_append_new(
        lines, json_pack("{so ss so so so}", "origin", wc_json_text(item->origin), "kind",
                         wc_fault_name(item->kind), "place", wc_json_text(item->place), "reason",
                         wc_json_text(item->reason), "count", wc_json_count(all->counts[i])));
  }
  json_object_set_new(report, "suppressions", lines);
}

static json_t *same_line(const json_t *lines, const json_t *line) {
  WC_EACH (known, lines)
    if (wc_text_is(known, "origin", wc_text_at(line, "origin")) &&
        wc_text_is(known, "kind", wc_text_at(line, "kind")) &&
        wc_text_is(known, "place", wc_text_at(line, "place")))
      return known;
  return NULL;
}

void wc_add_suppressions(json_t *report, const json_t *shard) {
  WC_EACH (line, json_object_get(shard, "suppressions")) {
    if (!json_object_get(report, "suppressions"))
      json_object_set_new(report, "suppressions", json_array());
    json_t *lines = json_object_get(report, "suppressions"), *known = same_line(lines, line);
    if (known)
      json_object_set_new(known, "count",
                          wc_json_count(wc_count_at(known, "count") + wc_count_at(line, "count")));
    else
      json_array_append_new(lines, json_deep_copy(line));
  }
}

void wc_tell_suppressions(const json_t *report, wc_strings *lines) {
  WC_EACH (line, json_object_get(report, "suppressions")) {
    const wc_number_text count = wc_count_text_at(line, "count");
    wc_text text = {0};
    wc_text_printf(&text, "%s: %s %s ", wc_text_at(line, "origin"), wc_text_at(line, "kind"),
                   wc_text_at(line, "place"));
    if (wc_count_at(line, "count"))
      wc_text_printf(&text, "suppressed %s finding%s (%s)", count.text,
                     wc_count_at(line, "count") == 1 ? "" : "s", wc_text_at(line, "reason"));
    else
      wc_text_printf(&text, "matched nothing");
    wc_strings_add(lines, text.data);
    wc_text_free(&text);
  }
}
