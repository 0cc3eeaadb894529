#include "report/merge/merge.h"

#include "base/files.h"
#include "base/memory.h"
#include "campaign/result.h"
#include "case/case_file.h"
#include "report/caveats.h"
#include "report/escape.h"
#include "report/source.h"
#include "report/tried.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_CASE = 1 << 30 };

/* One entry, in every shard that counts. */
typedef struct {
  wc_shards *shards;
  size_t place;
} column;

#define EACH_SHARD(shard, c)                                                                       \
  for (wc_shard * (shard) = (c)->shards->items; (shard) < (c)->shards->items + (c)->shards->count; \
       (shard)++)                                                                                  \
    if ((shard)->counts)

static json_t *result_in(const column *c, const wc_shard *shard) {
  return json_array_get(json_object_get(shard->report, "results"), c->place);
}

static json_t *failure_in(const column *c, const wc_shard *shard) {
  return json_object_get(result_in(c, shard), "failure");
}

/* When a single run would have met the failure. The sanitizer's sample comes after the whole
 * campaign. */
static uint64_t time_of(const json_t *failure) {
  const uint64_t late = json_object_get(failure, "sanitizer") != NULL;
  return late << 63 | wc_count_at(failure, "case_index");
}

/* A single run stops at its failure of lowest index, and each shard has stopped at its own. */
static wc_shard *first_to_fail(const column *c) {
  wc_shard *first = NULL;
  EACH_SHARD (shard, c) {
    const json_t *failure = failure_in(c, shard);
    if (failure && (!first || time_of(failure) < time_of(failure_in(c, first))))
      first = shard;
  }
  return first;
}

static bool any_passed_a_large_case(const column *c) {
  EACH_SHARD (shard, c) {
    if (wc_count_at(result_in(c, shard), "largest_n") > WC_SMALL_SIZE)
      return true;
  }
  return false;
}

/* Leaves out the reasons that only say that the shard's few cases were all empty, or all small
 * while those of another shard were not. */
static const char *skip_reason_in(const column *c, const wc_shard *shard) {
  const json_t *result = result_in(c, shard);
  const bool idle =
      wc_text_is(result, "reason", WC_ALL_EMPTY) || wc_text_is(result, "reason", WC_ALL_SKIPPED) ||
      (strstr(wc_text_at(result, "reason"), WC_ALL_SMALL) && any_passed_a_large_case(c));
  return wc_text_is(result, "status", "not-run") && !idle ? wc_text_at(result, "reason") : NULL;
}

/* The reason why the entry was not checked, or NULL if no shard has one. A reason that only some
 * shards have may not recur in a rerun. */
static char *merge_skip_reasons(const column *c) {
  const wc_shard *first = NULL;
  bool everywhere = true;
  EACH_SHARD (shard, c) {
    first = !first && skip_reason_in(c, shard) ? shard : first;
    everywhere &= skip_reason_in(c, shard) != NULL;
  }
  EACH_SHARD (shard, c) {
    if (skip_reason_in(c, shard) && !everywhere)
      wc_shard_blame(shard,
                     wc_format("did not finish %s: %s", wc_text_at(result_in(c, shard), "entry"),
                               skip_reason_in(c, shard)));
  }
  if (!first)
    return NULL;
  return everywhere ? wc_strdup(skip_reason_in(c, first))
                    : wc_format("in shard %" PRIu64 ": %s", first->index, skip_reason_in(c, first));
}

/* Blames each shard whose time ended before its share of the cases did, and returns the first. */
static const wc_shard *blame_those_cut_short(const column *c) {
  const wc_shard *first = NULL;
  EACH_SHARD (shard, c) {
    const json_t *result = result_in(c, shard);
    if (!wc_flag_at(result, "cut_short"))
      continue;
    first = first ? first : shard;
    wc_shard_blame(shard,
                   wc_format("was cut short by --time after %s cases of %s; give it longer",
                             wc_count_text_at(result, "cases").text, wc_text_at(result, "entry")));
  }
  return first;
}

static char *reason_not_to_pass(const column *c, char *skip_reason, bool skipped) {
  bool passed = false;
  EACH_SHARD (shard, c) {
    passed |= wc_text_is(result_in(c, shard), "status", "pass");
  }
  const wc_shard *cut_short = blame_those_cut_short(c);
  if (skip_reason)
    return skip_reason;
  if (cut_short)
    return wc_format("--time cut shard %" PRIu64 " short", cut_short->index);
  if (c->shards->counted < c->shards->expected)
    return wc_format("only %" PRIu64 " of its %" PRIu64 " shards are here", c->shards->counted,
                     c->shards->expected);
  return passed ? NULL : wc_strdup(skipped ? WC_ALL_SKIPPED : WC_ALL_EMPTY);
}

static void add_counts(const column *c, const json_t *failure, json_t *result) {
  wc_tally *tally = wc_zalloc(1, sizeof *tally);
  const bool stopped =
      json_object_get(failure, "case_index") && !json_object_get(failure, "sanitizer");
  uint64_t cases = 0, sanitized = 0;
  double seconds = 0;
  EACH_SHARD (shard, c) {
    const json_t *own = result_in(c, shard);
    wc_tally_add_json(tally, own);
    wc_tally_add_caveats(tally, own);
    cases += stopped && c->shards->expected > 1
                 ? wc_cases_up_to(wc_count_at(own, "cases"), wc_count_at(failure, "case_index"),
                                  shard->index, c->shards->expected)
                 : wc_count_at(own, "cases");
    sanitized += wc_count_at(own, "sanitized");
    seconds += wc_real_at(own, "seconds");
  }
  json_object_update_new(result, json_pack("{so so so so so so}", "cases", wc_json_count(cases),
                                           "skipped", wc_json_count(tally->skipped), "largest_n",
                                           wc_json_count(tally->largest), "sanitized",
                                           wc_json_count(sanitized), "seconds",
                                           wc_json_real(seconds), "tried", wc_tried_json(tally)));
  wc_set_caveats(result, tally, NULL);
  free(tally);
}

/* Later failures of the same kind are taken for the same fault. Each other kind is named once. */
static void note_others(const column *c, const wc_shard *first, json_t *failure) {
  json_t *others = json_array();
  uint64_t duplicates = 0;
  EACH_SHARD (shard, c) {
    const char *kind = wc_text_at(failure_in(c, shard), "kind");
    bool known = wc_text_is(failure, "kind", kind);
    if (shard == first || !*kind)
      continue;
    WC_EACH (other, others)
      known |= wc_text_is(other, "kind", kind);
    duplicates += known;
    if (!known)
      json_array_append_new(
          others, json_pack("{so ss}", "shard", wc_json_count(shard->index), "kind", kind));
  }
  json_object_update_new(failure,
                         json_pack("{so so so}", "shard", wc_json_count(first->index), "duplicates",
                                   wc_json_count(duplicates), "others", others));
}

static bool read_case(const char *path, wc_text *content, wc_error *error) {
  wc_saved_case saved;
  const bool whole = wc_case_file_load(path, &saved, error);
  wc_saved_case_free(&saved);
  return whole && wc_read_file(path, LARGEST_CASE, content, error);
}

static void set_replay(json_t *failure, const char *path) {
  const char *rest = wc_text_at(failure, "replay_arguments");
  wc_text command = {0};
  wc_add_word(&command, program_invocation_name);
  wc_add_word(&command, "replay");
  wc_add_word(&command, path);
  json_object_set_new(failure, "replay",
                      json_sprintf("%s%s%s", command.data, *rest ? " " : "", rest));
  wc_text_free(&command);
}

/* Copies the failure's case file. The failure still counts if the file is lost. */
static void bring_case(wc_shard *shard, json_t *failure, const char *out) {
  const char *name = wc_text_at(failure, "case_file"), *suffix = strrchr(name, '.');
  char *from = wc_path_argument(shard->folder, name),
       *to = wc_path_argument(out ? out : shard->folder, name);
  wc_text content = {0};
  wc_error error = {"its report names none in the folder"};
  bool there =
      suffix && !strcmp(suffix, ".case") && !strchr(name, '/') && read_case(from, &content, &error);
  if (!there)
    wc_shard_blame(shard, wc_format("has lost the case file of a failure: %s", error.text));
  else if (out && !(there = wc_write_file(to, content.data, content.length, &error)))
    wc_warn("the case was not saved: %s", error.text);
  json_object_del(failure, "replay");
  if (there)
    set_replay(failure, to);
  else
    json_object_set_new(failure, "case_file", json_null());
  wc_text_free(&content);
  free(from);
  free(to);
}

static json_t *merge_entry(const column *c, const char *out) {
  wc_shard *first = first_to_fail(c);
  json_t *result = json_deep_copy(result_in(c, first ? first : c->shards->reference));
  json_t *failure = first ? json_object_get(result, "failure") : NULL;
  add_counts(c, failure, result);
  char *reason = reason_not_to_pass(c, merge_skip_reasons(c), wc_count_at(result, "skipped") > 0);
  json_object_del(result, "reason");
  json_object_del(result, "cut_short");
  json_object_set_new(result, "status",
                      json_string(first ? "fail" : (reason ? "not-run" : "pass")));
  if (first) {
    note_others(c, first, failure);
    bring_case(first, failure, out);
  } else {
    json_object_del(result, "failure");
    if (reason)
      json_object_set_new(result, "reason", wc_json_text(reason));
  }
  free(reason);
  return result;
}

json_t *wc_merge_results(wc_shards *shards, const char *out) {
  json_t *results = json_array();
  column c = {shards, 0};
  EACH_SHARD (shard, &c) {
    if (wc_flag_at(shard->report, "interrupted"))
      wc_shard_blame(shard, wc_strdup("was interrupted"));
  }
  for (; shards->counted && result_in(&c, shards->reference); c.place++)
    json_array_append_new(results, merge_entry(&c, out));
  return results;
}
