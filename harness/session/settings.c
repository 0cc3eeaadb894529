#include "session/settings.h"

#include "base/suggest.h"

#include <string.h>

const char *wc_assigned(const wc_strings *assignments, const char *name) {
  const size_t length = strlen(name);
  for (size_t i = assignments->count; i-- > 0;)
    if (strncmp(assignments->items[i], name, length) == 0 && assignments->items[i][length] == '=')
      return assignments->items[i] + length + 1;
  return NULL;
}

bool wc_assign(wc_case *c, const char *assignment, wc_error *error) {
  char name[WC_NAME_SIZE] = "";
  const size_t length = strcspn(assignment, "=");
  if (!assignment[length])
    return wc_refuse(error, "%s is not NAME=VALUE", assignment);
  if (length >= WC_NAME_SIZE || strlen(assignment + length) > WC_NAME_SIZE)
    return wc_refuse(error, "%s: a name or a value has at most %d characters", assignment,
                     WC_NAME_SIZE - 1);
  wc_case_set(c, memcpy(name, assignment, length), assignment + length + 1);
  return true;
}

wc_exit wc_check_settings(const wc_case *settings, const wc_record *record) {
  for (size_t i = 0; i < settings->setting_count; i++) {
    const char *name = settings->settings[i].name;
    if (wc_record_uses(record, name))
      continue;
    wc_suggestion suggestion = {.typed = name};
    for (uint32_t d = 0; d < record->draw_count; d++)
      wc_suggest(&suggestion, record->draws[d].name);
    wc_warn("this entry has nothing called \"%s\" to set%s", name, suggestion.text);
    return WC_EXIT_USAGE;
  }
  return WC_EXIT_PASS;
}
