/* What to run, and how. Workers inherit it when they are forked. */
#ifndef WC_TRIAL_PLAN_H
#define WC_TRIAL_PLAN_H

#include "base/version.h"
#include "case/case.h"
#include "device/backend.h"
#include "subject/entry.h"
#include "subject/suppressions.h"

typedef enum { WC_TIER_QUICK, WC_TIER_STANDARD, WC_TIER_HUGE } wc_tier;

/* Which cases of a source subject on a GPU get delays: a share, none or all. */
typedef enum { WC_JITTER_AUTO, WC_JITTER_OFF, WC_JITTER_ALWAYS } wc_jitter;

enum { WC_MAX_JOBS = 256, WC_MAX_DEVICES = 64 };

typedef struct {
  wc_backend_kind backend;
  wc_tier tier;
  uint64_t seed;
  uint64_t cases; /* for each entry, over all shards */
  uint64_t shard, shards;
  double seconds, timeout, shrink_seconds; /* 0: no limit, the default timeout, no shrinking */
  uint32_t jobs;                           /* 0: chosen to suit the machine */
  uint32_t device_count;
  int32_t devices[WC_MAX_DEVICES];
  int32_t emulated_devices;
  wc_jitter jitter;
  bool strict, plain_memory;
  uint32_t warmups, repetitions; /* of a timing */
  wc_case settings;              /* set for every case */
  wc_entries entries;
  const wc_suppressions *suppressions; /* or NULL */
} wc_plan;

/* For a finding that has no line, whose place is the subject's file. Counts it if it is suppressed.
 */
static inline bool wc_is_suppressed(const wc_plan *plan, const wc_entry *entry,
                                    wc_fault_kind kind) {
  wc_counter *counter = wc_suppression_of(plan->suppressions, kind, entry->subject, 0);
  return counter && ++*counter;
}

static inline const char *wc_backend_name(wc_backend_kind backend) {
  return backend == WC_BACKEND_GPU ? "gpu" : "emu";
}

static inline const char *wc_tier_name(wc_tier tier) {
  return tier == WC_TIER_QUICK ? "quick" : (tier == WC_TIER_STANDARD ? "standard" : "huge");
}

#endif
