#include "case/options.h"

#include <string.h>

uint32_t wc_option_label(const wc_options *options, uint32_t combination, uint32_t option) {
  for (uint32_t i = 0; i < option; i++)
    combination /= options->labels[i];
  return combination % options->labels[option];
}

bool wc_options_allow(const wc_options *options, const wc_record *record, const char *name,
                      uint32_t label) {
  uint64_t wanted[WC_MAX_OPTIONS]; /* UINT64_MAX for an option that is still to be drawn */
  bool is_option = false;
  for (uint32_t i = 0; i < options->count; i++) {
    const wc_draw *drawn = wc_record_find(record, options->names[i]);
    wanted[i] = drawn ? drawn->value : UINT64_MAX;
    if (strcmp(options->names[i], name) == 0) {
      wanted[i] = label;
      is_option = true;
    }
  }
  for (uint32_t combination = 0; is_option && combination < options->combinations; combination++) {
    bool fits = !options->declined[combination];
    for (uint32_t i = 0; fits && i < options->count; i++)
      fits = wanted[i] == UINT64_MAX || wanted[i] == wc_option_label(options, combination, i);
    if (fits)
      return true;
  }
  return !is_option;
}
