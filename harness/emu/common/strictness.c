#include "emu/common/strictness.h"

#include <string.h>

enum { MOST_PLACES = 64, SLOTS = 2 * MOST_PLACES };

static emu_site waived[SLOTS];
static size_t count;

static emu_site *slot_of(emu_site site) {
  size_t at = emu_mix(site) % SLOTS;
  while (waived[at] && waived[at] != site)
    at = (at + 1) % SLOTS;
  return &waived[at];
}

bool emu_wants_strict_finding(emu_site site) {
  return emu_config.strict || (emu_config.waived && count < MOST_PLACES && !*slot_of(site));
}

void emu_mark_strict_only(wc_finding *finding, emu_site site) {
  finding->strict_only = true;
  if (!emu_config.strict && emu_wants_strict_finding(site)) {
    *slot_of(site) = site;
    count++;
  }
}

void emu_forget_waived(void) {
  if (count)
    memset(waived, 0, sizeof waived);
  count = 0;
}
