#include "report/describe.h"

#include "base/mix.h"
#include "base/scalar.h"
#include "model/finish.h"
#include "report/source.h"
#include "shrink/cause.h"
#include "subject/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_VALUES = 8, SHOWN_EXCEPTIONS = 4 };

static void add_line(wc_strings *lines, wc_text *line) {
  wc_strings_add(lines, wc_text_str(line));
  wc_text_free(line);
}

static void add_value(wc_text *text, const char *before, wc_type type, wc_scalar value) {
  const wc_number_text number = wc_scalar_format(type, value);
  wc_text_printf(text, "%s%s", before, number.text);
}

static void add_count(wc_text *text, const char *before, uint64_t count) {
  const wc_number_text number = wc_count_format(count);
  wc_text_printf(text, "%s%s", before, number.text);
}

static void describe_diff(const wc_diff *diff, wc_strings *lines) {
  for (uint32_t i = 0; diff->count && i < diff->kept; i++) {
    const wc_difference *item = &diff->items[i];
    wc_text line = {0};
    if (i == WC_FIRST_DIFFERENCES && diff->count > diff->kept)
      wc_strings_add(lines, "...");
    wc_text_printf(&line, "%s%s", diff->array, wc_shape_subscripts(&diff->shape, item->index).text);
    add_value(&line, ": expected ", diff->type, item->expected);
    if (item->tolerance > 0)
      wc_text_printf(&line, " within %.2g", item->tolerance);
    add_value(&line, ", got ", diff->type, item->got);
    if (i == 0) {
      add_count(&line, " (", diff->count);
      add_count(&line, " of ", diff->length);
      wc_text_printf(&line, " differ)");
    }
    add_line(lines, &line);
  }
}

static void add_index(wc_text *text, const char *before, const uint32_t index[3]) {
  if (index[1] || index[2])
    wc_text_printf(text, "%s(%u,%u,%u)", before, index[0], index[1], index[2]);
  else
    wc_text_printf(text, "%s%u", before, index[0]);
}

void wc_describe_site(const wc_site *site, wc_text *act) {
  if (site->on_device) {
    add_index(act, "block ", site->block);
    add_index(act, ", thread ", site->thread);
    wc_text_add(act, " ", 1);
  }
  wc_text_printf(act, "%s", site->action);
  if (site->chain[0])
    wc_text_printf(act, " (%s)", site->chain);
}

static void describe_place(const wc_entry *entry, const wc_place *place,
                           wc_description *description) {
  wc_text act = {0}, line = {0};
  wc_describe_site(&place->site, &act);
  char *file = NULL;
  uint32_t number = 0;
  if (wc_place_line(entry->library, place, &file, &number)) {
    wc_text_printf(&line, "%s:%u: ", file, number);
    wc_add_source(description->sources, file, number, act.data);
  }
  wc_text_printf(&line, "%s", act.data);
  add_line(&description->places, &line);
  wc_text_free(&act);
  free(file);
}

/* Boyer and Moore's vote: the value of more than half of the elements, if there is one. */
static wc_scalar commonest(const wc_data *data) {
  wc_scalar leader = {0};
  for (uint64_t i = 0, lead = 0; i < data->n; i++) {
    const wc_scalar value = wc_element(data->type, data->values, i);
    leader = lead ? leader : value;
    lead = value.bits == leader.bits ? lead + 1 : lead - 1;
  }
  return leader;
}

static void describe_data(const wc_data *data, wc_text *text) {
  const wc_scalar common = commonest(data);
  uint64_t exceptions[SHOWN_EXCEPTIONS + 1], count = 0;
  for (uint64_t i = 0; i < data->n && count <= SHOWN_EXCEPTIONS; i++)
    if (wc_element(data->type, data->values, i).bits != common.bits)
      exceptions[count++] = i;
  wc_text_printf(text, ", %s = ", data->name);
  if (data->n <= SHOWN_VALUES || count > SHOWN_EXCEPTIONS) {
    wc_text_add(text, "[", 1);
    for (uint64_t i = 0; i < wc_min(data->n, SHOWN_VALUES); i++)
      add_value(text, i ? ", " : "", data->type, wc_element(data->type, data->values, i));
    wc_text_printf(text, "%s]", data->n > SHOWN_VALUES ? ", ..." : "");
    return;
  }
  add_value(text, "", data->type, common);
  wc_text_printf(text, " everywhere");
  for (uint64_t i = 0; i < count; i++) {
    wc_text_printf(text, "%s %s[%" PRIu64 "]", i ? "," : " but", data->name, exceptions[i]);
    add_value(text, " = ", data->type, wc_element(data->type, data->values, exceptions[i]));
  }
}

static char *describe_case(const wc_entry *entry, const wc_failure *failure) {
  const wc_record *record = &failure->record;
  wc_text text = {0};
  if (record->call_log[0] && wc_function_count(entry->pair) > 1) /* else it only adds to one call */
    return wc_format("this history");
  for (const wc_draw *draw = record->draws; draw < record->draws + record->draw_count; draw++) {
    const bool telling = draw->value != draw->least || draw->kind == WC_DRAW_SCALAR ||
                         !text.length || wc_model_of(entry->pair);
    const bool unfrozen = draw->role == WC_ROLE_PATTERN && wc_case_setting(&failure->c, draw->name);
    if (!unfrozen && !(draw->role == WC_ROLE_OWN && telling))
      continue;
    const wc_setting setting = wc_draw_setting(draw);
    wc_text_printf(&text, "%s%s=", text.length ? ", " : "", setting.name);
    if (draw->kind == WC_DRAW_SIZE)
      add_count(&text, "", draw->value);
    else
      wc_text_printf(&text, "%s", setting.text);
  }
  for (size_t i = 0; i < failure->c.data_count; i++)
    if (failure->c.data[i].n)
      describe_data(&failure->c.data[i], &text);
  wc_text_add(&text, "", 0);
  return text.data;
}

static void describe_before(const wc_plan *plan, const wc_failure *failure, wc_strings *needs) {
  const wc_before_case *first = &failure->before[0];
  wc_text line = {0};
  wc_text_printf(&line, "an earlier call in the same process: %s",
                 plan->entries.items[first->entry].name);
  if (first->c.setting_count)
    wc_text_printf(&line, " with %s=%s", first->c.settings[0].name, first->c.settings[0].text);
  if (failure->before_count > 1)
    wc_text_printf(&line, ", and %zu more", failure->before_count - 1);
  add_line(needs, &line);
}

static void add_lines(wc_strings *lines, const char *all) {
  for (const char *line = all; *line; line += *line == '\n') {
    wc_text text = {0};
    wc_text_add(&text, line, strcspn(line, "\n"));
    line += text.length;
    add_line(lines, &text);
  }
}

wc_description wc_describe(const wc_plan *plan, const wc_failure *failure) {
  const wc_entry *entry = &plan->entries.items[failure->entry];
  const wc_outcome *outcome = &failure->outcome;
  wc_description description = {.sources = json_array(), .smallest = describe_case(entry, failure)};
  add_lines(&description.what, outcome->message);
  add_lines(&description.call_log, failure->record.call_log);
  add_lines(&description.call_log, failure->record.untold_call);
  describe_diff(&outcome->diff, &description.what);
  for (uint32_t i = 0; i < outcome->place_count; i++)
    describe_place(entry, &outcome->places[i], &description);
  if (failure->explanation.text[0])
    wc_strings_add(&description.what, failure->explanation.text);
  if (failure->explanation.reads_absent_lane)
    describe_place(entry, &failure->explanation.shuffle, &description);
  if (failure->before_count)
    describe_before(plan, failure, &description.needs);
  wc_list_needs(failure, &description.needs);
  if (json_array_size(description.sources) == 0)
    wc_add_entry_source(description.sources, entry);
  return description;
}

void wc_description_free(wc_description *description) {
  wc_strings_free(&description->what);
  wc_strings_free(&description->places);
  wc_strings_free(&description->call_log);
  wc_strings_free(&description->needs);
  free(description->smallest);
  json_decref(description->sources);
}
