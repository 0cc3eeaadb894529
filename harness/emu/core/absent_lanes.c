#include "emu/core/absent_lanes.h"

#include "emu/common/findings.h"
#include "emu/common/strictness.h"

#include <string.h>

static wc_absent_lanes probe;
static emu_site sites[WC_MAX_ABSENT_SHUFFLES - 1];
static uint32_t site_count;

void emu_probe_absent_lanes(wc_absent_lanes wanted) {
  if (memcmp(&probe, &wanted, sizeof probe) != 0)
    site_count = 0;
  probe = wanted;
}

static uint32_t number_of(emu_site site) {
  uint32_t place = 0;
  while (place < site_count && sites[place] != site)
    place++;
  if (place == site_count && place < WC_COUNT(sites))
    sites[site_count++] = site;
  return place + 1;
}

wc_finding emu_absent_lane_finding(const emu_thread *reader) {
  wc_finding finding = emu_finding_of(
      WC_FAULT_WRONG_MASK, "a shuffle reads lane %u, which takes no part in it", reader->argument);
  emu_add_site(&finding, reader->id, reader->site, "shuffles with mask 0x%08x", reader->mask);
  return finding;
}

uint64_t emu_read_absent_lane(const emu_thread *reader, bool is_fault) {
  const uint32_t number = probe.filled || probe.reported ? number_of(reader->site) : UINT32_MAX;
  if (is_fault || number == probe.reported) {
    wc_finding finding = emu_absent_lane_finding(reader);
    if (number != probe.reported)
      emu_mark_strict_only(&finding, reader->site);
    emu_report(&finding);
  }
  return UINT64_C(0x0101010101010101) *
         (number <= probe.filled ? probe.byte : emu_running.poison ^ 0x5aU);
}
