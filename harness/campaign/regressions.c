/* `run --regressions`: the cases in folders, against the subjects as this run builds them. */
#include "campaign/rerun.h"

#include "base/memory.h"
#include "base/process.h"
#include "shrink/triage.h"
#include "subject/traits.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const wc_plan *plan;
  wc_result *results;
  wc_worker worker;
  size_t files, replayed;
} regressions;

static int by_name(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* In order of name, and at any depth. Links are followed, but not round in a circle. Returns 0,
 * or the number of an error. */
static int find_cases(char *folder, wc_strings *paths) {
  FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, by_name);
  int problem = walk ? 0 : errno;
  for (const FTSENT *found; !problem && (found = fts_read(walk));) {
    const char *dot = strrchr(found->fts_name, '.');
    if (found->fts_info == FTS_DNR || found->fts_info == FTS_ERR || found->fts_info == FTS_NS)
      problem = found->fts_errno;
    else if (found->fts_info == FTS_D || found->fts_info == FTS_DP)
      continue;
    else if (dot && strcmp(dot, ".case") == 0)
      wc_strings_add(paths, found->fts_path);
    else if (found->fts_level == FTS_ROOTLEVEL)
      problem = ENOTDIR;
  }
  if (walk)
    fts_close(walk);
  return problem;
}

bool wc_folders_hold_source_schedule(const wc_strings *folders) {
  wc_strings paths = {0};
  for (size_t i = 0; i < folders->count; i++)
    find_cases(folders->items[i], &paths);
  bool found = false;
  for (size_t i = 0; !found && i < paths.count; i++) {
    wc_saved_case saved;
    wc_error ignored; /* replaying it reports that */
    if (wc_case_file_load(paths.items[i], &saved, &ignored) && wc_case_is_from_source(&saved)) {
      const char *schedule = wc_case_setting(&saved.calls[saved.call_count - 1].c, "schedule");
      found = schedule && strcmp(schedule, "0") != 0;
    }
    wc_saved_case_free(&saved);
  }
  wc_strings_free(&paths);
  return found;
}

/* False unless the subject has all the entries that the case calls, and can run them. */
static bool find_places(const wc_entries *entries, const wc_saved_case *saved, const char *subject,
                        size_t *places) {
  for (size_t i = 0; i < saved->call_count; i++) {
    const char *name = saved->calls[saved->call_count - 1 - i].entry;
    const wc_entry *entry = entries->items, *end = entry + entries->count;
    while (entry < end && (strcmp(entry->name, name) != 0 || strcmp(entry->subject, subject) != 0))
      entry++;
    if (entry == end || entry->skip_reason)
      return false;
    places[i] = (size_t)(entry - entries->items);
  }
  return true;
}

static void rerun_and_shrink(wc_worker *worker, const wc_saved_case *saved, const size_t *places,
                             wc_result *result) {
  wc_rerun(worker, saved, places, result);
  wc_failure *failure = result->failure;
  if (failure && !saved->shrunk && !failure->tool[0] && !failure->before_count)
    wc_triage(failure, worker, &(wc_recent_cases){0}, worker->plan->shrink_seconds);
  if (failure || result->reason)
    wc_worker_refresh(worker);
}

/* A case that was found with --strict or --traits needs them, and so a worker of its own. */
static void rerun_as_found(regressions *r, const wc_saved_case *saved, const size_t *places,
                           wc_result *result) {
  if (!saved->strict && !saved->traits[0]) {
    rerun_and_shrink(&r->worker, saved, places, result);
    return;
  }
  wc_plan plan = *r->plan;
  const size_t bytes = plan.entries.count * sizeof(wc_entry);
  plan.entries.items = memcpy(wc_zalloc(1, bytes), plan.entries.items, bytes);
  plan.strict |= saved->strict;
  wc_error error;
  if (wc_traits_add(&plan.entries.items[places[0]].traits, saved->traits, &error)) {
    wc_worker worker = wc_worker_new(&plan, plan.devices[0], 1, false);
    rerun_and_shrink(&worker, saved, places, result);
    wc_worker_free(&worker);
  } else
    *result = (wc_result){.reason = wc_strdup(error.text), .users_error = true};
  free(plan.entries.items);
}

static void rerun_on(regressions *r, const char *path, const wc_saved_case *saved,
                     const size_t *places) {
  wc_result one = {0}, *result = &r->results[places[0]];
  rerun_as_found(r, saved, places, &one);
  if (one.failure) {
    wc_warn("the saved case %s fails", path);
    *result = one;
    return;
  }
  if (one.reason) {
    result->reason = wc_format("the saved case %s did not run: %s", path, one.reason);
    result->users_error = one.users_error;
  }
  wc_result_free(&one);
}

static bool rerun_file(regressions *r, const char *path) {
  const wc_entries *entries = &r->plan->entries;
  wc_saved_case saved;
  wc_error error;
  const bool loaded = wc_case_file_load(path, &saved, &error);
  if (!loaded)
    wc_warn("--regressions: %s", error.text);
  bool applies = false;
  for (size_t i = 0; loaded && i < entries->count; i++) {
    size_t places[WC_MAX_BEFORE + 1] = {0};
    if (strcmp(entries->items[i].name, saved.calls[saved.call_count - 1].entry) != 0 ||
        !find_places(entries, &saved, entries->items[i].subject, places) || places[0] != i)
      continue;
    applies = true;
    if (!r->results[i].failure && !r->results[i].reason)
      rerun_on(r, path, &saved, places);
  }
  r->files++;
  r->replayed += applies;
  wc_saved_case_free(&saved);
  return loaded;
}

wc_regression_counts wc_rerun_folders(const wc_plan *plan, const wc_strings *folders,
                                      wc_result *results) {
  regressions r = {plan, results, wc_worker_new(plan, plan->devices[0], 1, false), 0, 0};
  wc_strings paths = {0};
  bool readable = true;
  for (size_t i = 0; i < folders->count; i++) {
    const int problem = find_cases(folders->items[i], &paths);
    if (problem)
      wc_warn("--regressions: cannot read %s: %s", folders->items[i], strerror(problem));
    readable &= !problem;
  }
  for (size_t i = 0; i < paths.count && !wc_interrupted(); i++)
    readable &= rerun_file(&r, paths.items[i]);
  wc_worker_free(&r.worker);
  wc_strings_free(&paths);
  return (wc_regression_counts){r.replayed, r.files - r.replayed, readable};
}
