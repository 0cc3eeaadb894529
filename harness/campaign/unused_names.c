#include "campaign/unused_names.h"

#include "base/suggest.h"

#include <string.h>

enum { MOST_WARNINGS = 5 };

/* A case from a subject with other traits has draws that this one lacks. Nothing is lost if they
 * only turn a condition off. */
static bool turns_off(const wc_setting *setting) {
  static const wc_setting off[] = {{"stream", "default"},
                                   {"concurrent-calls", "0"},
                                   {"failed-allocation", "0"},
                                   {"tmp.offset", "0"},
                                   {"jitter", "0"}};
  for (size_t i = 0; i < WC_COUNT(off); i++)
    if (!strcmp(wc_without_step(setting->name), off[i].name) && !strcmp(setting->text, off[i].text))
      return true;
  return strcmp(setting->text, "no") == 0;
}

static bool has_array(const wc_record *record, const char *name) {
  for (uint32_t i = 0; i < record->array_count; i++)
    if (strcmp(record->arrays[i].name, name) == 0)
      return true;
  return false;
}

static void warn(const wc_saved_call *call, const wc_shared_state *run, const char *name,
                 bool is_array) {
  const wc_record *record = &run->record;
  wc_suggestion suggestion = {.typed = name};
  for (uint32_t i = 0; i < (is_array ? record->array_count : record->draw_count); i++)
    wc_suggest(&suggestion, is_array ? record->arrays[i].name : record->draws[i].name);
  wc_warn("the case's %s \"%s\" has no effect: %s %s%s", is_array ? "array" : "value", name,
          call->entry,
          run->outcome.verdict == WC_FAILED ? "fails without drawing it" : "does not draw it",
          suggestion.text);
}

void wc_warn_of_unused_names(const wc_saved_call *call, const wc_shared_state *run) {
  const wc_case *c = &call->c;
  if (!wc_verdicts[run->outcome.verdict].is_judgement)
    return;
  size_t count = 0;
  for (const wc_setting *one = c->settings; one < c->settings + c->setting_count; one++)
    if (!wc_record_uses(&run->record, one->name) && !turns_off(one) && count++ < MOST_WARNINGS)
      warn(call, run, one->name, false);
  for (const wc_data *data = c->data; data < c->data + c->data_count; data++)
    if (!has_array(&run->record, data->name) && count++ < MOST_WARNINGS)
      warn(call, run, data->name, true);
  if (count > MOST_WARNINGS)
    wc_warn("%zu more of the case's names have no effect", count - MOST_WARNINGS);
}
